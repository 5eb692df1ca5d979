"""Nouns, adjectives and adverbs, from a text to their tags."""

import pytest
import spacy

import vsd
from tests.helpers import write
from vsd.datasets import load_dataset
from vsd_indexer.resources.downloads import pipeline_folder

MONEY = [f"The {who} paid [[interest]] on the {what}." for who in ("bank", "firm") for what in ("loan", "debt", "bond")]
CURIOSITY = [f"The {who} showed great [[interest]] in {what}." for who in ("boy", "girl") for what in ("art", "birds")]
ROWS = [{"text": text, "sense": "money"} for text in MONEY] + [{"text": it, "sense": "curiosity"} for it in CURIOSITY]
NEW = "They charged interest on my mortgage. Her interest in music grew. It may interest you."


def words(text, **options):
    tags = vsd.tag(text, **options)
    assert all(tag.text == text[tag.start : tag.end] for tag in tags)
    return [f"{tag.lemma}/{tag.pos}" for tag in tags]


def test_only_verbs_are_tagged_unless_others_are_asked_for(cli):
    text = "The old bank quickly raised its fees."
    assert words(text) == ["raise/verb"]
    assert words(text, pos="noun") == ["bank/noun", "fee/noun"]
    assert words(text, pos="all") == ["old/adjective", "bank/noun", "quickly/adverb", "raise/verb", "fee/noun"]
    (tag,) = cli("tag", "They sat on the bank of the river.", "--pos", "noun", "--word", "banks", "--json").json
    assert (tag["pos"], tag["synset"], tag["supersense"], tag["arguments"]) == ("noun", "bank.n.01", "noun.object", [])
    assert "--pos" in cli("tag", "A fine day.").err
    assert "PropBank has no nouns" in cli("tag", text, "--pos", "noun", "--inventory", "propbank", status=2).err
    assert words(text, pos="all", inventory="propbank") == ["raise/verb"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Interest rates are high.", "interest rate/noun, be/verb, high/adjective"),
        ("We heard two points of view.", "hear/verb, point of view/noun"),
        ("Her son-in-law has a long-term plan.", "son-in-law/noun, have/verb, long-term/adjective, plan/noun"),
        ("A well-known poet came, of course.", "well-known/adjective, poet/noun, come/verb, of course/adverb"),
        ("They crossed the street.", "cross/verb, street/noun"),
        ("Bill Gates met Apple in New York.", "meet/verb"),
        ("The Democratic Party gave the money back.", "give back/verb, money/noun"),
        ("The Committee met.", "committee/noun, meet/verb"),
        ("An anti-war film is state-of-the-art.", "anti-war/adjective, film/noun, be/verb, state-of-the-art/adjective"),
        ("The richest man saw the media.", "rich/adjective, man/noun, see/verb, media/noun"),
    ],
)
def test_a_compound_is_one_word_and_a_name_is_none(text, expected):
    assert ", ".join(words(text, pos="all")) == expected


def test_a_named_word_is_a_verb_if_it_can_be_and_takes_in_its_compounds():
    text = "They fired him after the fire. The interest rate is a problem."
    assert words(text, word="fire") == ["fire/verb"]
    assert words(text, word="fire", pos="all") == ["fire/verb", "fire/noun"]
    assert words("The [[bank]] closed.", word="bank") == ["bank/noun"]
    assert words("A happier man came.", word="happier", pos="adjective") == ["happy/adjective"]
    assert words(text, word="problem") == ["problem/noun"]
    assert words(text, word="interest", pos="noun") == words(text, word="rate", pos="noun") == ["interest rate/noun"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[fire]] employee", "fire/verb"),
        ("[[book]] flight", "book/verb"),
        ("The [[fire]] spread and killed two.", "fire/noun"),
        ("She  read the [[books]], and [[gave up]].", "book/noun, give up/verb"),
        ("The [[interest rates]] rose.\n\nThey fell.", "interest rate/noun"),
        ("It was [[ hard ]] work.", "hard/adjective"),
        ("We have [[zorbled]] it.", "zorble/verb"),
        ("She left [[Paris|the city]] for [[Rome]].", "leave/verb"),
        ("The [[bank's]] clerk has [[resigned.]]", "bank/noun, resign/verb"),
        ("The [[bank]]s closed.", "close/verb"),
        ("She printed a[[1]].", "print/verb"),
    ],
)
def test_only_marked_words_are_tagged_whatever_they_are(text, expected):
    assert ", ".join(words(text)) == expected


