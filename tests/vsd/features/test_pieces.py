import json

import pytest

from tests.helpers import write
from vsd.features.pieces import WINDOW, Pieces, open_tokenizer
from vsd_indexer.resources.downloads import encoder_files
from vsd_indexer.resources.table import ENCODER

SENTENCEPIECES = "<s> </s> <unk> ▁ ▁She ▁did n ' t ▁re - run ▁( ( ), , ) ▁cook ed ed. . ▁it ▁, ▁.".split()


@pytest.fixture
def sentencepiece():
    """A tokenizer like those of multilingual encoders, which mark a piece that follows a space."""
    ends = {name: {"id": name, "ids": [number], "tokens": [name]} for number, name in enumerate(SENTENCEPIECES[:2])}
    single = [
        {"SpecialToken": {"id": "<s>", "type_id": 0}},
        {"Sequence": {"id": "A", "type_id": 0}},
        {"SpecialToken": {"id": "</s>", "type_id": 0}},
    ]
    pair = [*single, {"Sequence": {"id": "B", "type_id": 0}}]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "post_processor": {"type": "TemplateProcessing", "single": single, "pair": pair, "special_tokens": ends},
        "model": {"type": "Unigram", "unk_id": 2, "vocab": [[piece, -1.0] for piece in SENTENCEPIECES]},
    }
    return write("tokenizer.json", json.dumps(tokenizer))


@pytest.fixture
def wordpiece():
    return encoder_files(ENCODER)[1]


def pieces_of(file, text, word):
    """The target's pieces, after checking that the sentence's are the tokenizer's own."""
    vocabulary = json.loads(file.read_bytes())["model"]["vocab"]
    names = SENTENCEPIECES if isinstance(vocabulary, list) else sorted(vocabulary, key=vocabulary.get)
    start = text.index(word)
    (window,) = Pieces(file.read_bytes()).windows(text, [(start, start + len(word))])
    assert window.ids == open_tokenizer(file.read_bytes())(text).ids
    return [names[piece] for piece in window.ids[window.targets[0]]]


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("She cooked, it.", "cooked", ["▁cook", "ed"]),
        ("She didn't re-run it.", "run", ["run"]),
        ("She didn't re-run it.", "did", ["▁did", "n"]),
        ("She (run), it.", "run", ["run"]),
        ("She cooked.", "cooked", ["▁cook", "ed."]),
        ("She cooked.", "She", ["▁She"]),
    ],
)
def test_sentencepiece(sentencepiece, text, word, expected):
    assert pieces_of(sentencepiece, text, word) == expected


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("They furled it, ©2020.", "furled", ["fur", "##led"]),
        ("She didn't go.", "did", ["didn"]),
        ("She's here.", "'s", ["'", "s"]),
        ("They typed [SEP] and left.", "SEP", ["sep"]),
    ],
)
def test_wordpiece(wordpiece, text, word, expected):
    assert pieces_of(wordpiece, text, word) == expected


def test_a_long_sentence_has_a_window_around_each_target_that_stays_inside_it(wordpiece):
    spans = [(3 * word, 3 * word + 2) for word in (0, 10, 150, 299)]
    windows = Pieces(wordpiece.read_bytes()).windows("go " * 300, spans)
    assert [len(window.ids) for window in windows] == [WINDOW + 2] * 3
    assert [window.targets for window in windows] == [
        {0: slice(1, 2), 1: slice(11, 12)},
        {2: slice(63, 64)},
        {3: slice(WINDOW, WINDOW + 1)},
    ]
