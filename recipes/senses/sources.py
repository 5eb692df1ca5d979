"""The sense-tagged text that the encoders learn from and are chosen on, each instance in one clean sentence."""

import csv
import json
import lzma
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

from recipes import semcor
from recipes.inventories import aliases, roleset_elements
from recipes.senses import examples, masc
from vsd.datasets import Instance
from vsd.datasets.formats import read_instances
from vsd.datasets.instance import pos_named
from vsd.datasets.targets import at_mark
from vsd.features.contexts import contexts_of, mark_of
from vsd.inventories import PROPBANK, WORDNET, wordnet
from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.text.paragraphs import traced_paragraphs

LABELS = Path(__file__).with_name("labels")
# PropBank's tagged text has no `be`, `have` or `do`, so their rolesets are taught through WordNet's plainest senses.
ROLESET_OF = {
    **dict.fromkeys(("be%2:42:03::", "be%2:42:06::", "be%2:42:05::"), "be.01"),
    **dict.fromkeys(("be%2:42:00::", "be%2:42:04::"), "be.02"),
    **dict.fromkeys(("have%2:40:00::", "have%2:42:00::"), "have.03"),
    "have%2:32:00::": "have.04",
    **dict.fromkeys(("do%2:41:01::", "do%2:36:01::"), "do.02"),
}
# The most characters in a run of sentences. That is about as much as the network takes at once.
LONGEST_RUN = 480
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}


def training(data: Path) -> dict[str, list[Instance]]:
    """Each source of training instances. None has a target of a set that is scored."""
    in_semcor = _in_paragraphs(semcor.split()[0])
    with_all_words = {it.document for it in in_semcor if it.pos == "noun"}
    in_news = news(data, "training")
    bridged = [
        replace(it, senses=(ROLESET_OF[it.senses[0]],)) for it in in_semcor + in_news if it.senses[0] in ROLESET_OF
    ]
    sources = {
        "SemCor": [it for it in in_semcor if it.document in with_all_words],
        "SemCor's verbs": [it for it in in_semcor if it.document not in with_all_words],
        "MASC": list(masc.instances(data)),
        "WordNet's examples": list(examples.example_instances()),
        "glosses": list(examples.gloss_instances()),
        "written verbs": list(_written_examples(data)),
        "written words": words(data, "written-words"),
        "news verbs": in_news,
        "news words": words(data, "news-words-training"),
        "PropBank": propbank(data, "ewt-train") + propbank(data, "masc"),
        "frames' examples": _in_paragraphs(_frame_examples(data)),
        "be, have and do": bridged,
    }
    scored = {mark_of(it.text, it.start) for it in _scored(data)}
    return {
        name: [it for it in instances if mark_of(it.text, it.start) not in scored and _is_listed(it)]
        for name, instances in sources.items()
    }


def development(data: Path) -> dict[str, list[Instance]]:
    """The sets that every choice is made on."""
    sets = {
        "news verbs": news(data, "development"),
        "news words": words(data, "news-words-development"),
        "SemCor": _in_paragraphs(semcor.split()[1]),
    }
    return {name: list(filter(_is_listed, instances)) for name, instances in sets.items()}


def in_runs(instances: list[Instance]) -> list[Instance]:
    """Instances of running text, with the sentences that follow each other in a document joined."""
    joined = []
    for _, in_document in groupby(instances, lambda it: it.document):
        runs: list[tuple[str, list[tuple[int, Instance]]]] = [("", [])]
        for sentence, own in groupby(in_document, lambda it: it.text):
            text, targets = runs.pop() if len(runs[-1][0] + sentence) < LONGEST_RUN else ("", [])
            runs.append((f"{text}{sentence} ", targets + [(len(text), it) for it in own]))
        for text, targets in runs:
            joined += [replace(it, text=text, start=it.start + shift, end=it.end + shift) for shift, it in targets]
    return joined


def words(data: Path, name: str) -> list[Instance]:
    """One file of model-labelled words of every part of speech. A word that no sense fits has none."""
    instances = []
    for number, row in enumerate(rows_of(data / "senses" / f"{name}.jsonl.xz")):
        pos = pos_named(row["pos"])
        key_of = {sense.synset: sense.key for sense in WORDNET.senses(row["lemma"], pos)}
        keys = tuple(key_of.get(synset) or wordnet.named(synset).keys[0] for synset in row["synsets"])
        instances.append(Instance(str(number), row["lemma"], row["text"], row["start"], row["end"], keys, pos))
    return instances


