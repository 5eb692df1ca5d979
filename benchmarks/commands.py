"""Each command on an index: as a whole command, and warm in Python and over HTTP; and training a second time."""

import json
import shutil
import statistics
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

import vsd
from benchmarks.common import VSD, arguments, median_seconds, run
from vsd.web.routes import make_app
from vsd_indexer.store.manifest import CACHE

# Each call takes the next word, so that none finds its answer in the cache. The first warms the process.
VERBS = ("carry", "hold", "serve", "leave")
NOUNS = ("plan", "law", "price", "team")
KINDS = ("adverbs", "verbs", "nouns", "adjectives")
HALF = "text:year"
# Each command, the parameter of its route that takes the word, its words, and its options.
LOOKUPS = [
    ("neighbors", "noun", NOUNS, {}),
    ("arguments", "verb", VERBS, {}),
    ("find", "query", NOUNS, {}),
    ("find", "query", NOUNS, {"by": "file"}),
    ("examples", "verb", VERBS, {}),
    ("sketch", "word", VERBS, {}),
    ("sketch", "word", VERBS, {"where": HALF}),
    ("compare", "word", VERBS, {"where": HALF}),
    ("words", "of", KINDS, {}),
    ("keywords", "of", KINDS, {"where": HALF}),
    ("collocates", "query", NOUNS, {}),
    ("events", "verbs", VERBS, {"sample": 100}),
    ("similar", "noun", NOUNS, {}),
    ("frames", "word", VERBS, {}),
    ("sketch", "word", ("take", "make", "give", "run"), {"senses": True}),
    ("senses", "word", ("keep", "bring", "draw", "call"), {}),
]


def warm_milliseconds(call: Callable[[str], object], words: tuple[str, ...]) -> float:
    call(words[0])
    taken = []
    for word in words[1:]:
        started = time.perf_counter()
        call(word)
        taken.append(1000 * (time.perf_counter() - started))
    return statistics.median(taken)


def lookups(folder: Path) -> None:
    settings = vsd.Settings().updated(cache_megabytes=0)
    index = vsd.Index(folder, settings)
    client = TestClient(make_app(vsd.Index(folder, settings)), base_url="http://localhost/api")

    def in_python(function: Callable, parameter: str, options: dict, word: str) -> object:
        return function(of=word, **options) if parameter == "of" else function(word, **options)

    def over_http(route: str, parameter: str, options: dict, word: str) -> None:
        client.get(route, params={parameter: word, **options}).raise_for_status()

    for name, parameter, words, options in LOOKUPS:
        flags = [part for key, value in options.items() for part in (f"--{key}", str(value)) if part != "True"]
        function = getattr(index, name, None) or partial(getattr(vsd, name), index=index)
        command = (VSD, name, *flags, "--index", folder, "-q", *(["--of"] if parameter == "of" else ["--"]))
        whole = statistics.median(run(*command, word).seconds for word in words[:3])
        python = warm_milliseconds(partial(in_python, function, parameter, options), words)
        http = warm_milliseconds(partial(over_http, name, parameter, options), words)
        print(f"{name} {' '.join(flags)}: {whole:.2f} s; Python {python:,.0f} ms; HTTP {http:,.0f} ms", flush=True)
    others = {
        "tag": ["tag", "She prepared dinner for six."],
        "sketch --senses, again": ["sketch", "take", "--senses"],
        "suggest": ["suggest", "raise"],
    }
    for name, seconds in median_seconds(
        {name: [VSD, *it, "--index", folder] for name, it in others.items()}, 3
    ).items():
        print(f"{name}: {seconds:.2f} s")


def training(folder: Path, scratch: Path) -> None:
    """The senses are made up, since only the time matters."""
    suggested = vsd.suggest("raise", top=30, index=folder)
    rows = [{"text": row.text, "sense": "ab"[number % 2]} for number, row in enumerate(suggested)]
    (scratch / "rows.json").write_text(json.dumps(rows), encoding="utf-8")
    command = VSD, "train", scratch / "rows.json", "--output", scratch / "model.vsd", "--index", folder, "-q"
    first, again = (run(*command).seconds for _ in range(2))
    python = warm_milliseconds(lambda _: vsd.train(rows, index=folder), VERBS)
    print(f"train: {first:.1f} s, then {again:.1f} s; Python {python:,.0f} ms")


if __name__ == "__main__":
    given = arguments(__doc__, "index").index.resolve()
    shutil.rmtree(given / CACHE, ignore_errors=True)
    with TemporaryDirectory() as temporary, chdir(temporary):  # Training's cache is in the working folder.
        lookups(given)
        training(given, Path(temporary))
