"""What an addition did."""

from dataclasses import dataclass, field
from typing import Literal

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

    def include(self, other: "Summary") -> None:
        for name, number in vars(other).items():
            if isinstance(number, int):
                setattr(self, name, getattr(self, name) + number)
        self.fields = sorted({*self.fields, *other.fields})
        self.notes += other.notes
        for remark, files in other.remarks.items():
            self.remarks.setdefault(remark, []).extend(files)
