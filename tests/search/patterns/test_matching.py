import re
from collections import Counter
from functools import cache
from itertools import combinations

import pytest
import spacy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from spacy.matcher import Matcher
from spacy.tokens import Doc

import vsd
from tests.helpers import conllu, write
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.text.paragraphs import paragraphs
from vsd_search.patterns import matching
from vsd_search.patterns import tokens as token_tests


@pytest.fixture(scope="module")
def paragraph_docs(news_rows):
    """Each paragraph of the news as a `Doc`, parsed afresh, with the sentence and the text of each token."""
    vocab = spacy.blank("en").vocab
    texts = [text for row in news_rows for text in paragraphs(row["text"])]
    docs = dict.fromkeys(texts)
    for text, parse in zip(list(docs), load_parser(DEFAULT_PARSER).parse(list(docs)), strict=True):
        spaces = [parse.text[parse.end(token) :][:1] == " " for token in range(len(parse.words))]
        columns = {"lemmas": parse.lemmas, "tags": parse.tags, "pos": parse.pos, "deps": parse.labels}
        doc = Doc(vocab, parse.words, spaces, heads=parse.heads, **columns)
        sentence_of = [sentence for sentence in parse.sentences() for _ in sentence]
        docs[text] = doc, sentence_of, [token.text_with_ws for token in doc]
    return [docs[text] for text in texts]


FRAMES = ["%s", "%s;", "%s within s", "%s within p", "<s> %s", "%s </s>", "<s> %s </s> within p"]
# The same test in CQL and for spaCy.
TESTS = [
    *((f'word="{word}"', {"ORTH": word}) for word in ("the", "The", "of", "said", ",", "zzz")),
    ('word="THE"%c', {"LOWER": "the"}),
    ('word="in|to|for"', {"ORTH": {"IN": ["in", "to", "for"]}}),
    ('word="co.*"', {"ORTH": {"REGEX": "^co.*$"}}),
    ('word="s?a.d"%c', {"ORTH": {"REGEX": "(?i)^s?a.d$"}}),
    ('word!="[a-z]+"', {"ORTH": {"REGEX": "^(?![a-z]+$)"}}),
    (r'word="\."', {"ORTH": "."}),
    *((f'lemma="{lemma}"', {"LEMMA": lemma}) for lemma in ("be", "say", "share")),
    *((f'pos="{pos}"', {"POS": pos}) for pos in ("NOUN", "VERB", "ADJ", "ADP")),
    ('pos!="PUNCT"', {"POS": {"NOT_IN": ["PUNCT"]}}),
    ('(pos="NOUN" | pos="PROPN")', {"POS": {"IN": ["NOUN", "PROPN"]}}),
    ('(lemma="share" | lemma="report")', {"LEMMA": {"IN": ["share", "report"]}}),
    ('tag="NN.*"', {"TAG": {"REGEX": "^NN.*$"}}),
    ('!(tag="DT")', {"TAG": {"NOT_IN": ["DT"]}}),
    *((f'dep="{label}"', {"DEP": label}) for label in ("dobj", "prep", "ROOT")),
]
TOKENS = st.tuples(
    st.lists(st.sampled_from(TESTS), max_size=2, unique_by=lambda test: min(test[1]).replace("LOWER", "ORTH")),
    st.sampled_from(["", "", "", "?", "+", "*", "{2}", "{0,2}", "{1,3}"]),
)


def outermost(spans):
    inside = {
        (first, last)
        for start, end in spans
        for first, last in combinations(range(start, end + 1), 2)
        if (first, last) != (start, end)
    }
    return sorted(spans - inside)


