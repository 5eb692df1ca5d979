"""The sentences behind a count."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from vsd_indexer.store.chunkfiles import chunk_path, read_samples
from vsd_indexer.store.manifest import read_manifest
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.support.errors import DamagedError
from vsd_indexer.support.spreadsheets import marked
from vsd_search.collocations.ranking import Hit
from vsd_search.corpora.counts import Counts


@dataclass(frozen=True)
class Example:
    """The spans index `text`, the sentence as it was parsed."""

    text: str
    verb: str
    relation: str
    noun: str
    verb_span: tuple[int, int]
    noun_span: tuple[int, int]
    corpus: str
    file: str
    document: str

    @property
    def sentence(self) -> str:
        return marked(self.text, self.verb_span)


@dataclass(frozen=True)
class Examples:
    """Some sentences, out of the `total` occurrences that were counted."""

    sentences: list[Example]
    total: int


def examples(counts: Counts, hits: list[Hit], top: int) -> Examples:
    """One sentence for each record in turn, with none twice. The choice does not depend on the order of adding."""
    chunks = counts.cached("chunks", lambda: _chunks(counts))
    seen: set[str] = set()
    streams = [_examples(chunks, hit, seen) for hit in hits[: top or None]]
    found: list[Example] = []
    while streams and len(found) < (top or float("inf")):
        if example := next(stream := streams.pop(0), None):
            found.append(example)
            streams.append(stream)
    return Examples(found, sum(hit.frequency for hit in hits))


def _chunks(counts: Counts) -> list[tuple[str, StoredCorpus, str]]:
    """Chunks are named by a hash, so their alphabetical order is a fixed shuffle."""
    files: dict[str, tuple[str, StoredCorpus, str]] = {}
    for corpus in counts.corpora:
        catalog = corpus.snapshot.catalog.corpora[corpus.name]
        for name, version in catalog.versions():
            for chunk in catalog.contents[version.content].chunks:
                files.setdefault(chunk, (chunk, corpus, name))
    return [files[chunk] for chunk in sorted(files)]


def _examples(chunks: list[tuple[str, StoredCorpus, str]], hit: Hit, seen: set[str]) -> Iterator[Example]:
    """Each chunk's first sample, then each one's second, and so on."""
    record, later, sampled = (hit.verb, hit.relation, hit.noun), list[list[Example]](), 0

    def firsts() -> Iterator[Example]:
        nonlocal sampled
        for chunk, corpus, file in chunks:
            if sampled >= hit.frequency:
                return
            path = chunk_path(corpus.snapshot.folder, chunk)
            try:
                samples = read_samples(path, record)
            except FileNotFoundError:
                if read_manifest(corpus.snapshot.folder) == corpus.snapshot.manifest:
                    raise DamagedError(path, "it is missing") from None
                continue  # Its file has just been removed.
            made = [Example(s.text, *record, s.verb, s.noun, corpus.name, file, s.document) for s in samples]
            sampled += len(made)
            later.extend([made[1:]] if made[1:] else [])
            yield from made[:1]

    def rest() -> Iterator[Example]:
        yield from filter(None, chain.from_iterable(zip_longest(*later)))

    for example in chain(firsts(), rest()):
        if example.text not in seen:
            seen.add(example.text)
            yield example
