"""MASC's nouns, adjectives and adverbs, whose dictionary senses each stand for a set of WordNet's."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from vsd.datasets import Instance
from vsd.datasets.instance import pos_named
from vsd.inventories import WORDNET


def instances(data: Path) -> Iterator[Instance]:
    """Each in its sentence, in the order of the text."""
    with tarfile.open(data / "senses" / "masc.tar.xz") as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
    lines = (line.split("\t") for line in files["masc/manual_map.txt"].decode().splitlines())
    keys_of = {sense: keys.split(",") for sense, keys in lines}
    for name in sorted(name for name in files if name.endswith(".xml")):
        for sentence in _sentences(etree.fromstring(files[name])):
            text = ""
            targets = []
            for word in sentence:
                text += " " if text and word.get("break_level") != "NO_BREAK" else ""
                targets.append((word, len(text)))
                text += word.get("text")
            for word, start in targets:
                lemma = word.get("lemma", "").lower()
                pos = pos_named(word.get("pos", ""))
                if word.get("sense") in keys_of and pos not in ("verb", "other"):
                    keys = tuple(it.key for it in WORDNET.senses(lemma, pos) if it.key in keys_of[word.get("sense")])
                    yield Instance("", lemma, text, start, start + len(word.get("text")), keys, pos, name)


def _sentences(document: etree._Element) -> list[list[etree._Element]]:
    sentences: list[list[etree._Element]] = [[]]
    for word in document:
        if word.get("break_level") in ("SENTENCE_BREAK", "PARAGRAPH_BREAK"):
            sentences.append([])
        sentences[-1].append(word)
    return sentences
