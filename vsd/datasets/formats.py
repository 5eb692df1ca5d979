"""The formats of sense-tagged data: SemCor, the all-words XML, Senseval's XML and OntoNotes, and files of answers."""

import html
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from vsd.datasets.instance import Data, Instance, RowParser, pos_named
from vsd.datasets.rows import instances_of_rows, is_empty, meant, read_files, read_rows
from vsd.inventories import inventory_of
from vsd_indexer.readers import ReadOptions, Source, naming_errors
from vsd_indexer.readers.charsets import lines, opening_of, whole_text
from vsd_indexer.readers.detection import format_of
from vsd_indexer.readers.formats import TABLES
from vsd_indexer.resources.corpora import corpus_folder
from vsd_indexer.support.atomic import check_replaceable, output_file
from vsd_indexer.support.errors import InputError

# A blank line keeps the corpus's own sentences apart for the parser.
BETWEEN_SENTENCES = "\n\n"

_PROLOGUE = re.compile(r"(?s)<\?xml.*?\?>|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>")
# The British National Corpus's own entities, and its markup, which Senseval-2 left in as "[p]".
_BNC_ENTITIES = {"bquo": '"', "equo": '"', "rehy": "-"}
_BNC_MARKUP = re.compile(
    r"\[/?(?:p|pb|hi|ptr|head|quote|caption|div\d|item|list|label|note|gap|l|poem|sp|stage|text)\]"
)

# OntoNotes' tag for a word that is understood, and not written.
_TRACE = "-NONE-"
_LEAF_OR_BRACKET = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\)|[()]")
_SENSE_LINE = re.compile(
    r"\S+\s+(?P<sentence>\d{1,9})\s+(?P<word>\d{1,9})\s+(?P<lemma>\S+)-(?P<pos>\w+)(?:\s+\S+)*\s+(?P<answer>\S+)"
)

# Senseval-2 adds this to an answer that is part of a proper name. It is a remark, not a sense.
PROPER_NAME = "P"
# A system may give each of its answers a weight, as in `sense/0.75`.
_WEIGHT = re.compile(r"/[\d.]+$")


def read_instances(data: Data, parser: RowParser) -> Iterator[Instance]:
    """All the instances of some data, with senses or without."""
    if not isinstance(data, str | os.PathLike):
        return instances_of_rows(data, parser)
    path = os.fspath(data)
    if path == "semcor" and not Path(path).is_file():
        return read_semcor()
    if Path(path).suffix == ".sense" or any(Path(path).rglob("*.sense")):  # As the LDC ships OntoNotes.
        return _read_ontonotes(Path(path))
    return read_files(path, lambda source: _read_file(source, parser))


def _read_file(source: Source, parser: RowParser) -> Iterator[Instance]:
    if format_of(source, ReadOptions()) in TABLES:
        return read_rows(source, parser)
    opening = opening_of(source, None)
    if opening.startswith("#begin document"):
        return _read_conll_2012(source)
    return _read_xml(source) if opening.startswith("<") else read_rows(source, parser)


class Token(NamedTuple):
    """A word, or several joined by spaces. A target also has an id, a lemma and a part of speech."""

    text: str
    id: str = ""
    lemma: str = ""
    pos: str = ""
    senses: tuple[str, ...] = ()


def _instances_of(document: str, sentences: list[list[Token]]) -> Iterator[Instance]:
    """Each target, in its sentence and the two around it. A verb's span is its first word, any other's its last."""
    texts = [" ".join(token.text for token in sentence) for sentence in sentences]
    for number, sentence in enumerate(sentences):
        text = BETWEEN_SENTENCES.join(texts[max(number - 1, 0) : number + 2])
        start = len(texts[number - 1] + BETWEEN_SENTENCES) if number else 0
        for token in sentence:
            end = start + len(token.text)
            if token.id:
                words = token.text.split(" ")
                span = (start, start + len(words[0])) if token.pos == "verb" else (end - len(words[-1]), end)
                yield Instance(token.id, token.lemma, text, *span, token.senses, token.pos, document)
            start = end + 1


def read_semcor() -> Iterator[Instance]:
    """The instances of SemCor, with WordNet's keys as their senses."""
    folder = corpus_folder("semcor")
    files = [file for part in ("brown1", "brown2", "brownv") for file in (folder / part / "tagfiles").iterdir()]
    for file in sorted((file for file in files if file.name.startswith("br-")), key=str):
        name = file.name.removesuffix(".xml")
        root = etree.fromstring(file.read_bytes())
        sentences = [
            [_semcor_token(word, f"{name}.s{number}.t{place}") for place, word in enumerate(sentence)]
            for number, sentence in enumerate(root.iter("s"))
        ]
        yield from _instances_of(name, sentences)