@settings(max_examples=80)
@given(st.lists(TOKENS, min_size=1, max_size=4), st.booleans(), st.sampled_from(FRAMES))
def test_hits_equal_those_of_spacys_matcher(news, paragraph_docs, tokens, nested, frame):
    assume(any(repeat not in ("?", "*", "{0,2}") for _, repeat in tokens))
    assume(sum(repeat in ("+", "*") and all("!" in cql for cql, _ in tests) for tests, repeat in tokens) == 0)
    query = frame % " ".join(f"[{' & '.join(cql for cql, _ in tests)}]{repeat}" for tests, repeat in tokens)
    pattern = [
        {key: value for _, test in tests for key, value in test.items()} | ({"OP": repeat} if repeat else {})
        for tests, repeat in tokens
    ]
    matcher = Matcher(paragraph_docs[0][0].vocab)
    matcher.add("pattern", [pattern])
    matches = cache(matcher)  # A third of the paragraphs come twice.
    expected = []
    for doc, sentence_of, texts in paragraph_docs:
        spans = {
            (start, end)
            for _, start, end in matches(doc)
            if ("within p" in frame or end <= sentence_of[start].stop)
            and ("<s>" not in frame or start == sentence_of[start].start)
            and ("</s>" not in frame or end == sentence_of[end - 1].stop)
        }
        for start, end in sorted(spans) if nested else outermost(spans):
            expected.append(("".join(texts[sentence_of[start].start : start]), "".join(texts[start:end]).rstrip()))
    found = news.find(query, corpus="all", top=300, nested=nested)
    assert found.total == len(expected)
    assert [(hit.left, hit.match) for hit in found.hits] == expected[:300]
    shares = news.find(query, corpus="all", by="word", nested=nested)
    assert {it.value: it.frequency for it in shares} == Counter(match for _, match in expected)


@settings(max_examples=40)
@given(st.data())
def test_any_words_of_a_paragraph_are_found_as_a_phrase_and_as_values(news, paragraph_docs, data):
    words = data.draw(st.sampled_from(paragraph_docs))[0].text.split()
    start = data.draw(st.integers(0, len(words) - 1))
    chosen = words[start : start + data.draw(st.integers(1, 12))]
    phrase = " ".join(chosen)
    assume(not re.search(r"""[][*?\\]|^[("']""", phrase))
    found = news.find(phrase, corpus="all", top=0).hits
    assert {hit.match.lower() for hit in found} == {phrase.lower()} and phrase in {hit.match for hit in found}
    values = " ".join("'{}'%cl".format(word.replace("'", "''")) for word in chosen)
    assert news.find(f"{values} within p", corpus="all", top=0).hits == found


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("in spite of", ["in spite of", "In spite of"]),
        ("  IN   SPITE ", ["in spite", "In spite"]),
        ("cut wa*", ["cut waste"]),
        ("ra?n", ["rain"]),
        ("raised * again", ["raised taxes again"]),
        ("wasn’t well-known", ["wasn't well-known"]),
        ("well-*", ["well-known"]),
        ("waste, and", ["waste, and"]),
        (r"taxes\?", ["taxes?"]),
        ("taxes. We", ["taxes. We"]),
        ("spit", []),
        ("*n't", ["wasn't"]),
        ("wasn*", ["wasn't"]),
        ("wasn?t", ["wasn't"]),
        ("well\u2011known.", ["well-known."]),
        ('"cut jobs"', ["cut jobs"]),
        ('"cut" [pos="NOUN"] "too"', ["cut jobs too"]),
        ('"cut" "jobs"', ["cut jobs"]),
        ('[lemma="cut"] ("jobs" | "taxes" "in")', ["cut taxes in", "cut jobs"]),
        ('[word="in"%c] ([]?)* [word="of"]', ["in spite of", "In spite of"]),
        ('[verb="raise" & pattern="transitive"] "cattle"', ["raised cattle"]),
        ("[word=“rain”]", ["rain"]),
        ("too. In", []),
        ("us. They", []),
        ('"wa.*es"', ["wages"]),
        ("'rain|jobs';", ["jobs", "rain"]),
        ('"In"', ["In"]),
        ("'In spite of'", ["in spite of", "In spite of"]),
        ('"in spite of" within s', ["in spite of"]),
        ('"the"? "rain"', ["the rain"]),
        ('<s> "we"%c []', ["We raised", "We cut"]),
        ('"taxes" [] </s>', ["taxes.", "taxes?"]),
        ('"taxes" [] </s> <s> []', ["taxes. We"]),
        ('"taxes" [] "We"', []),
        ('"taxes" [] "We" within p', ["taxes. We"]),
        ('"taxes" [word=="."]', ["taxes."]),
        ('"taxes" [word!=="." & pos="PUNCT"]', ["taxes?"]),
        ('"?"%l', ["?"]),
        ("[word='wasn''t'] [word='WELL-KNOWN'%c]", ["wasn't well-known"]),
        (r"'wasn\'t'", ["wasn't"]),
        ("[word='wasn't']", ["wasn't"]),
        ('[tag="UH"]', []),
        ('[subject="We" & object="wage"]', ["raised"]),
    ],
)
def test_phrases_and_patterns(speeches, query, matches):
    assert [hit.match for hit in speeches.find(query).hits] == matches


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ('[lema="run"]', "no attribute 'lema', at character 2: `[»lema=\"run\"]`"),
        ('the [pos="ADJ"]', '`»the [pos="ADJ"]`'),
        ('[pos="NN.*"]', "`tag`"),
        ("[word=run]", "`[word=»run]`"),
        ('[word="run"', '`[word="run"»`'),
        ('[word="run] []', '`[word=»"run] []`'),
        ('[word="run"] out', '`[word="run"] »out`'),
        ('[word="a("]', '`[word="a(»"]`'),
        ('[pos="verb"]', "no pos 'verb'"),
        ("[]{3,2}", "`[]»{3,2}`"),
        ("[]{0,500} []", "to 100 at most"),
        ("[]*", "would match nothing"),
        ('[word="(a{900}){900}"]', "repeats too much"),
        ("[" + "(" * 500, "too deep"),
        ('[pos="verbs"%c]', "Use: ADJ, ADP"),
        ('[pattern="active"]', "Use: intransitive"),
        ('[tag="VV.*"]', "no tag 'VV.*'. Use: $ '' , -LRB-"),
        ('[dep="obj"]', " dobj "),
        ("<s>", "would match nothing"),
        ('a:"cut" b:[]', "lack labels"),
        ('"cut" @[]', "lack target markers"),
        ('"cut" :: match.party="Green"', "lack global constraints"),
        ('MU(meet "cut" "jobs" 1 1)', "lack MU"),
        ('TAB "cut" "jobs"', "TAB queries"),
        ('Cuts = "cut";', "lack named queries"),
        ('(?longest) "cut"', "lack matching strategies"),
        ('<np> "the"', "lack regions"),
        ('<s/> containing "cut"', "lack regions"),
        ('"cut" within 5', "`within` other than"),
        ('"cut" expand to s', "`expand`"),
        ('[word contains "cut"]', "`contains`"),
        ('"cut"%x', "lack flags"),
        ('"(?a)(?u)c.t"', "mutually incompatible"),
        ('"in (spite|view) of"', "matches one word"),
        ('[word="(?x)(a) {9 999 999}"]', "(?x cannot be used"),
        ('"((?1))"', "(?1 cannot be used"),
        ('"' + "(" * 30 + "a" + ")+" * 30 + '"', "repeats too much"),
        ('"' + "(" * 30 + "a" + "){1,}" * 30 + '"', "repeats too much"),
        ('"a{9000}" "b{9000}"', "repeats too much"),
        ('"' + "(" * 900 + "a" + ")" * 900 + '"', "too deep"),
        ('"cut" ((((("zzz"?){100}){100}){100}){100}){100}', "too many ways"),
        ('"cut" (((([]{0}){100}){100}){100}){100}', "too many ways"),
        ("a,b,c,d,e " * 20, "full of punctuation"),
        ('"a,b,c,d,e" ' * 20, "full of punctuation"),
        ('[word="' + "a'" * 60, "a quote at each end"),
        ("", "1 to 2,000 characters"),
    ],
)
def test_a_bad_pattern_is_shown_its_place(speeches, query, shown):
    with pytest.raises(vsd.VsdError) as error:
        speeches.find(query)
    assert shown in str(error.value)


