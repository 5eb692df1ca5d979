"""Key files and systems' answers, in Senseval's format and the all-words one."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from vsd.datasets.instance import Instance
from vsd_indexer.readers import Unreadable, naming_errors, walk
from vsd_indexer.readers.decoding import lines
from vsd_indexer.support.atomic import check_replaceable, output_file
from vsd_indexer.support.errors import InputError

# Senseval-2 adds this to an answer that is part of a proper name. It is a remark, not a sense.
PROPER_NAME = "P"


def read_key(path: str | os.PathLike[str]) -> dict[str, tuple[str, ...]]:
    """Senses by instance id. A line is `id sense...`, or in Senseval's format `item id sense...`."""
    rows = []
    for source in walk([os.fspath(path)]):
        with naming_errors(os.fspath(path)):
            if isinstance(source, Unreadable):
                raise InputError(source.reason)
            for number, line in enumerate(lines(source, None), 1):
                if len(words := line.partition("!!")[0].split()) == 1:
                    raise InputError(f"line {number} has no sense; write `id sense` or `item id sense`")
                rows += [words] if words else []
    has_items = all(len(row) > 2 and "%" not in row[1] for row in rows)
    answers = {}
    for identifier, *senses in (row[has_items:] for row in rows):
        answers[identifier] = without_remarks(re.sub(r"/[\d.]+$", "", sense) for sense in senses)
    return answers


def without_remarks(senses: Iterable[str]) -> tuple[str, ...]:
    listed = tuple(senses)
    return tuple(sense for sense in listed if sense != PROPER_NAME) or listed


def check_answers_path(path: Path) -> None:
    """Each line of an earlier file is `item id sense`, or `id sense`, and an id has a digit."""
    check_replaceable(path, "a file of answers", rb"(?>(\S+ )?(?=\S*\d)\S+ \S+\n)+\Z")


def write_answers(path: str | os.PathLike[str], answers: Iterable[tuple[Instance, str | None]]) -> None:
    check_answers_path(Path(path))
    with output_file(Path(path)) as file:
        for instance, sense in answers:
            if sense is not None:
                words = (instance.item, instance.id, sense) if instance.item else (instance.id, sense)
                file.write(" ".join("_".join(word.split()) for word in words).encode() + b"\n")