def test_a_marked_word_has_the_part_of_speech_that_is_asked_for():
    (tag,) = vsd.tag("The [[fire]] spread.", pos="verb")
    assert (tag.pos, tag.start, tag.sentence) == ("verb", 6, "The [[fire]] spread.") and "%2" in tag.sense


def test_a_nouns_uses_in_one_text_lend_each_other_weight_and_those_in_another_do_not():
    vague, clear = "The plant was large.", "The plant employs 900 workers. They shut the steel plant."

    def confidence(tags):
        return next(it.confidence for it in (tags[0], *tags[0].alternatives) if it.synset == "plant.n.01")

    asked = {"word": "plant", "pos": "noun", "alternatives": 9}
    alone, _, together = vsd.load().pipe([vague, clear, f"{vague} {clear}"], **asked)
    assert alone == vsd.tag(vague, **asked) and confidence(together) > confidence(alone) + 0.01


def test_the_spacy_component_tags_a_compound_at_its_last_token():
    nlp = spacy.load(pipeline_folder("en_core_web_sm"))
    nlp.add_pipe("vsd", config={"pos": "all"})
    tagged = [(it.text, it._.sense_lemma, it._.sense_pos) for it in nlp("The interest rate fell.") if it._.sense]
    assert tagged == [("rate", "interest rate", "noun"), ("fell", "fall", "verb")]


@pytest.mark.parametrize("extra", [{}, {"lemma": "interest"}, {"lemma": "interest.n"}, {"pos": "NOUN"}])
def test_a_model_of_a_noun_tags_it_unasked(extra):
    vsd.train([row | extra for row in ROWS], features="lexical,syntactic,encoder", output="model.vsd")
    model = vsd.load("model.vsd")
    assert (model.words("noun"), model.verbs) == (["interest"], [])
    assert [(tag.pos, tag.sense) for tag in model.tag(NEW)] == [("noun", "money"), ("noun", "curiosity")]


def test_a_model_keeps_a_words_noun_and_verb_apart_and_falls_back_for_the_rest():
    verbs = [{"text": "It [[interests]] me.", "sense": "money", "pos": "verb"}]
    rows = [row | {"pos": "noun"} for row in ROWS] + verbs
    vsd.train(rows, features="lexical", output="model.vsd")
    tags = vsd.load("model.vsd", fallback=True).tag("The bank paid interest on the loan, which interests me.")
    assert [(tag.lemma, tag.pos, tag.method) for tag in tags] == [
        ("pay", "verb", "gloss"),
        ("interest", "noun", "svm"),
        ("interest", "verb", "only-sense"),
    ]
    scored = vsd.evaluate(rows, "model.vsd", pos="all")
    assert [(each.verb, each.instances) for each in scored.verbs] == [("interest", 1), ("interest.n", 10)]
    assert vsd.evaluate(rows, "model.vsd").instances == 1
    assert vsd.cross_validate(ROWS, folds=2, features="lexical").instances == 10


def test_a_model_of_a_noun_uses_the_neighbours_of_its_verbs_and_modifiers(index):
    index.add_texts(
        [f"They {verb} the {noun}." for verb in ("paid", "owed") for noun in ("tax", "rent", "fee")]
        + [f"They {verb} the {noun}." for verb in ("showed", "felt") for noun in ("anger", "joy", "pity")]
        + [f"It was {word} {noun}." for word in ("great", "intense") for noun in ("anger", "joy")]
    )
    model = vsd.train(ROWS, features="ddn", ddn_form="paper", index=index, corpus="default")
    tags = model.tag("We owed interest. We felt interest. It was intense interest.", explain=True)
    assert [tag.sense for tag in tags] == ["money", "curiosity", "curiosity"]
    assert "owe has the neighbour" in tags[0].evidence[0].feature
    assert "intense has the neighbour" in tags[2].evidence[0].feature


