"""The steps of `vsd demo`. Its nouns and verbs are ones that financial news really covers."""

from pathlib import Path
from typing import Any

from vsd.api.index import Index
from vsd.api.learning import cross_validate, train
from vsd.datasets import load_dataset
from vsd.taggers.model import Model
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.resources.downloads import nltk_corpus
from vsd_search.corpora.builtin import BUILTIN

NOUNS = ("dividend", "agreement", "wheat", "plant")
VERBS = ("raise", "meet", "hold", "reach", "build", "pay", "carry", "develop")
SENTENCES = (
    "The bank raised its interest rate.",
    "She raised her hand.",
    "The ministers will meet in Paris.",
    "The company met the requirements.",
)
PLAIN = "lexical,syntactic"
WITH_NEIGHBOURS = "lexical,syntactic,ddn"
Rows = list[dict[str, Any]]


def index_reuters(folder: Path, workers: int) -> Index:
    """Index NLTK's Reuters stories."""
    reuters = nltk_corpus("reuters")
    index = Index(folder / "index")
    # Each story is a headline, then hard-wrapped lines, all indented; a deeper indent begins a paragraph.
    stories = (reuters.raw(file).replace("\n", "\n\n", 1).replace("\n      ", "\n\n") for file in reuters.fileids())
    index.add_texts(stories, "reuters", workers=workers)
    return index


def tagged_rows() -> Rows:
    """SemCor's instances of the demo's verbs, as a user's own rows."""
    instances = load_dataset("semcor", None, DEFAULT_PARSER).only(VERBS).instances
    return [
        {"text": it.text, "start": it.start, "end": it.end, "lemma": it.lemma, "sense": list(it.senses)}
        for it in instances
    ]


def scores(rows: Rows, index: Index) -> list[tuple[str, float | None]]:
    """Each system in words, with its cross-validated accuracy."""
    plain = cross_validate(rows, features=PLAIN)
    made = [("the commonest sense", plain.baseline), ("lexical and syntactic features", plain.accuracy)]
    for corpus in ("reuters", BUILTIN):
        label = f"and neighbours from {corpus} ({index.counts(corpus).words / 1e6:.1f} million words)"
        made.append((label, cross_validate(rows, features=WITH_NEIGHBOURS, index=index, corpus=corpus).accuracy))
    return made


def train_model(rows: Rows, index: Index, path: Path) -> Model:
    """Train on the rows, with neighbours from the index and the built-in counts."""
    return train(rows, features=WITH_NEIGHBOURS, index=index, output=path)