@cache
def news(data: Path, name: str) -> list[Instance]:
    """The model-labelled verbs of one file of `LABELS`, each in the sentence that the parser finds around it."""
    with lzma.open(LABELS / f"{name}.tsv.xz", "rt", encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    texts = _texts(data, {(row["file"], row["document"]) for row in rows})
    instances = []
    for number, row in enumerate(rows):
        senses = tuple(row["senses"].split("|"))
        text = texts[row["file"], row["document"]][: int(row["end"]) + 1000]
        place = int(row["start"]), int(row["end"])
        instances.append(Instance(str(number), WORDNET.lemma_of(senses[0]), text, *place, senses))
    contexts = contexts_of(_in_paragraphs(instances), load_parser(DEFAULT_PARSER))
    return [
        replace(
            it, text=context.sentence.text, start=context.span(context.token)[0], end=context.span(context.token)[1]
        )
        for it, context in zip(instances, contexts, strict=True)
    ]


def propbank(data: Path, name: str) -> list[Instance]:
    """One of PropBank's tagged files."""
    rows = rows_of(data / "senses" / "propbank" / f"{name}.jsonl.xz")
    return _in_paragraphs(_unescaped(row["lemma"], row["text"], row["start"], row["end"], row["sense"]) for row in rows)


def _scored(data: Path) -> Iterator[Instance]:
    """The frames take examples from the same newspapers and blogs as these sets."""
    yield from propbank(data, "ewt-dev")
    yield from news(data, "development")
    for file in ("all-words/ALL.data.xml", "senseval2/test.xml.gz", "senseval3/test.xml.gz"):
        yield from _in_paragraphs(read_instances(data / "senses" / file, load_parser(DEFAULT_PARSER)))


def _is_listed(instance: Instance) -> bool:
    return any(WORDNET.sense(key) or PROPBANK.sense(key) for key in instance.senses)


def _written_examples(data: Path) -> Iterator[Instance]:
    for row in rows_of(data / "senses" / "written-examples.jsonl.xz"):
        yield Instance("", WORDNET.lemma_of(row["sense"]), *at_mark(row["text"], "a row"), (row["sense"],))


def _frame_examples(data: Path) -> Iterator[Instance]:
    """The frames' examples whose predicate is a form of one of the roleset's verbs, and their light verbs."""
    for roleset in roleset_elements(data):
        verbs = {lemma.split()[0] for lemma in aliases(roleset, "v")}
        light_verbs = {lemma.split()[0] for lemma in aliases(roleset, "l")}
        for example in roleset.iter("example"):
            if light := example.findall("propbank/arg[@type='ARGM-LVB']"):
                for verb in light_verbs:
                    yield from _at_word(example, light[0].get("start"), verb, f"{verb}.LV")
            elif (predicate := example.find("propbank/rel")) is not None:
                for verb in verbs:
                    yield from _at_word(example, predicate.get("relloc", ""), verb, roleset.get("id"))


def _at_word(example, places: str, verb: str, sense: str) -> Iterator[Instance]:
    text = example.findtext("text") or ""
    words = list(re.finditer(r"\S+", text))
    first = next(iter(places.split()), "")
    if first.isdecimal() and int(first) < len(words):
        word = words[int(first)]
        if verb in {word[0].lower(), *base_forms(word[0].lower())}:
            yield _unescaped(verb, text, *word.span(), sense)


def _unescaped(lemma: str, text: str, start: int, end: int, sense: str) -> Instance:
    before, after = (
        re.sub("|".join(_BRACKETS), lambda it: _BRACKETS[it[0]], part) for part in (text[:start], text[start:])
    )
    return Instance("", lemma, before + after, len(before), len(before) + end - start, (sense,))


def _in_paragraphs(instances: Iterable[Instance]) -> list[Instance]:
    """Each instance with only its own paragraph, cleaned as a user's text is."""
    paragraphs_of = cache(traced_paragraphs)
    narrowed = []
    for instance in instances:
        for paragraph in paragraphs_of(instance.text):
            if paragraph.starts[0] <= instance.start < paragraph.ends[-1] and instance.start in paragraph.starts:
                start = paragraph.starts.index(instance.start)
                end = start + instance.end - instance.start
                narrowed.append(replace(instance, text=paragraph.text, start=start, end=end))
    return narrowed


def _texts(data: Path, wanted: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    texts = {}
    for file in {file for file, _ in wanted}:
        rows = rows_of(data / "text" / f"{file}.jsonl.xz")
        texts |= {(file, row["id"]): row["text"] for row in rows if (file, row["id"]) in wanted}
    return texts


def rows_of(file: Path) -> Iterator[dict]:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