def _semcor_token(word: etree._Element, identifier: str) -> Token:
    text = (word.text or "").replace("_", " ")
    lemma = word.get("lemma", "").lower()
    # Sense number 0 marks a sense that WordNet 3.0 has dropped; `pn` marks a name tagged only with its kind.
    numbered = zip(word.get("wnsn", "").split(";"), word.get("lexsn", "").split(";"), strict=False)
    keys = [key for number, key in numbered if key and number != "0"]
    if not keys or word.get("pn"):
        return Token(text)
    pos = pos_named(keys[0][0])
    return Token(text, identifier, lemma, pos, tuple(f"{lemma}%{key}" for key in keys))


def _read_xml(source: Source) -> Iterator[Instance]:
    """The instances in Senseval or all-words XML.

    The prologue is dropped and entities are looked up here, so no DTD is read and nothing is fetched or expanded.
    """
    text = _PROLOGUE.sub(lambda match: "\n" * match[0].count("\n"), whole_text(source, None))
    text = re.sub(r"&(?!#\d+;|#x[\da-fA-F]+;)(?:(\w+);)?", _entity, text)
    try:  # Senseval-3's test file has many roots, so every file gets one more.
        root = etree.fromstring(f"<file>{text}</file>", etree.XMLParser(remove_comments=True, remove_pis=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not well-formed XML ({error.msg}); correct that place") from None
    if root.find(".//lexelt") is not None:
        for item in root.iter("lexelt"):
            yield from (_senseval_instance(element, item.get("item", "")) for element in item.iter("instance"))
    elif root.find(".//sentence") is not None:
        for document in root.iter("text"):
            sentences = [list(map(_all_words_token, sentence)) for sentence in document.iter("sentence")]
            yield from _instances_of(document.get("id", ""), sentences)
    else:
        raise InputError("it has no <lexelt> and no <sentence>; give Senseval or all-words XML")


def _all_words_token(word: etree._Element) -> Token:
    """Its senses are in a key of their own."""
    pos = pos_named(word.get("pos", ""))
    return Token((word.text or "").replace("_", " "), word.get("id", ""), word.get("lemma", "").lower(), pos)


def _entity(match: re.Match[str]) -> str:
    known = _BNC_ENTITIES.get(match[1]) or html.unescape(match[0])
    return html.escape(" " if match[1] and known == match[0] else known)


def _senseval_instance(element: etree._Element, item: str) -> Instance:
    """Of several heads, the first is the target."""
    context = element.find("context")
    head = None if context is None else context.find("head")
    if context is None or head is None or not (head.text or "").strip():
        raise InputError(f"the instance at line {element.sourceline} has no <head> in a <context>; mark its target")
    text = _without_markup(context.text)
    start = end = 0
    particles = []
    for child in context:
        word = "".join(map(str, child.itertext())).strip()
        if child is head:
            start = len(text)
            end = start + len(word)
        elif child.tag == "sat" and child.get("id") in head.get("sats", "").split():
            particles.append(word.lower())
        # Senseval-2 often lost the space after a head.
        space = " " if not child.tail or child.tail[0].isalnum() else ""
        text += word + space + _without_markup(child.tail)
    lemma, letter = (item[:-2], item[-1]) if re.search(r"\.[a-z]$", item) else (item, "v")
    identifier = element.get("id", "")
    document = element.get("docsrc", "")
    return Instance(
        id=identifier,
        lemma=lemma,
        text=text,
        start=start,
        end=end,
        senses=real_senses(answer.get("senseid", "") for answer in element.iter("answer")),
        pos=pos_named(letter),
        document="" if document == "BNC" else document,
        item=item if identifier.startswith(f"{item}.") else lemma,
        particles=tuple(particles),
    )


def _without_markup(text: str | None) -> str:
    """Text without markup. Senseval has a sentence to a line, and a blank line tells the parser so."""
    return _BNC_MARKUP.sub(" ", text or "").replace("\n", "\n\n")


def _read_ontonotes(path: Path) -> Iterator[Instance]:
    """The instances of each `.sense` file, in the sentences of the `.parse` file beside it."""
    for file in sorted(path.rglob("*.sense")) if path.is_dir() else [path]:
        name = file.relative_to(path).with_suffix("").as_posix() if path.is_dir() else file.stem
        with naming_errors(file.with_suffix(".parse")):
            sentences = _words_of_trees(_text_of(file.with_suffix(".parse")))
        with naming_errors(file):
            for number, line in enumerate(_text_of(file).splitlines(), 1):
                if line.strip():
                    _mark_target(sentences, name, line, number)
        yield from _instances_of(name, sentences)


def _read_conll_2012(source: Source) -> Iterator[Instance]:
    """The instances of a CoNLL-2012 file.

    Its columns are: document, part, word number, word, tag, parse, lemma, frameset, sense, and more.
    """
    sentences: list[list[Token]] = [[]]
    name = ""
    for number, line in enumerate(lines(source, None), 1):
        if line.startswith("#end document"):
            yield from _instances_of(name, list(filter(None, sentences)))
            sentences = [[]]
        elif not line.strip():
            sentences.append([])
        elif not line.startswith("#"):
            if len(fields := line.split()) < 11 or fields[3] == "[WORD]":
                raise InputError(
                    f"line {number} is not a CoNLL-2012 row with its word filled in; use the *_conll files"
                )
            name, part, place, word, tag, _, lemma, _, sense = fields[:9]
            pos = pos_named(tag)
            identifier = f"{name}.p{part}.s{len(sentences) - 1}.t{place}" if sense != "-" else ""
            sentences[-1].append(Token(word.removeprefix("/") or word, identifier, lemma, pos, (f"{lemma}.{sense}",)))
    if any(sentences):
        raise InputError("its last document has no `#end document`; the file may be cut short")


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def _words_of_trees(trees: str) -> list[list[Token]]:
    """The words of each tree, without its traces."""
    sentences: list[list[Token]] = []
    depth = 0
    for match in _LEAF_OR_BRACKET.finditer(trees):
        if depth == 0:
            sentences.append([])
        tag, word = match.groups()
        if tag is None:
            depth += 1 if match[0] == "(" else -1
        elif tag != _TRACE:
            sentences[-1].append(Token(word))
    return sentences


def _mark_target(sentences: list[list[Token]], name: str, line: str, number: int) -> None:
    """A line is `document sentence word lemma-pos ... answer`. Both numbers count from 0, and traces do not count."""
    match = _SENSE_LINE.fullmatch(line.strip())
    if not match:
        raise InputError(f"line {number} is not `document sentence word lemma-pos sense`; correct it")
    sentence = int(match["sentence"])
    word = int(match["word"])
    if sentence >= len(sentences) or word >= len(sentences[sentence]):
        raise InputError(f"line {number} points at no word of its .parse file; use both from one release")
    lemma = match["lemma"]
    # The answer is an adjudicator's, or two annotators' as `1,1`, who must agree. One who gave none has a `?`.
    answers = set(match["answer"].split(",")) - {"?", ""}
    senses = (f"{lemma}.{answers.pop()}",) if len(answers) == 1 else ()
    text = sentences[sentence][word].text
    sentences[sentence][word] = Token(text, f"{name}.s{sentence}.t{word}", lemma, pos_named(match["pos"]), senses)


def read_key(path: str | os.PathLike[str]) -> dict[str, tuple[str, ...]]:
    """Senses by instance id. A line is `id sense...`, or in Senseval's format `item id sense...`."""
    rows = list(read_files(path, _words_of_lines))
    has_items = all(len(row) > 2 and not inventory_of(_WEIGHT.sub("", row[1])) for row in rows)
    answers = {}
    for row in rows:
        identifier, *senses = row[1:] if has_items else row
        answers[identifier] = real_senses(_WEIGHT.sub("", sense) for sense in senses)
    return answers


def real_senses(answers: Iterable[str]) -> tuple[str, ...]:
    """An instance's answers without missing values, and without Senseval's remarks unless there is nothing else."""
    given = tuple(sense for sense in map(meant, answers) if sense and not is_empty(sense))
    return tuple(answer for answer in given if answer != PROPER_NAME) or given


def check_answers_path(path: Path) -> None:
    """Refuse to write over anything but earlier answers: lines of `item id sense` or `id sense`, with digits in ids."""
    check_replaceable(path, "a file of answers", rb"(?>(\S+ )?(?=\S*\d)\S+ \S+\n)+\Z")


def write_answers(path: str | os.PathLike[str], answers: Iterable[tuple[Instance, str | None]]) -> None:
    """Write a line for each instance that has an answer, in the format of its data's key."""
    check_answers_path(Path(path))
    with output_file(Path(path)) as file:
        for instance, sense in answers:
            if sense is not None:
                words = (instance.item, instance.id, sense) if instance.item else (instance.id, sense)
                file.write(" ".join("_".join(word.split()) for word in words).encode() + b"\n")


def _words_of_lines(source: Source) -> Iterator[list[str]]:
    """The words of each line, without its `!! comment`."""
    for number, line in enumerate(lines(source, None), 1):
        words = line.partition("!!")[0].split()
        if len(words) == 1:
            raise InputError(f"line {number} has no sense; write `id sense` or `item id sense`")
        if words:
            yield words