@pytest.mark.parametrize(
    "table",
    [
        "lemma,pos,sense,gloss\nbank,noun,money,institution that keeps money\nbank,n,river,land beside a river",
        "lemma,sense,gloss\nbank,money,a firm that keeps money\nbank,river,the land beside a river",
        "lemma,sense,examples\nbank,money,The bank gave me a loan.\nbank,river,We fished from the muddy banks.",
        "lemma,sense,wordnet\nbank,money,depository_financial_institution.n.01\nbank,river,bank.n.01",
    ],
)
def test_a_dictionary_of_nouns(table):
    text = "The bank raised its fees. Reeds grew on the bank of the stream. We bank on you."
    assert [tag.sense for tag in vsd.tag(text, inventory=write("senses.csv", table))] == ["money", "river"]


def test_a_dictionary_may_have_one_label_in_two_parts_of_speech():
    rows = [
        {"lemma": "light", "pos": "adjective", "sense": "1", "gloss": "of little weight"},
        {"lemma": "light", "pos": "adjective", "sense": "2", "gloss": "pale in colour"},
        {"lemma": "light", "pos": "noun", "sense": "1", "gloss": "a lamp"},
    ]
    tags = vsd.tag("The bag was very light to carry. She turned off the light.", inventory=rows, word="light")
    assert [(tag.pos, tag.gloss) for tag in tags] == [("adjective", "of little weight"), ("noun", "a lamp")]


def test_a_users_own_noun_may_be_a_plural_and_no_fallback_hides_it():
    rows = [{"lemma": lemma, "pos": "noun", "sense": "a", "gloss": "some"} for lemma in ("arms", "interest")]
    for fallback in (False, True):
        tags = vsd.load(inventory=rows, fallback=fallback).tag("They sold arms as interest rates rose.")
        assert [tag.text for tag in tags if tag.pos == "noun"] == ["arms", "interest"]


@pytest.mark.parametrize(
    ("texts", "word"),
    [
        (["The [[building]] fell.", "A tall [[building]] stood there.", "Two [[buildings]] fell."], "building.n"),
        (["We heard her [[point of view]].", "We heard two [[points of view]]."], "point of view.n"),
        (["It is a [[long-term]] plan."], "long-term.a"),
        (["[[fire]] employee", "They [[fired]] him.", "[[fire]] gun"], "fire"),
    ],
)
def test_rows_with_no_lemma_and_no_pos_stay_together(texts, word):
    instances = load_dataset([{"text": text, "sense": "a"} for text in texts], None, "builtin:en", "all").instances
    assert {instance.word for instance in instances} == {word}


def test_a_part_of_speech_is_given_once_for_a_word_and_is_never_guessed_from_a_slip():
    rows = [
        {"lemma": "bank", "pos": pos, "sense": gloss, "gloss": gloss} for pos, gloss in (("n", "slope"), ("", "lender"))
    ]
    assert [sense.sense for sense in vsd.senses("bank", inventory=rows, pos="noun")] == ["slope", "lender"]
    with pytest.raises(vsd.VsdError, match="row 1 has the pos 'nuon'"):
        vsd.load(inventory=[rows[0] | {"pos": "nuon"}])


def test_a_words_senses_are_listed_in_any_part_of_speech():
    assert vsd.senses("ice creams")[0].synset == "ice_cream.n.01"
    assert {it.pos for it in vsd.senses("free")} == {"adjective"}
    assert {it.pos for it in vsd.senses("hard", pos="adverb")} == {"adverb"}
