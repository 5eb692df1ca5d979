"""Adding files or Python's own texts to a corpus, and reading again those that an earlier release indexed."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from vsd_indexer.jobs import chunks
from vsd_indexer.jobs.folders import Listing, check_folders_have_files, check_no_corpus_was_forgotten, move_to
from vsd_indexer.jobs.inputs import Input, Request, inputs_of
from vsd_indexer.jobs.ledger import Ledger, Summary
from vsd_indexer.jobs.pipeline import Pipeline
from vsd_indexer.jobs.recounts import recount
from vsd_indexer.readers import STDIN, Source, Unreadable, walk
from vsd_indexer.readers.sources import FILE_ERRORS, checked, is_single_use
from vsd_indexer.store.catalog import Content, Corpus, Version
from vsd_indexer.store.manifest import is_index, require_index
from vsd_indexer.store.writer import Writer, writing
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.reporting import progress
from vsd_indexer.support.settings import Settings


def add(folder: Path, paths: Iterable[str | Path], request: Request, settings: Settings) -> Summary:
    given = checked(paths)
    is_sync = request.changed == "sync"
    if is_sync:
        check_folders_have_files(given)
    with writing(folder, settings.indexer.workers) as writer:
        if is_sync and not request.is_corpus_named:
            check_no_corpus_was_forgotten(writer.catalog, given, request.corpus)
        recount(writer)
        ledger = Ledger(writer, request, settings)
        pipeline = Pipeline(ledger)
        lasting = [path for path in given if not is_single_use(path)]
        for path in map(Path, lasting if request.changed != "keep-both" else ()):
            if path.is_dir() and (move := move_to(path.resolve(), request, ledger.corpus)):
                ledger.move(move)
        size = _survey(lasting, request, ledger)
        pipeline.run(inputs_of(given, request, ledger.corpus), size if lasting == given else None)
        if request.replaces:
            ledger.remove_gone(given if is_sync else [])
            writer.drops_unfinished = True  # A stopped run may have saved a file as it was before an edit.
        ledger.remember_options(lasting)
        return ledger.close()


def add_texts(folder: Path, texts: Any, request: Request, settings: Settings) -> Summary:
    with writing(folder, settings.indexer.workers) as writer:
        recount(writer)
        ledger = Ledger(writer, request, settings)
        Pipeline(ledger).run([Input.of_texts(texts, request)], None)
        return ledger.close()


def _survey(paths: list[str], request: Request, ledger: Ledger) -> int:
    """Returns the bytes to be read. Unless the request says what to do, a known path with new content is an error."""
    size = 0
    changed = []
    listing = Listing()
    archives_with_news = set()
    with progress("Looking at the files", None) as advance:
        for file in inputs_of(paths, request, ledger.corpus):
            advance(1)
            if isinstance(file, Unreadable):
                listing.failed(file.place)
                continue
            listing.met(file.place)
            if not ledger.content_of(file):
                size += file.size
                archives_with_news.add(file.place.archive)
            if request.changed == "stop" and _has_changed(file, ledger):
                changed.append(file.place.name)
    if request.changed == "stop":
        listing.archives &= archives_with_news  # With nothing new in it, an archive that has lost members does no harm.
        changed += listing.gone(ledger.corpus, [])
    if changed:
        others = f" (and so have {len(changed) - 1:,} more)" if changed[1:] else ""
        raise VsdError(
            f"{changed[0]} has changed since it was indexed{others}, or is read with other options. Use --replace "
            "if this is an edit, or --keep-both if it is new text under an old name. Nothing was added."
        )
    return size


def _has_changed(file: Input, ledger: Ledger) -> bool:
    """Other bytes may still be the same text. A file that cannot be read is reported when its turn comes."""
    with suppress(*FILE_ERRORS):
        if ledger.has_changed(file) and not ledger.content_of(file):
            deque(file.read(), maxlen=0)
        return ledger.has_changed(file)
    return False


def upgrade(folder: Path, corpora: list[str], request: Request, settings: Settings) -> Summary:
    """Upgrade some corpora, or with none named, all. A file that cannot be upgraded stays as it is."""
    require_index(folder)
    if not settings.indexer.examples:
        raise UsageError("An upgrade stores the files' text, which the setting `examples: 0` forbids. Change it first.")
    total = Summary()
    with writing(folder, settings.indexer.workers) as writer:
        for name in corpora or list(writer.catalog.corpora):
            writer.catalog.require(name)
            # With its language named, no file that the corpus once took is refused as foreign.
            ledger = _Upgrades(writer, replace(request, corpus=name, language=writer.catalog.language), settings)
            ledger.summary = total
            _upgrade(ledger)
        recount(writer)
    return total


class _Upgrades(Ledger):
    """Puts what a file gives today in the place of what it gave, if it is still the file that was indexed."""

    def has(self, file: Input) -> bool:
        return False

    def enter(self, file: Input) -> None:
        name = file.place.name
        self.listing.met(file.place)
        indexed = next((version for version in self.corpus.files[name] if _is_same(version, file)), None)
        if not indexed or not file.chunks:
            advice = "give the options that it was read with, or use `vsd index add --replace`"
            self.summary.note(name, "failed", f"its text is not the one that was indexed; {advice}")
            return
        old = indexed.content
        new = file.content_id
        kept = [version for version in self.corpus.files[name] if version.content not in (old, new)]
        self.corpus.files[name] = [*kept, Version(new, file.fingerprint, indexed.found_at, file.options)]
        if _is_outdated(self.corpus.contents[old]):
            # Its copies follow, even those whose sources are gone, or else the text would count twice.
            for versions in self.corpus.files.values():
                versions[:] = [it._replace(content=new) if it.content == old else it for it in versions]
        if new not in self.corpus.contents or _is_outdated(self.corpus.contents[new]):
            self._add_content(file, new)
        self._has_changes = True
        self.summary.remark(name, file.remarks)


def _upgrade(ledger: Ledger) -> None:
    first_note = len(ledger.summary.notes)
    corpus = ledger.corpus
    sources: dict[str, Path] = {}
    damaged = set(corpus.names_with(corpus.lost))
    for name, content in _outdated(corpus):
        if name in damaged:
            ledger.summary.note(name, "skipped", "it was damaged in the index, and `vsd index check` says what to do")
        elif _is_private(ledger.writer, content):
            ledger.summary.note(name, "skipped", "it was indexed with `examples: 0`, so its text stays out")
        elif source := _on_disk(name):
            sources[name] = source
        else:
            ledger.summary.note(name, "skipped", "its source is gone, so it stays as it was indexed")
    paths = list(dict.fromkeys(sources.values()))
    found = (source for source in walk(paths, is_index) if source.place.name in sources)
    files = (it if isinstance(it, Unreadable) else _input(it, ledger.request, corpus) for it in found)
    Pipeline(ledger).run(files, sum(path.stat().st_size for path in paths))
    noted = {note.file for note in ledger.summary.notes[first_note:]}
    for name in sorted({name for name, _ in _outdated(corpus)} - noted):
        ledger.summary.note(name, "skipped", "its source no longer has a text that was indexed, which stays as it is")
    ledger.close()


def _input(source: Source, request: Request, corpus: Corpus) -> Input:
    """The request's options are only for a file whose own are not remembered."""
    is_remembered = any(version.options is not None for version in corpus.files[source.place.name])
    return Input.of_source(source, replace(request, options={}) if is_remembered else request, corpus)


def _is_same(version: Version, file: Input) -> bool:
    """By its bytes and how they are read, or failing that by its text."""
    has_same_bytes = version.fingerprint in (file.fingerprint, file.text_fingerprint)
    return has_same_bytes or version.content in (file.content_id, file.text_id)


def _outdated(corpus: Corpus) -> list[tuple[str, Content]]:
    return [(name, content) for name, content in corpus.named_contents() if _is_outdated(content)]


def _is_outdated(content: Content) -> bool:
    return content.reading < chunks.READING and not content.is_import


def _is_private(writer: Writer, content: Content) -> bool:
    """Whether it has records, and yet no sentence of it was stored."""
    if content.is_sampled:
        has_samples = any(map(writer.chunks.has_samples, content.chunks))
        return not has_samples and any(map(writer.chunks.has_records, content.chunks))
    return content.stored == "records"


def _on_disk(name: str) -> Path | None:
    """The file of that name, or the archive that it is a member of."""
    places = () if name == STDIN else (Path(name), *Path(name).parents)
    return next((place for place in places if place.is_file()), None)
