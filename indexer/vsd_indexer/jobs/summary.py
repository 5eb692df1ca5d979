"""What an addition did."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["duplicate", "skipped", "failed"]


@dataclass(frozen=True)
class Note:
    file: str
    status: Status
    reason: str


@dataclass
class Summary:
    """Numbers of files, and a note for each that added nothing. Duplicates count among the skipped.

    `words` are those of the files added; `words_parsed` leaves out any whose parse was already stored.
    """

    added: int = 0
    skipped: int = 0
    failed: int = 0
    removed: int = 0
    words: int = 0
    words_parsed: int = 0
    notes: list[Note] = field(default_factory=list)

    def note(self, file: str, status: Status, reason: str) -> None:
        self.notes.append(Note(file, status, reason))
        self.failed += status == "failed"
        self.skipped += status != "failed"
