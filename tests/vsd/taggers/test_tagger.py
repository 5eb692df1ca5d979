import pytest

import vsd


def test_a_string_and_a_list_are_never_confused():
    tagger = vsd.load()
    with pytest.raises(TypeError, match="use pipe"):
        tagger.tag(["They ran."])
    with pytest.raises(TypeError, match="use tag"):
        tagger.pipe("They ran.")
    assert list(tagger.pipe(["They ran.", ""])) == [tagger.tag("They ran."), []]


@pytest.mark.parametrize(
    ("word", "method", "expected"),
    [
        ("Built", None, ["built", "build"]),
        ("building", None, ["built", "build"]),
        ("building", "first-sense", ["building"]),
        ("found", None, ["founded"]),
    ],
)
def test_word_may_be_inflected(word, method, expected):
    text = "They built a building, and we build roads. She founded a club. He finds coins."
    assert [tag.text for tag in vsd.load(method=method).tag(text, word=word)] == expected
