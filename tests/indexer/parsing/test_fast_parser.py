import random

import pytest

from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.parsing.fast import lexicon
from vsd_indexer.resources.downloads import nltk_corpus
from vsd_indexer.text.cleaning import paragraphs

ODD = [
    "I ain't gonna go, let's c'mon y'all. There is a dog.",
    "A hearing is scheduled on the issue today, which surprised everybody who had come.",
    "See https://example.org/a?b=1 :) or e-mail me@example.org 😀 (now)!!!",
    "x",
    "Über 3,5 % der Käufer 購入した.",
]


@pytest.fixture(scope="module")
def news():
    reuters = nltk_corpus("reuters")
    return [each for file in reuters.fileids()[::60] for each in paragraphs(reuters.raw(file))] + ODD


def test_every_column_equals_spacys(news):
    parser = load_parser(DEFAULT_PARSER)
    assert parser.is_fast
    fast, plain = parser.parse(news), parser.parse(news, fast=False)
    assert sum(len(parse.words) for parse in plain) > 15_000
    # The two round differently, so on some processor a near tie may go the other way.
    assert sum(a != b for a, b in zip(fast, plain, strict=True)) <= 1
    assert fast[-len(ODD) :] == plain[-len(ODD) :]


def test_a_parse_does_not_depend_on_its_batch_or_on_the_caches(news, monkeypatch):
    parser = load_parser(DEFAULT_PARSER)
    together = dict(zip(news, parser.parse(news), strict=True))
    shuffled = random.Random(0).sample(news, 60)
    monkeypatch.setattr(lexicon, "MOST_TYPES", 300)
    assert [parser.parse([text])[0] for text in shuffled] == [together[text] for text in shuffled]
