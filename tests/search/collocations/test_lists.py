"""Lists, n-grams and collocates against plain counting, on generated text."""

import random
import re
from collections import Counter
from math import log2

import pytest

import vsd
from vsd_indexer.jobs import chunks
from vsd_indexer.store import chunkstore
from vsd_search.collocations import items

WORDS = "the The tax Tax cut farm of and we rose café , ; good 1990".split()
SIGNS = {",", ";", "."}


def generated(chance):
    """Documents of paragraphs of one sentence. Some are long enough for several volumes, and some paragraphs repeat."""
    paragraphs = [
        ["We", *chance.choices(WORDS, range(len(WORDS), 0, -1), k=chance.randint(9, 16)), "."] for _ in range(400)
    ]
    return [chance.choices(paragraphs, k=chance.choice([1, 2, 5, 150])) for _ in range(14)]


@pytest.fixture(scope="module", params=[False, True])
def text(request, tmp_path_factory):
    """An index, and each of its documents' counted sentences as the parser cut them."""
    index = vsd.Index(tmp_path_factory.mktemp("lists") / "index")
    documents = generated(random.Random(0))
    rows = [{"id": at, "odd": at % 2, "text": "\n\n".join(map(" ".join, own))} for at, own in enumerate(documents)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_CHARACTERS", 2_000)
        patch.setattr(chunkstore, "VOLUME_WORDS", 1_000)
        index.add_texts(rows, keep_repeats=request.param)
    return index


def sentences(index, where):
    found = {}
    for line in index.lines("<s> []+ </s>", where=where):
        found.setdefault(line.document, []).append(re.findall(r"\w+|\S", line.match.lower()))
    return found


def runs(sentence, n):
    return [" ".join(run) for run in zip(*(sentence[at:] for at in range(n)), strict=False) if SIGNS.isdisjoint(run)]


@pytest.mark.parametrize("where", [None, "odd:1"])
@pytest.mark.parametrize("n", [1, 2, 4])
def test_a_list_equals_plain_counting(text, n, where, monkeypatch):
    monkeypatch.setattr(items, "RUNS_AT_ONCE", 2_000)
    counted = {id: Counter(it for each in own for it in runs(each, n)) for id, own in sentences(text, where).items()}
    expected = sum(counted.values(), Counter())
    rows = text.words(n=n, top=0, where=where)
    assert [(it.key, it.frequency) for it in rows] == sorted(expected.items(), key=lambda it: (-it[1], it[0]))
    assert [it.documents for it in rows] == [sum(it.key in own for own in counted.values()) for it in rows]
    assert text.words(n=n, top=3, where=where) == rows[:3]


def test_dispersion_is_griess_dp(index):
    index.add_texts(["Tax tax farm farm", "Farm farm rose rose", "Rose " * 8])
    # The documents have 1/4, 1/4 and 1/2 of the words, and "farm" 1/2, 1/2 and none of its own.
    assert [(it.key, it.dispersion) for it in index.words()] == [
        ("rose", pytest.approx(0.3)),
        ("farm", 0.5),
        ("tax", 0.75),
    ]
    assert index.words()[0].per_million == 625_000


def test_a_part_of_speech_is_counted_by_its_lemmas(index):
    index.add_texts(["The Americans quickly gave up two bigger farms. A big farm is good, and he gives up."])
    listed = {
        of: {it.key: it.frequency for it in index.words(of=of)} for of in ("verbs", "nouns", "adjectives", "adverbs")
    }
    assert listed == {
        "verbs": {"give up": 2},
        "nouns": {"farm": 2, "american": 1},
        "adjectives": {"big": 2, "good": 1},
        "adverbs": {"quickly": 1},
    }
    assert index.words(of="lemmas", n=2)[0].key == "big farm"


@pytest.mark.parametrize(("query", "left", "right"), [("tax", 5, 5), ("of the", 2, 0), ("we", 0, 3), ("good", 50, 1)])
def test_collocates_equal_plain_counting(text, query, left, right):
    node = query.split()
    every = [sentence for own in sentences(text, None).values() for sentence in own]
    expected = Counter()
    hits = 0
    for sentence in every:
        for start in (at for at in range(len(sentence)) if sentence[at : at + len(node)] == node):
            sides = sentence[:start][::-1], sentence[start + len(node) :]
            before, after = ([word for word in side if word not in SIGNS] for side in sides)
            expected.update(before[:left] + after[:right])
            hits += 1
    totals = Counter(word for sentence in every for word in sentence)
    rows = text.collocates(
        f"[word='{node[0]}'%c]" + "".join(f" '{it}'%c" for it in node[1:]), left=left, right=right, top=0
    )
    assert {it.word: (it.frequency, it.total) for it in rows} == {it: (expected[it], totals[it]) for it in expected}
    assert all(it.score == pytest.approx(14 + log2(2 * it.frequency / (hits + it.total))) for it in rows)
    for it in text.collocates(query, left=left, right=right, rank="mi")[:1] * (len(node) == 1):
        assert it.score == pytest.approx(log2(it.frequency * text.counts().words / (expected.total() * it.total)))


def test_keywords_take_the_same_items(text):
    ours, theirs = ({it.key: it for it in text.words(n=2, top=0, where=f"odd:{odd}")} for odd in (1, 0))
    rows = text.keywords(where="odd:1", of="words", n=2, top=0)
    assert len(rows) > 20 and [it.p for it in rows] == sorted(it.p for it in rows)
    for row in rows:
        other = theirs.get(row.key)
        assert (row.frequency, row.documents) == (ours[row.key].frequency, ours[row.key].documents)
        assert (row.against, row.against_documents) == ((other.frequency, other.documents) if other else (0, 0))
    assert text.keywords(where="odd:1", of="words", n=2, top=4) == rows[:4]
