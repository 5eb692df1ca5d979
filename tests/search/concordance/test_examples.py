import pytest


@pytest.mark.parametrize("corpus", ["once", "all"])
@pytest.mark.parametrize("words", [{"verb": "say"}, {"noun": "company"}, {"verb": "say", "noun": "company"}])
def test_every_occurrence_is_reached(news, corpus, words):
    found = news.examples(**words, top=0, corpus=corpus)
    assert len(found.sentences) == found.total > 10
    assert all(it.text[slice(*it.verb_span)].lower().startswith("sa") for it in found.sentences if "verb" in words)
    assert all(it.text[slice(*it.noun_span)].lower().startswith("co") for it in found.sentences if "noun" in words)


def test_whole_ordinary_sentences_from_different_documents_come_first(index):
    good = [f"The {who} peeled the onions before the guests came." for who in ("cook", "boy", "girl")]
    poor = ["Cook peels onions", "On 3/4 (Monday) Bo Li, 44, of Acme (NY) peeled 30 onions; see AP/UPI."]
    index.add_texts(["\n\n".join([*poor, good[0], good[1]]), good[2]])
    assert [it.text for it in index.examples("peel", "onion", top=3).sentences] == [good[0], good[2], good[1]]


def test_one_word_is_a_verb_unless_it_is_only_a_noun(cli, speeches):
    for word, key, lemma in (("cut", "verb", "cut"), ("taxes", "noun", "tax")):
        assert {row[key] for row in cli("examples", word, "--json", "--index", speeches.path).json} == {lemma}


def test_a_use_with_two_arguments_is_shown_once(speeches):
    assert len(speeches.examples("raise", top=100).sentences) == 4
