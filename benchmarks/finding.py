"""`find` and `--where` in the index that `benchmarks.scaling` leaves, beside spaCy's `Matcher`, FTS5 and Tantivy.

It needs `pip install tantivy`.
"""

import random
import sqlite3
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import spacy
import tantivy
from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

import vsd
from benchmarks.common import VSD, arguments, median_seconds
from vsd_indexer.parsing import Parse
from vsd_indexer.store.texts.volumes import Volume

PAGE = 50
# `Matcher` takes the same time for each chunk, so it is timed on one in this many.
MATCHER_STEP = 10
KINDS = {"word": 30, "phrase": 30, "pattern": 40}


class Query(NamedTuple):
    kind: str
    text: str
    for_spacy: list[dict[str, Any]]


def chunks_of(volume: Volume) -> Iterator[list[Parse]]:
    return (list(volume.parses(np.arange(*chunk))) for chunk in pairwise(volume.bounds("paragraph")))


def draw_queries(parses: list[Parse], seed: int) -> list[Query]:
    """Words, phrases and verbs at random places of the text, so that common ones are as likely as they are there."""
    shuffler = random.Random(seed)
    long_enough = [parse for parse in parses if len(parse.words) > 10]

    def draw(kind: str) -> Query | None:
        parse = shuffler.choice(long_enough)
        start = shuffler.randrange(len(parse.words) - 4)
        if kind != "pattern":
            words = parse.words[start : start + (1 if kind == "word" else shuffler.randint(2, 4))]
            is_plain = all(word.isalpha() and word.isascii() for word in words)
            return Query(kind, " ".join(words), [{"LOWER": word.lower()} for word in words]) if is_plain else None
        is_verb = parse.pos[start] == "VERB" and parse.lemmas[start].isalpha()
        return Query(kind, *shuffler.choice(patterns_of(parse.lemmas[start]))) if is_verb else None

    return [next(filter(None, iter(lambda kind=kind: draw(kind), 0))) for kind in Counter(KINDS).elements()]


def patterns_of(verb: str) -> list[tuple[str, list[dict[str, Any]]]]:
    lemma = {"LEMMA": verb}
    return [
        (f'[lemma="{verb}" & pos="VERB"]', [lemma | {"POS": "VERB"}]),
        (f'[lemma="{verb}"] []{{0,2}} [word="out|off"]', [lemma, {"OP": "{0,2}"}, {"ORTH": {"IN": ["out", "off"]}}]),
        (f'[pos="ADV"] [lemma="{verb}"]', [{"POS": "ADV"}, lemma]),
        (
            f'[lemma="{verb}"] [pos="DET"]? [pos="ADJ"]* [pos="NOUN"]',
            [lemma, {"POS": "DET", "OP": "?"}, {"POS": "ADJ", "OP": "*"}, {"POS": "NOUN"}],
        ),
        (f'[word="{verb[:3]}.*"] [tag="IN"]', [{"ORTH": {"REGEX": f"^{verb[:3]}"}}, {"TAG": "IN"}]),
        ('[lemma="be"] [tag="VBN"] [word="by"]', [{"LEMMA": "be"}, {"TAG": "VBN"}, {"ORTH": "by"}]),
    ]


def doc_of(parses: list[Parse], vocab: Vocab) -> Doc:
    """A whole chunk is one `Doc`, which spares `Matcher` most of Python's overhead."""

    def column(name: str) -> list[str]:
        return [value for parse in parses for value in getattr(parse, name)]

    return Doc(vocab, column("words"), lemmas=column("lemmas"), tags=column("tags"), pos=column("pos"))


def seconds(call: Callable[..., object], *given: object, **options: object) -> float:
    started = time.perf_counter()
    call(*given, **options)
    return time.perf_counter() - started


def baselines(volumes: list[Volume], queries: list[Query]) -> tuple[list[float], sqlite3.Connection, tantivy.Index]:
    """`Matcher`'s seconds for each query, with one chunk in memory at a time; and two indexes of the paragraphs."""
    vocab = spacy.blank("en").vocab
    matchers = [Matcher(vocab) for _ in queries]
    for matcher, query in zip(matchers, queries, strict=True):
        matcher.add("query", [query.for_spacy])
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE texts USING fts5(text)")
    engine = tantivy.Index(tantivy.SchemaBuilder().add_text_field("text", stored=True).build())
    writer = engine.writer()
    taken = [0.0] * len(queries)
    for number, parses in enumerate(parses for volume in volumes for parses in chunks_of(volume)):
        if number % MATCHER_STEP == 0:
            doc = doc_of(parses, vocab)
            taken = [before + MATCHER_STEP * seconds(it, doc) for before, it in zip(taken, matchers, strict=True)]
        database.executemany("INSERT INTO texts VALUES (?)", ([parse.text] for parse in parses))
        for parse in parses:
            writer.add_document(tantivy.Document(text=parse.text))
    writer.commit()
    writer.wait_merging_threads()
    engine.reload()
    return taken, database, engine


