import os
import random
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import vsd
from tests.helpers import PREPARE, RAISING, write
from tests.vsd.helpers import UNSEEN
from vsd.features import cache, contexts
from vsd.features.cache import FILE, Cache, cached, index_cache
from vsd.features.encoder import Encoder
from vsd_indexer.parsing import DEFAULT_PARSER, Parser, load_parser

ROWS = [row | {"text": f"Zebediah Quince said so. {row['text']}"} for row in PREPARE[::5]]
GROUPS = "lexical,entities,encoder"
TEXTS = [str(number) for number in range(40)]
VALUES = {text: text.encode() * 100 for text in TEXTS}


def ask(where, computed=None):
    def compute(new):
        (computed if computed is not None else []).extend(new)
        return [VALUES[text] for text in new]

    return cached(where, "test", TEXTS, compute, "")


def stored_values(folder):
    with closing(sqlite3.connect(Path(folder) / FILE)) as database:
        return [value for (value,) in database.execute("SELECT value FROM items")]


@pytest.fixture
def own(tmp_path):
    return Cache(tmp_path / "cache", 1)


def test_the_cache_spares_work_and_is_bounded(own):
    computed = []
    assert ask(own, computed) == ask(own, computed) == VALUES and computed == TEXTS
    cached(own, "large", TEXTS, lambda new: [b"x" * 100_000] * len(new), "")
    assert (own.folder / FILE).stat().st_size < 2**20


def test_training_again_parses_and_encodes_nothing(monkeypatch):
    vsd.train(ROWS, features=GROUPS, output="first.vsd")
    for slow in ("parse", "entity_types"):
        monkeypatch.setattr(Parser, slow, None)
    monkeypatch.setattr(Encoder, "_run", None)
    vsd.train(ROWS, features=GROUPS, output="again.vsd")
    assert Path("first.vsd").read_bytes() == Path("again.vsd").read_bytes()


def test_a_cached_parse_is_whole_and_has_none_of_its_words():
    (parse,) = load_parser(DEFAULT_PARSER).parse(
        ["Zebediah's Geese were in İzmir. Cities sold iPhones to NASA, didn't they?"]
    )
    packed = contexts._pack(parse)
    assert contexts._unpack(parse.text, packed) == parse
    assert not any(word in zlib.decompress(packed).lower() for word in (b"zebediah", b"zmir", b"phone", b"nasa"))


def test_turning_the_cache_off_deletes_it_but_scoring_does_not():
    model = vsd.train(ROWS, features="lexical")
    vsd.evaluate(ROWS, model)
    assert len(stored_values(".vsd_cache")) == len(ROWS)
    vsd.train(ROWS, features="lexical", cache_megabytes=0)
    assert not list(Path().iterdir())


def test_a_program_that_only_tags_leaves_nothing_behind():
    classifier = vsd.SenseClassifier(features="encoder").fit(
        [row["text"] for row in ROWS], [row["sense"] for row in ROWS]
    )
    shutil.rmtree(".vsd_cache")
    classifier.predict(["She [[prepared]] the stew."])
    classifier.model_.tag(UNSEEN)
    vsd.tag(UNSEEN)
    assert not list(Path().iterdir())


def test_what_comes_from_an_index_stays_in_it_until_text_is_removed(raising):
    raising.add(write("extra.txt", "Zebediah raised the flag."))
    rows = [{"text": f"We [[raised]] {noun}.", "sense": noun} for noun in ("cash", "pigs")]
    vsd.train(rows, features="ddn,encoder", unlabelled=True, index=raising, corpus="default")
    assert len(stored_values(".vsd_cache")) == 2 * len(rows)
    assert len(stored_values(raising.path / "cache")) > len(RAISING) / 2
    raising.remove("default", file="extra.txt")
    assert not (raising.path / "cache").exists()


@pytest.mark.parametrize("moment", ["before the cache is chosen", "before it is written", "while it is open"])
def test_a_reader_that_writes_after_a_removal_leaves_nothing(raising, monkeypatch, moment):
    raising.add(write("extra.txt", "Zebediah raised the flag."))
    corpora = raising.reader.counts().corpora

    def remove_at(now):
        if now == moment:
            raising.remove("default", file="extra.txt")

    remove_at("before the cache is chosen")
    late = index_cache(corpora, 1)
    remove_at("before it is written")
    create = Cache._create
    monkeypatch.setattr(Cache, "_create", lambda self: (remove_at("while it is open"), create(self)))
    assert ask(late) == VALUES
    assert not (raising.path / "cache").exists()


def test_damage_gives_no_wrong_value_and_heals(own):
    ask(own)
    sound = (own.folder / FILE).read_bytes()
    places = [place for place, byte in enumerate(sound) if byte]
    chooser = random.Random(0)
    for _ in range(300):
        damaged = bytearray(sound[: chooser.choice([len(sound)] * 9 + [chooser.randrange(len(sound))])])
        for place in chooser.sample(places, 3) + chooser.sample(places[:500], 1):
            if place < len(damaged):
                damaged[place] ^= 1 << chooser.randrange(8)
        (own.folder / FILE).write_bytes(damaged)
        assert ask(own) == VALUES
    write(own.folder / FILE, "This is no database. " * 100)
    computed = []
    assert ask(own, computed) == ask(own, computed) == VALUES and computed == TEXTS


ENDLESS = (
    "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x AS key, x AS checksum, x AS value FROM n"
)


@pytest.mark.parametrize(
    "script",
    [
        f"DROP TABLE items; CREATE VIEW items AS {ENDLESS}",
        f"CREATE TRIGGER t AFTER INSERT ON uses BEGIN SELECT COUNT(*) FROM ({ENDLESS}); END",
    ],
)
def test_a_strangers_views_and_triggers_are_not_run(own, script):
    ask(own)
    with closing(sqlite3.connect(own.folder / FILE)) as database:
        database.executescript(script)
    assert ask(own) == VALUES


@pytest.mark.skipif(os.name == "nt", reason="Links need a privilege there.")
@pytest.mark.parametrize("link", ["cache", f"cache/{FILE}"])
def test_a_link_is_not_followed(own, link):
    write(f"elsewhere/{FILE}", "mine")
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(Path(link.replace("cache", "elsewhere")).absolute())
    assert ask(own) == VALUES
    assert [path.read_text() for path in Path("elsewhere").iterdir()] == ["mine"]


def test_a_place_that_cannot_be_written_goes_without(own):
    write("cache", "A file is in the folder's place.")
    assert ask(own) == VALUES


@pytest.mark.parametrize(
    "work",
    [lambda: vsd.cross_validate(PREPARE, features="lexical"), vsd.load, lambda: vsd.tag("We ate.")],
    ids=["training", "loading", "tagging"],
)
def test_the_caches_of_earlier_releases_are_deleted(monkeypatch, tmp_path, work):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "shared")
    for name in ("training-1.sqlite", "training-1.sqlite-journal", "training-2.sqlite", "other"):
        write(tmp_path / "shared" / name, "She prepared dinner.")
    work()
    assert [path.name for path in (tmp_path / "shared").iterdir()] == ["other"]
