"""What the page asks so that it need keep no copy of the server's rules, and the tables that only it offers."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import Response

from vsd.api import options as o
from vsd.api import sketches
from vsd.api.concordances import Query
from vsd.datasets.formats import read_instances
from vsd.datasets.instance import plain_lemma
from vsd.datasets.rows import essence, labels
from vsd.usage.lookup import word_meant
from vsd.web.answers import csv_answer
from vsd.web.endpoints import HttpCall, Name, route
from vsd_indexer.parsing import load_parser
from vsd_indexer.readers.tables import Row
from vsd_indexer.support.errors import InputError, UsageError
from vsd_indexer.support.results import Rows, Table
from vsd_indexer.support.spreadsheets import marked
from vsd_search.collocations.lookup import WORD_CLASSES, lemma_in
from vsd_search.collocations.sketches import Dependent
from vsd_search.patterns.queries import is_cql


@route("GET", "page/kind")
def kind(request: HttpCall, query: Query, corpus: o.Corpus = None) -> Literal["pattern", "phrase", "word"]:
    """What a user has typed. "Give up" is a word, since it has a sketch."""
    if is_cql(query):
        return "pattern"
    counts = request.index.counts(corpus)
    return "word" if query.isalpha() or any(lemma_in(counts, query, pos, False) for pos in WORD_CLASSES) else "phrase"


@route("GET", "page/word")
def word(
    request: HttpCall, word: o.Word, pos: o.WordClass = None, corpus: o.Corpus = None, where: o.Where = None
) -> dict[str, str]:
    """The `lemma` and the `pos` whose uses a word stands for."""
    return word_meant(request.index.counts(corpus, where), word, pos, False, None)._asdict()


@route("POST", "page/sense")
def sense(request: HttpCall, name: Name, senses: list[Name]) -> str:
    """What training reads a sense's name as, which may be one of the `senses` that there are already."""
    read = labels(Row("The name", {"sense": name}), "sense")
    if len(read) != 1 or name.lstrip().startswith("["):
        raise UsageError(f"“{name}” would be read as no sense, or as a list. Choose another name.")
    return _spelt_as(senses, read[0])


@route("POST", "page/labels")
def labelled_rows(request: HttpCall, csv: str, senses: list[Name]) -> list[dict[str, str]]:
    """The rows that `vsd train` finds in some CSV, with their senses spelt as the `senses` are."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "rows.csv"
        file.write_bytes(csv.encode(errors="replace"))
        try:
            parser = load_parser(request.index.settings.indexer.parser)
            instances = [it for it in read_instances(file, parser) if it.senses]
        except InputError as error:
            raise InputError(str(error).replace(str(file), "The file")) from None
    return [
        {
            "text": marked(it.text, (it.start, it.end)),
            "lemma": plain_lemma(it.lemma),
            "pos": it.pos,
            "sense": "|".join(_spelt_as(senses, name) for name in it.senses),
        }
        for it in instances
    ]


@route("GET", "page/grammar", sketches.partners)
def grammar(request: HttpCall, part: Name) -> Rows[Dependent]:
    """One of a sketch's lists, such as its `modifiers`, or the nouns of a frame such as `prep_of`."""
    made = request.look_up()
    lists = vars(made) | {f"prep_{frame.preposition}": frame.nouns for frame in made.frames or ()}
    if not isinstance(lists.get(part), list):
        raise UsageError(f"This sketch has no list {part!r}.")
    return Rows(lists[part], Dependent)


@route("GET", "page/clusters", sketches.uses)
def clusters(request: HttpCall) -> Response:
    """A row for each sampled sentence, with its cluster as its sense. `vsd train` reads it."""
    rows = [
        (f"cluster {number}", it.sentence, it.corpus, it.file, it.document)
        for number, use in enumerate(request.look_up(), 1)
        for it in use.examples
    ]
    return csv_answer([Table(("sense", "text", "corpus", "file", "document"), rows)], "clusters")


def _spelt_as(senses: list[str], name: str) -> str:
    return name if name in senses else next((it for it in senses if essence(it) == essence(name)), name)