def search_tantivy(engine: tantivy.Index, phrase: str) -> None:
    """It counts paragraphs too, and gives each one whole."""
    searcher = engine.searcher()
    for _, address in searcher.search(engine.parse_query(f'"{phrase}"', ["text"]), PAGE).hits:
        searcher.doc(address)


def search_sqlite(database: sqlite3.Connection, phrase: str) -> None:
    """FTS5 counts paragraphs, which is less work than counting hits."""
    quoted = [f'"{phrase}"']
    database.execute("SELECT count(*) FROM texts(?)", quoted).fetchall()
    database.execute(f"SELECT snippet(texts, 0, '[', ']', '', 20) FROM texts(?) LIMIT {PAGE}", quoted).fetchall()


def timed_queries(index: vsd.Index, sample: Volume) -> tuple[list[Query], list[float]]:
    """An index remembers a query's hits. So others warm it, and a query that comes twice keeps its first time."""
    parses = [parse for parses in chunks_of(sample) for parse in parses]
    queries = draw_queries(parses, 0)
    texts = dict.fromkeys(query.text for query in queries)
    for query in draw_queries(parses, 1):
        if query.text not in texts:
            index.find(query.text, top=PAGE)
    taken = {text: seconds(index.find, text, top=PAGE) for text in texts}
    return queries, [taken[query.text] for query in queries]


def queries_beside_baselines(index: vsd.Index) -> None:
    volumes = list(index.counts().corpora[0].text.volumes)
    queries, ours = timed_queries(index, volumes[0])
    matcher, database, engine = baselines(volumes, queries)
    for kinds in (["word"], ["phrase"], ["pattern"], list(KINDS)):
        places = [place for place, query in enumerate(queries) if query.kind in kinds]
        median = statistics.median(ours[place] for place in places)
        baseline = statistics.median(matcher[place] for place in places)
        slowest = max(ours[place] for place in places)
        line = f"{', '.join(kinds)}: median {1000 * median:.1f} ms, slowest {1000 * slowest:.0f} ms"
        line += f"; Matcher {1000 * baseline:.0f} ms, {baseline / median:.0f} times as long"
        if "pattern" not in kinds:
            fts = statistics.median(seconds(search_sqlite, database, queries[place].text) for place in places)
            rust = statistics.median(seconds(search_tantivy, engine, queries[place].text) for place in places)
            line += f"; FTS5 {1000 * fts:.1f} ms; Tantivy {1000 * rust:.1f} ms"
        print(line, flush=True)


def commands(index: vsd.Index) -> None:
    given = {
        "neighbors": ["neighbors", "dinner"],
        "find": ["find", "serendipity"],
        "sketch": ["sketch", "take"],
        "sketch --where": ["sketch", "take", "--where", "half:a"],
    }
    taken = median_seconds({name: [VSD, *words, "--index", str(index.path)] for name, words in given.items()}, 9)
    for name, baseline in (("find", "neighbors"), ("sketch --where", "sketch")):
        print(f"vsd {name}: {taken[name]:.2f} s, {taken[name] / taken[baseline]:.1f} times vsd {baseline}")


def sketches(index: vsd.Index) -> None:
    """Each verb is asked for once, after another has warmed the index."""
    verbs = ("make", "take", "say", "give", "get", "use", "call", "find", "tell")
    medians = []
    for where in (None, "half:a"):
        first = seconds(index.sketch, "show", where=where)
        medians.append(statistics.median(seconds(index.sketch, verb, where=where) for verb in verbs))
        print(f"A sketch where {where}: the first {1000 * first:.0f} ms, then a median of {1000 * medians[-1]:.1f} ms")
    print(f"{medians[1] / medians[0]:.0f} times as long")


if __name__ == "__main__":
    folder = arguments(__doc__, "index").index
    for part in (commands, sketches, queries_beside_baselines):
        part(vsd.Index(folder))
