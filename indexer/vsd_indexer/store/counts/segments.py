"""Whoosh segments. One of counts has a document for each verb and noun, and one of words a document for each volume.

Segments have the files of Whoosh's codec and are listed in its table of contents, so any Whoosh 2.7.4 can open the
folder. Whoosh's own writer is not used: it is slow, and its commit deletes the old files before the new ones are
safely on disk.
"""

import pickle
import sys
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from whoosh.codec.whoosh3 import W3Codec, W3Segment, W3TermInfo
from whoosh.columns import VarBytesColumn
from whoosh.fields import ID, STORED, Schema
from whoosh.filedb.filestore import FileStorage, RamStorage
from whoosh.filedb.filetables import OrderedHashWriter
from whoosh.filedb.structfile import StructFile
from whoosh.index import TOC
from whoosh.reading import SegmentReader, TermNotFound

from vsd_indexer.records.record import ROLES, Role
from vsd_indexer.store.counts.entries import Entry, Partners
from vsd_indexer.store.disk.files import SealedFile, seal_of
from vsd_indexer.store.manifest import INDEX_NAME, segment_file
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.errors import DamagedError

if TYPE_CHECKING:  # A look-up must not load NumPy.
    from vsd_indexer.store.counts.tables import RecordTable

SCHEMA = Schema(verb=ID, noun=ID, verb_totals=ID, noun_totals=ID, counts=STORED, word=ID, volume=STORED)
# The column in which Whoosh keeps the stored fields.
_STORED = "_stored"

_HARMLESS = {(W3Codec.__module__, "W3Segment"), (W3Codec.__module__, "W3Codec"), ("__builtin__", "set")}
_is_reading = ContextVar("is_reading", default=False)


def _refuse_code(event: str, arguments: tuple[Any, ...]) -> None:
    """Whoosh unpickles most of what it reads, and a pickle can name any function to call."""
    if event == "pickle.find_class" and _is_reading.get() and arguments not in _HARMLESS:
        raise pickle.UnpicklingError("it asks to run code")


sys.addaudithook(_refuse_code)


@contextmanager
def _unpickling(path: Path) -> Iterator[None]:
    token = _is_reading.set(True)
    try:
        yield
    except (DamagedError, PermissionError):
        raise
    except Exception as error:  # Whoosh checks nothing, so damage can raise anything.
        raise DamagedError(path, str(error)[:60] or type(error).__name__) from error
    finally:
        _is_reading.reset(token)


class _SealedStorage(FileStorage):
    """Gives Whoosh one file to read, each block of it verified."""

    def __init__(self, file: SealedFile) -> None:
        super().__init__(str(file.path.parent), supports_mmap=False)
        self._file = file

    def file_exists(self, name: str) -> bool:
        return name == self._file.path.name

    def open_file(self, name: str, **_options: Any) -> StructFile:
        return StructFile(self._file.stream(), name)


class Segment:
    """An open segment. Only one that an earlier release wrote has `deleted` documents."""

    def __init__(self, id: str, file: SealedFile, documents: int, deleted: set[int]) -> None:
        self.id = id
        self.file = file
        self.path = file.path
        self._deleted = deleted
        self._segment = W3Segment(W3Codec(), INDEX_NAME, documents, id, deleted)
        self._segment.compound = True
        self._lock = threading.Lock()  # The reader's files share one position.
        with _unpickling(self.path):
            self._reader = SegmentReader(_SealedStorage(file), SCHEMA, self._segment)

    def find(self, role: Role, word: str) -> Entry:
        stored = self._counts(role, word) or {}
        return {relation: Partners(*partners) for relation, partners in stored.items()}

    def totals(self, role: Role, relation: str) -> dict[str, int]:
        """Each word's total in one relation."""
        if not (stored := self._counts(f"{role}_totals", relation)):
            return {}
        totals = zip(stored[0].split("\t"), stored[1], strict=True)
        if self._deleted:
            return dict(pair for pair, number in zip(totals, stored[2], strict=True) if number not in self._deleted)
        return dict(totals)

    def words(self, field: str, prefix: str = "") -> list[str]:
        """In alphabetical order. Whoosh's lexicon keeps the words of deleted documents."""
        with self._lock, _unpickling(self.path):
            has_field = field in self._reader.indexed_field_names()
            return [word.decode() for word in self._reader.expand_prefix(field, prefix)] if has_field else []

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        """In alphabetical order."""
        return ((word, entry) for word in self.words(role) if (entry := self.find(role, word)))

    def documents(self, field: str, term: str) -> tuple[int, ...]:
        """The numbers of the live ones that have a term."""
        with self._lock, _unpickling(self.path):
            try:
                return tuple(self._reader.postings(field, term.encode(errors="replace")).all_ids())
            except TermNotFound:
                return ()

    def _counts(self, field: str, term: str) -> Any:
        for number in self.documents(field, term):
            with self._lock, _unpickling(self.path):
                return self._reader.stored_fields(number)["counts"]
        return None