def test_a_pattern_that_runs_away_is_stopped(news, index, monkeypatch):
    monkeypatch.setattr(matching, "MOST_STEPS", 200_000)
    for query in ("[]+ []* []*", "[] (" + "[]{0} | " * 200 + "[])", "[" + 'word!="a" | ' * 150 + 'word="a"]+'):
        with pytest.raises(vsd.VsdError, match="too many ways"):
            news.find(query)
    monkeypatch.setattr(token_tests, "SECONDS_A_VOLUME", 0.05)
    index.add(write("a.conllu", conllu(f"eat {'a' * 90}")))
    with pytest.raises(vsd.VsdError, match="ran away"):
        index.find('[word="(a|aa)+(?=b)"]')


def test_deep_groups_and_many_wildcards_are_answered(index):
    index.add(write("a.conllu", conllu(f"eat {'a' * 90}")))
    assert index.find('("eat" ' * 29 + '"zzz"' + ")" * 29).total == 0
    assert [index.find("*a" * 20 + ending).total for ending in ("*", "*b")] == [1, 0]


def test_an_unknown_label_is_judged_by_the_texts_own(index, caplog):
    index.add(write("a.conllu", conllu("eat rice")))
    with pytest.raises(vsd.VsdError, match=r"no dep 'dobj'\. Use: obj root"):
        index.find('[dep="dobj"]', by="word")
    assert index.find('[dep="dobj" | dep="obj"]').total == 1
    assert "no dep 'dobj'" in caplog.text


