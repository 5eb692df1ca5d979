"""Tiny corpora whose counts are known without a parser."""

import sys
from collections import Counter
from functools import cache
from pathlib import Path

from vsd_indexer.resources.downloads import pipeline_folder
from vsd_indexer.store.texts.volumes import Volume

VSD = [sys.executable, "-m", "vsd"]
ROOT = Path(__file__).parent.parent


@cache
def small_pipeline():
    import spacy

    return spacy.load(pipeline_folder("en_core_web_sm"), exclude=["ner"])


def conllu(*pairs):
    """A two-word parsed sentence for each "verb noun"."""
    template = "1\t{0}\t{0}\tVERB\tVB\t_\t0\troot\t_\t_\n2\t{1}\t{1}\tNOUN\tNN\t_\t1\tobj\t_\t_\n\n"
    return "".join(template.format(*pair.split()) for pair in pairs)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def objects(index, corpus=None):
    """The index's object counts, by "verb noun"."""
    return Counter({f"{it.verb} {it.noun}": it.frequency for it in index.records(corpus) if it.relation == "object"})


def records_table(rows):
    """TSV from lines of "frequency verb noun" or "frequency verb noun relation"."""
    cells = ([*row.split(), "object"] for row in rows.strip().splitlines())
    return "frequency\tverb\trelation\tnoun\n" + "".join(f"{c[0]}\t{c[1]}\t{c[3]}\t{c[2]}\n" for c in cells)


FOODS = "dinner lunch soup breakfast salad supper stew".split()
PEOPLE = "student child soldier patient pupil athlete recruit".split()
KITCHEN = records_table(
    "\n".join(
        [f"{4 + n} {verb} {noun}" for noun in FOODS for n, verb in enumerate(("eat", "cook", "taste", "serve"))]
        + [f"{4 + n} {verb} {noun}" for noun in PEOPLE for n, verb in enumerate(("teach", "warn", "praise", "serve"))]
    )
)
# The last two nouns of each kind are never in training.
PREPARE = [
    {"text": f"{who} [[prepared]] the {noun}.", "sense": sense}
    for nouns, sense in ((FOODS[:5], "make"), (PEOPLE[:5], "ready"))
    for noun in nouns
    for who in ("She", "They", "We")
]


def words_on_disk(index):
    """Every word form in any volume of an index, committed or not."""
    return {word for path in index.path.glob("volumes/*") for word in Volume(path).lexicon("type.word").values}


MONEY = "money funds cash capital donations millions".split()
CHILDREN = "children kids sons daughters twins orphans".split()
# Money is raised in 18 sentences and children in 6. The children all come later, in the Blue party's texts.
RAISING = [
    *(
        {"text": f"The {who} raised {noun} for the new school.", "party": party, "year": year}
        for noun in MONEY
        for who, party, year in (("charity", "Green", 1990), ("club", "Green", 1995), ("church", "Blue", 2005))
    ),
    *({"text": f"The widow raised her {noun} in the city.", "party": "Blue", "year": 2001} for noun in CHILDREN),
]