class PackedSegment(NamedTuple):
    """A segment that is not yet on disk."""

    id: str
    documents: int
    content: bytes

    def save(self, folder: Path) -> Segment:
        path = folder / segment_file(self.id)
        with new_file(path) as file:
            file.write(self.content)
        return Segment(self.id, SealedFile(path, seal_of(path)), self.documents, set())


class _SegmentWriter:
    """Add the terms of one field after another, each field's in alphabetical order, and `close` it."""

    def __init__(self, id: str) -> None:
        self._storage = RamStorage()
        self._segment = W3Segment(W3Codec(), INDEX_NAME, segid=id)
        self._file = self._storage.create_file(W3Codec.column_filename(self._segment, _STORED))
        self._stored = VarBytesColumn(write_offsets_cutoff=0).writer(self._file)
        self._terms = OrderedHashWriter(self._segment.create_file(self._storage, W3Codec.TERMS_EXT))
        self._fields: dict[str, int] = self._terms.extras.setdefault("fieldmap", {})
        self._count = 0

    def add_document(self, **stored: object) -> int:
        pickled = pickle.dumps(stored, protocol=4)
        # Most documents are tiny, and clearing zlib's usual buffers would take longer than all the rest.
        window_bits = min(max(len(pickled).bit_length(), 9), zlib.MAX_WBITS)
        compressor = zlib.compressobj(0 if len(pickled) < 150 else 5, wbits=window_bits, memLevel=window_bits - 7)
        self._stored.add(self._count, compressor.compress(pickled) + compressor.flush())
        self._count += 1
        return self._count - 1

    def add_term(self, field: str, term: str, documents: tuple[int, ...]) -> None:
        field_number = self._fields.setdefault(field, len(self._fields))
        self._terms.add(field_number.to_bytes(2) + term.encode(), _postings(documents))

    def close(self) -> PackedSegment:
        self._stored.finish(self._count)
        self._file.close()
        self._terms.close()
        self._segment.create_file(self._storage, W3Codec.POSTS_EXT).close()
        self._segment.create_compound_file(self._storage)
        (content,) = self._storage.files.values()
        return PackedSegment(self._segment.segid, self._count, content)


@lru_cache(1_000)
def _postings(documents: tuple[int, ...]) -> bytes:
    """They are few, so they are stored with their term. With no weights, Whoosh takes each for 1."""
    size = len(documents)
    postings = W3TermInfo(size, size, minlength=1, maxlength=1, maxweight=1.0, minid=documents[0], maxid=documents[-1])
    postings.set_inlined(documents, (), ())
    return postings.to_bytes()


def pack_records(id: str, table: "RecordTable") -> PackedSegment:
    """After the words' documents comes one for each relation, with all its verbs' totals, and one with its nouns'."""
    writer = _SegmentWriter(id)
    totals: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for role in ROLES:
        for word, entry in table.entries(role):
            counts = {relation: tuple(partners) for relation, partners in entry.items()}
            writer.add_term(role, word, (writer.add_document(counts=counts),))
            for relation, partners in entry.items():
                totals[f"{role}_totals", relation][word] = partners.total
    for (field, relation), own in sorted(totals.items()):
        number = writer.add_document(counts=("\t".join(own), list(own.values())))
        writer.add_term(field, relation, (number,))
    return writer.close()


def pack_words(id: str, volumes: Mapping[str, Iterable[str]]) -> PackedSegment:
    """A document for each volume, given its distinct terms."""
    writer = _SegmentWriter(id)
    postings: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for name, terms in volumes.items():
        number = writer.add_document(volume=name)
        for term in terms:
            postings[term] += (number,)
    for term in sorted(postings):
        writer.add_term("word", term, postings[term])
    return writer.close()


def read_contents(file: SealedFile, generation: int) -> dict[str, tuple[int, set[int]]]:
    """Each segment's number of documents, and those deleted."""
    with _unpickling(file.path):
        segments = TOC.read(_SealedStorage(file), INDEX_NAME, generation, SCHEMA).segments
        return {segment.segid: (segment.doc_count_all(), set(segment.deleted_docs())) for segment in segments}


def write_contents(folder: Path, generation: int, segments: Iterable[Segment]) -> None:
    TOC(SCHEMA, [segment._segment for segment in segments], generation).write(FileStorage(str(folder)), INDEX_NAME)