@pytest.fixture(scope="module")
def spelt(tmp_path_factory):
    index = vsd.Index(tmp_path_factory.mktemp("spelt") / "index")
    index.add_texts(
        [
            "A well-known baker sold a (sugar-free) tart and a tax-free pie--free of tax. I don't, and I cannot.",
            "They re-elected her mother-in-law. 'Tis true, they said \"yes\" to rock 'n' roll.",
            "The Café closed, the cafe opened, and naïve Müller left Łódź with a résumé.",
        ]
    )
    folder = tmp_path_factory.mktemp("parsed")
    words = "schon schön Straße мои мой ёлка καφές かき がき कुल कल".split()
    index.add(write(folder / "a.conllu", conllu(*(f"see {word}" for word in words))))
    return index


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ('[word="don\'t"]', ["don't"]),
        ('"(do|ca)n[\'’]t"', ["don't"]),
        ('"cannot|baker"', ["baker", "cannot"]),
        ('"A" "well-known" [pos="NOUN"]', ["A well-known baker"]),
        ('".*-free"', ["sugar-free", "tax-free"]),
        ("*-free", ["sugar-free", "tax-free"]),
        ('[] ".*-free"', ["(sugar-free", "a tax-free"]),
        ('[word=".*-free" & word!="tax-free"]', ["sugar-free"]),
        ('[word=".*-law" | word="baker"]', ["baker", "mother-in-law"]),
        ('[(word="baker" | lemma="sell") & pos="VERB"]', ["sold"]),
        ('[word="re-elected" & pos="VERB"]', ["re-elected"]),
        ('[word="re-elected" & pos="NUM"]', []),
        ('[lemma="re-elect"]', ["re-elected"]),
        ('"tax.*"', ["tax", "tax"]),
        ('"su[a-z]+"', ["sugar"]),
        ("'tis", ["'Tis"]),
        ("rock 'n' roll", ["rock 'n' roll"]),
        ('"yes" to', ['"yes" to']),
        ("cafe", ["Café", "cafe"]),
        ("CAFE\u0301", ["Café"]),
        ("naive muller left lodz", ["naïve Müller left Łódź"]),
        ("r?sum*", ["résumé"]),
        ("resu*", ["résumé"]),
        ('"cafe"', ["cafe"]),
        ('"cafe"%c', ["cafe"]),
        ('"Cafe"%d', ["Café"]),
        ('"café"%cd', ["Café", "cafe"]),
        ('"re.*mé"%d', ["résumé"]),
        ("schön", ["schön"]),
        ("strasse", ["Straße"]),
        ("елка", ["ёлка"]),
        ("καφες", ["καφές"]),
        ("мои", ["мои"]),
        ("かき", ["かき"]),
        ("कल", ["कल"]),
    ],
)
def test_split_words_quotes_and_accents(spelt, query, matches):
    assert [hit.match for hit in spelt.find(query).hits] == matches


def test_a_word_is_found_as_written_whatever_clings_to_it(index):
    typed = ["mother-in-law's", "didn't.", "don't,", "shouldn't've", "(4,161.0)."]
    index.add_texts([f"So {word} Well" for word in typed])
    assert [index.find(word).total for word in typed] == [1] * len(typed)


def test_a_word_is_found_though_a_sentence_ends_inside_it(index):
    index.add_texts("Yesterday a friend e-mailed us the plan.")
    assert [index.find(query).total for query in ("'-' 'mailed'", "'e-mailed'", "'friend' 'e-.*' 'us'")] == [0, 1, 1]


def test_a_parsed_files_curly_apostrophe_is_found(index):
    index.add(write("a.conllu", conllu("eat o’clock")))
    assert [index.find(query).total for query in ("o'clock", '[word="o’clock"]')] == [1, 1]


def test_a_noun_is_typed_as_it_is_written(index):
    index.add_texts("I thanked the Americans. They thanked us. The US thanked me.")
    queries = 'subject="I"', 'object="Americans"', 'object="us"', 'subject="US"', 'object="US"', 'object="me"'
    assert [index.find(f"[{query}]").total for query in queries] == [1, 1, 1, 1, 0, 1]
