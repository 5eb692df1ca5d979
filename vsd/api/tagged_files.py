"""Tagging files, in bounded memory and on several workers."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from vsd.taggers.tagger import Tagger
from vsd.taggers.tags import Tag
from vsd.taggers.texts import batched
from vsd_indexer.readers import Document, ReadOptions, Unreadable, Unsupported, read, walk
from vsd_indexer.readers.sources import FILE_ERRORS, checked, describe, is_single_use
from vsd_indexer.store.manifest import is_index
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.reporting import Advance, counted, log, progress
from vsd_indexer.support.settings import Settings
from vsd_indexer.support.workers import TOO_SMALL_FOR_WORKERS, Resident, local_pool, worker_count


class Part(NamedTuple):
    """A document, and the name of its file."""

    file: str
    document: Document


class Tagged(NamedTuple):
    """A tag, and where it was found. A file that is one text is its own document."""

    file: str
    document: str
    tag: Tag


def tag_files(
    paths: Iterable[str], reading: ReadOptions, load: Callable[[], Tagger], settings: Settings, **options: Any
) -> Iterator[Tagged]:
    """Tag files and folders, in order. A file that cannot be read is reported, and the error raised after the rest.

    `load` must pickle. The `options` are those of `Tagger.pipe`.
    """
    tagger = Resident(load)
    given = checked(paths)
    failed: list[str] = []
    size = None
    if not any(map(is_single_use, given)):
        size = sum(source.size for source in walk(given, is_index) if not isinstance(source, Unreadable))
    is_small = size is not None and size < TOO_SMALL_FOR_WORKERS
    workers = 1 if is_small or settings.indexer.gpu else worker_count(settings.indexer.workers)
    with local_pool(workers) as pool, progress("Tagging", size) as advance:
        _ = tagger.value.parser  # Mistakes and downloads happen here, once.
        batches = batched(_parts(given, reading, tagger.value, failed, advance), lambda part: len(part.document.text))
        for _batch, future in pool.in_order((None, pool.submit(_tag, tagger, options, batch)) for batch in batches):
            yield from future.result()
    if failed:
        others = f" and {len(failed) - 1} more" if len(failed) > 1 else ""
        raise InputError(f"{failed[0]}{others} could not be read to the end.")


def _parts(
    paths: list[str], reading: ReadOptions, tagger: Tagger, failed: list[str], advance: Advance
) -> Iterator[Part]:
    for source in walk(paths, is_index):
        name = source.place.name
        position = 0
        try:
            if isinstance(source, Unreadable):
                raise InputError(source.reason)
            for document in _language_checked(map(_as_text, read(source, reading)), tagger, name):
                yield Part(name, document)
                reached = max(position, source.stream.tell())
                advance(reached - position)
                position = reached
            for remark in source.remarks:
                log.info("%s: %s", name, remark)
        except FILE_ERRORS as error:
            is_failure = source.place.was_named or not isinstance(error, Unsupported)
            if is_failure:
                failed.append(name)
            log.log(logging.ERROR if is_failure else logging.INFO, "%s: %s", name, describe(error))


def _language_checked(documents: Iterable[Document], tagger: Tagger, name: str) -> Iterator[Document]:
    """A file that is one foreign text is refused at once. Rows are all passed on, and the foreign ones are counted."""
    total = 0
    reasons = Counter[str]()
    for document in documents:
        if not document.id and not total:
            tagger.check_language(document.text)
        total += 1
        if document.id and (reason := tagger.why_foreign(document.text)):
            reasons[reason] += 1
        yield document
    if reasons and reasons.total() == total:
        tagger.check_language(document.text)
    for reason, count in reasons.items():
        log.warning("%s: no senses for %s of %s, since %s.", name, f"{count:,}", counted(total, "document"), reason)


def _as_text(document: Document) -> Document:
    """A parsed sentence is parsed again, by the parser that the tagger was trained with."""
    if document.kind != "conll":
        return document
    from vsd_indexer.parsing.conll import read_sentence

    name = f"{document.id}:{document.offset}" if document.id else str(document.offset)
    return Document(name, read_sentence(document.text, document.offset).text)


def _tag(tagger: Resident[Tagger], options: dict[str, Any], parts: list[Part]) -> list[Tagged]:
    tagged = tagger.value.pipe([part.document.text for part in parts], **options)
    found = []
    for (file, document), tags in zip(parts, tagged, strict=True):
        for tag in tags:
            found.append(Tagged(file, document.id or Path(file).name, tag.moved(document.offset)))
    return found
