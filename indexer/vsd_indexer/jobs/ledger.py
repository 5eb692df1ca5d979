"""An addition's account: it enters each file into the corpus's catalog, and notes what became of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from vsd_indexer.jobs import chunks
from vsd_indexer.jobs.folders import Listing
from vsd_indexer.jobs.inputs import Input, Request, fields_of
from vsd_indexer.readers import STDIN
from vsd_indexer.records import record
from vsd_indexer.store.catalog import Content, Corpus, Move, Stored, Version
from vsd_indexer.store.legacy.listings import former_name
from vsd_indexer.store.writer import Writer
from vsd_indexer.support.reporting import counted, log
from vsd_indexer.support.settings import Settings

Status = Literal["duplicate", "skipped", "failed"]


@dataclass(frozen=True)
class Note:
    """Why a file added nothing."""

    file: str
    status: Status
    reason: str


@dataclass
class Summary:
    """What an addition did: numbers of files, and a note for each that added nothing. Duplicates count as skipped.

    `words` are those of the files added, and `repeats` those among them that do not count, being copies.
    `words_parsed` leaves out any whose parse was already stored. `fields` are the metadata that was stored.
    `remarks` say what was chosen in reading, such as a column, each with the files that it is true of.
    """

    added: int = 0
    skipped: int = 0
    failed: int = 0
    removed: int = 0
    words: int = 0
    repeats: int = 0
    words_parsed: int = 0
    fields: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=dict)

    def note(self, file: str, status: Status, reason: str) -> None:
        self.notes.append(Note(file, status, reason))
        if status == "failed":
            self.failed += 1
        else:
            self.skipped += 1

    def remark(self, file: str, remarks: list[str]) -> None:
        for remark in remarks:
            self.remarks.setdefault(remark, []).append(file)


class Ledger:
    def __init__(self, writer: Writer, request: Request, settings: Settings) -> None:
        self.corpus = writer.catalog.corpora.get(request.corpus, Corpus())
        self.summary = Summary()
        self.listing = Listing()
        self.writer = writer
        self.request = request
        self.settings = settings
        self._stored: Stored = "counts" if request.as_records else "text" if settings.indexer.examples else "records"
        self._added: set[str] = set()
        self._known = {version.fingerprint: version.content for _, version in self.corpus.versions()}
        self._wanted_fields: set[str] = set()
        self._replaced: set[str] = set()
        self._without_records: list[str] = []

        before = self.corpus.keeps_repeats, self.corpus.dates
        if request.keep_repeats is not None:
            self.corpus.keeps_repeats = request.keep_repeats
        self.corpus.dates = request.dates or self.corpus.dates
        self._has_changes = bool(self.corpus.files) and before != (self.corpus.keeps_repeats, self.corpus.dates)

    def content_of(self, file: Input) -> str | None:
        """Which of the corpus's contents a file has, if any. Its bytes may tell, and once it is read its text does."""
        candidates = file.content_id, file.fingerprint and self._known.get(file.fingerprint)
        if known := next((it for it in candidates if it in self.corpus.contents), None):
            return known
        # A content that is only counts has no metadata, so its text alone names it.
        return file.text_id if file.text_id in self.corpus.contents else None

    def has(self, file: Input) -> bool:
        """Whether the corpus has a file's content with all its chunks, so that there is no need to read it."""
        content = self.content_of(file)
        return content is not None and all(map(self.writer.chunks.has, self.corpus.contents[content].chunks))

    def has_changed(self, file: Input) -> bool:
        """Whether the corpus knows a file's name, but not with the content that it now has."""
        versions = self.corpus.files.get(file.place.name, []) if file.place.name != STDIN else []
        return bool(versions) and self.content_of(file) not in [version.content for version in versions]

    def enter(self, file: Input) -> None:
        """Put a file into the catalog, now that all its chunks are saved."""
        name = file.place.name
        is_met_again = name in self.listing.names  # An archive can hold one name twice.
        self.listing.met(file.place)
        if self.request.changed == "stop" and not is_met_again and self.has_changed(file):
            self.summary.note(name, "failed", "it changed just now; use --replace or --keep-both")
            return
        if self.request.replaces and self._may_be_misread(file):
            advice = "give the --text-field or --encoding that you gave then, or `--text-field auto` if none"
            self.summary.note(name, "failed", f"vsd 1 did not remember how it read this file; {advice}")
            return
        content = self._store(file)
        replaces = self.request.replaces and name != STDIN and not is_met_again
        before = self.corpus.files.get(name, [])
        after = [] if replaces else [version for version in before if version.content != content]
        if content:
            self._known[file.fingerprint] = content
            after.append(Version(content, file.fingerprint, file.place.found_at, file.options))
        self._set_versions(name, before, after)
        self.summary.remark(name, file.remarks)

    def move(self, moved: Move) -> None:
        self.corpus.move(moved)
        self._has_changes = True

    def remove_gone(self, folders: list[str]) -> None:
        """Drop the files that came from these folders, or from the archives met, and are no longer there."""
        for name in self.listing.gone(self.corpus, folders):
            self.summary.removed += len(self.corpus.files.pop(name))
            self._has_changes = True

    def remember_options(self, paths: list[str]) -> None:
        """Give each folder or archive that was read the request's options, for the files that later come into it."""
        folders = self.corpus.folders
        before = dict(folders)
        for path in paths if self.request.options else ():
            root = Path(path).resolve()
            if any(root in Path(name).parents for name in self.listing.names):
                inside = [folder for folder in folders if root in Path(folder).parents]
                for folder in (str(root), *inside):
                    folders[folder] = self.request.options_over(folders.get(folder, {}))
        self._has_changes |= bool(self.corpus.files) and before != folders

    def commit(self) -> None:
        if self._has_changes:
            self._has_changes = False
            self.writer.catalog.corpora[self.request.corpus] = self.corpus
            self.writer.commit()

    def close(self) -> Summary:
        """Commit, and say what the user should know of the files that came in."""
        self.commit()
        if self._added and (text := self.writer.snapshot().text(self.request.corpus)):
            self.summary.repeats += text.repeats_brought(self._added)
        self._warn()
        return self.summary

    def _warn(self) -> None:
        stored = self.summary.fields
        if absent := sorted(self._wanted_fields.difference(stored, map(former_name, stored))):
            log.warning("No field %s was stored. Check its spelling in --fields.", ", ".join(map(repr, absent)))
        for name, other in self.writer.catalog.corpora.items():
            if other is not self.corpus and (shared := len(self.listing.names & other.files.keys() - {STDIN})):
                log.info("The corpus %r has %s of these too. Searching both counts them twice.", name, f"{shared:,}")
        if self._without_records:
            log.warning(
                "%s gave no records, such as %s. Check its text column, or if it is parsed, its labels.",
                counted(len(self._without_records), "file"),
                self._without_records[0],
            )
        for name, version in self.corpus.versions() if self._replaced else ():
            if version.content in self._replaced and name != STDIN and not Path(name).exists():
                log.warning(
                    "Text that was replaced still counts under its old name. Run: vsd index remove --file %s", name
                )

    def _may_be_misread(self, file: Input) -> bool:
        """Whether a file with unknown options may seem changed only because its column or encoding is guessed."""
        is_guessed = bool(file.remarks) and not file.options and not self.request.options
        versions = self.corpus.files.get(file.place.name, [])
        return is_guessed and self.has_changed(file) and all(version.options is None for version in versions)

    def _store(self, file: Input) -> str | None:
        """The file's content, which is added unless the corpus has it. None if the file is empty."""
        name = file.place.name
        content = self.content_of(file)
        if content and self.has(file):
            self.summary.note(name, "duplicate", "its content is already in the corpus")
            self.writer.drops_unfinished |= not set(file.chunks) <= set(self.corpus.contents[content].chunks)
            self._note_language(file)
            return content
        if not file.chunks:
            hint = " (a scan needs OCR first)" if name.lower().endswith(".pdf") else ""
            wanted = "records" if self.request.as_records else "text"
            self.summary.note(name, "skipped", f"it holds no {wanted}{hint}")
            return None
        return self._add_content(file, content or (file.text_id if self._stored == "counts" else file.content_id))

    def _add_content(self, file: Input, key: str) -> str:
        content = Content(
            file.chunks, file.words, str(file.parser or ""), self._stored, chunks.READING, record.EXTRACTION
        )
        self.corpus.contents[key] = content
        self._added.add(key)
        self.summary.added += 1
        self.summary.words += file.words
        self._wanted_fields.update(fields_of(file.options) or ())
        if self._stored == "text":
            self.summary.fields = sorted({*self.summary.fields, *file.fields})
        if not any(map(self.writer.chunks.has_records, file.chunks)):
            self._without_records.append(file.place.name)
        if file.parser:
            self.corpus.parser = [file.parser.name, file.parser.version]
        self._note_language(file)
        self._has_changes = True
        return key

    def _note_language(self, file: Input) -> None:
        language = file.parser.language if file.parser else self.request.language_code
        if language and not self.writer.catalog.language:
            self.writer.catalog.language = language
            self._has_changes = True

    def _set_versions(self, name: str, before: list[Version], after: list[Version]) -> None:
        dropped = {version.content for version in before} - {version.content for version in after}
        self._replaced |= dropped
        self.summary.removed += len(dropped)
        if after != before:
            self._has_changes = True
            self.corpus.files[name] = after
            if not after:
                del self.corpus.files[name]
