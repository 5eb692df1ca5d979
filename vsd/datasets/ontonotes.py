"""OntoNotes: `.sense` files beside `.parse` files, as the LDC ships it, and the CoNLL-2012 columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vsd.datasets.instance import Instance
from vsd.datasets.markup import POS_NAMES
from vsd.datasets.running import Token, instances_of
from vsd_indexer.readers import Source, naming_errors
from vsd_indexer.readers.decoding import lines
from vsd_indexer.support.errors import InputError

TRACE = "-NONE-"
_LEAF_OR_BRACKET = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\)|[()]")


def is_release(path: Path) -> bool:
    return path.suffix == ".sense" or (path.is_dir() and any(path.rglob("*.sense")))


def read_release(path: Path) -> Iterator[Instance]:
    """A sense line is `document sentence word lemma-pos ... sense`. Words are counted from 0, traces included."""
    for file in sorted(path.rglob("*.sense")) if path.is_dir() else [path]:
        with naming_errors(file.with_suffix(".parse")):
            trees = _leaves(file.with_suffix(".parse").read_text(encoding="utf-8-sig", errors="replace"))
        sentences = [[Token(word) if tag != TRACE else None for tag, word in tree] for tree in trees]
        name = file.relative_to(path).with_suffix("").as_posix() if path.is_dir() else file.stem
        with naming_errors(file):
            for number, line in enumerate(file.read_text(encoding="utf-8-sig", errors="replace").splitlines(), 1):
                if not (fields := line.split()):
                    continue
                try:
                    _, sentence, word, item, *_, sense = fields
                    token = sentences[int(sentence)][int(word)]
                except (ValueError, IndexError):
                    token = None
                if token is None:
                    raise InputError(f"line {number} points at no word of its .parse file; use both from one release")
                lemma, _, letter = item.rpartition("-")
                sentences[int(sentence)][int(word)] = replace(
                    token,
                    id=f"{name}.s{sentence}.t{word}",
                    lemma=lemma,
                    pos=POS_NAMES.get(letter, "other"),
                    senses=(f"{lemma}.{sense}",),
                )
        yield from instances_of(name, [list(filter(None, sentence)) for sentence in sentences])


def read_columns(source: Source) -> Iterator[Instance]:
    """The columns are: document, part, word number, word, tag, parse, lemma, frameset, sense, and more."""
    sentences: list[list[Token]] = [[]]
    name = ""
    for number, line in enumerate(lines(source, None), 1):
        if line.startswith("#end document"):
            yield from instances_of(name, list(filter(None, sentences)))
            sentences = [[]]
        elif not line.strip():
            sentences.append([])
        elif not line.startswith("#"):
            if len(fields := line.split()) < 11 or fields[3] == "[WORD]":
                raise InputError(
                    f"line {number} is not a CoNLL-2012 row with its word filled in; use the *_conll files"
                )
            name, part, place, word, tag, _, lemma, _, sense = fields[:9]
            pos = {"VB": "verb", "NN": "noun"}.get(tag[:2], "other")
            identifier = f"{name}.p{part}.s{len(sentences) - 1}.t{place}" if sense != "-" else ""
            sentences[-1].append(Token(word.removeprefix("/") or word, identifier, lemma, pos, (f"{lemma}.{sense}",)))
    if any(sentences):
        raise InputError("its last document has no `#end document`; the file may be cut short")


def _leaves(text: str) -> list[list[tuple[str, str]]]:
    trees: list[list[tuple[str, str]]] = []
    depth = 0
    for match in _LEAF_OR_BRACKET.finditer(text):
        if depth == 0:
            trees.append([])
        if match[1]:
            trees[-1].append((match[1], match[2]))
        else:
            depth += 1 if match[0] == "(" else -1
    return trees
