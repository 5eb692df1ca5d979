"""The steps of `vsd demo`. Its nouns and verbs are ones that financial news really covers."""

from pathlib import Path

from indexer.downloads import nltk_corpus
from vsd.evaluation import cross_validate
from vsd.index import Index
from vsd.model import Model
from vsd.training import train

NOUNS = ("dividend", "agreement", "wheat", "plant")
VERBS = ("raise", "meet", "hold", "reach", "build", "pay", "carry", "develop")
SENTENCES = (
    "The bank raised its interest rate.",
    "She raised her hand.",
    "The ministers will meet in Paris.",
    "The company met the requirements.",
)
FEATURE_SETS = ("lexical,object", "lexical,object,ddn", "lexical,syntactic", "lexical,syntactic,ddn")


def index_reuters(folder: Path, workers: int) -> Index:
    reuters, index = nltk_corpus("reuters"), Index(folder / "index")
    # Each story is a headline, then hard-wrapped lines, all indented; a deeper indent begins a paragraph.
    stories = (reuters.raw(file).replace("\n", "\n\n", 1).replace("\n      ", "\n\n") for file in reuters.fileids())
    index.add_texts(stories, "reuters", workers=workers)
    return index


def scores(index: Index) -> list[tuple[str, int, float | None]]:
    results = {
        features: cross_validate("semcor", verbs=VERBS, features=features, index=index) for features in FEATURE_SETS
    }
    first = results[FEATURE_SETS[0]]
    rows = [(features.replace(",", " + "), it.instances, it.accuracy) for features, it in results.items()]
    return [("commonest sense", first.instances, first.baseline), *rows]


def train_model(index: Index, path: Path) -> Model:
    return train("semcor", verbs=VERBS, features=FEATURE_SETS[-1], index=index, output=path)
