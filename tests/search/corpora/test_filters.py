import pytest
from hypothesis import given
from hypothesis import strategies as st

import vsd
from tests.helpers import conllu, objects, records_table, write
from vsd_search.corpora.dates import readings


def documents(index, where):
    try:
        return " ".join(share.value for share in index.find("*", by="document", where=where))
    except vsd.NotFoundError:
        return ""


FILTERS = {
    "party:Green": "s1 s3",
    "Party:green": "s1 s3",
    "party:Green*": "s1 s2 s3",
    'speaker:"Ann Lee"': "s1 s3",
    "speaker:*Ray": "s2",
    "topic:tax": "s1 s2",
    "topic:(tax AND farms)": "s1",
    "topic:*": "s1 s2 s4",
    "date:1990": "s1",
    "date:<=1995": "s1 s2",
    "date:>1995-05": "s2 s3",
    "date:[1990-02 TO 2001]": "s2 s3",
    'date:"June 1, 1995"': "s2",
    "date:31/01/1990": "s1",
    "year:>=1995": "s2 s3",
    "(year:<1995 OR year:>1995)": "s1 s3",
    "year:{1990 TO 2001]": "s2 s3",
    "text:(cattle OR jobs)": "s2 s4",
    'text:"spite of the"': "s3",
    "wag*": "s1",
    "document:s4": "s4",
    "corpus:default AND NOT party:Green": "s2 s4",
    "party:Red": "",
}


@pytest.mark.parametrize(("where", "expected"), FILTERS.items())
def test_a_filter(speeches, where, expected):
    assert documents(speeches, where) == expected


def joined(operator, left, right):
    sets = {"AND": set.__and__, "OR": set.__or__, "ANDNOT": set.__sub__}
    return f"({left[0]}) {operator} ({right[0]})", sets[operator](left[1], right[1])


TREES = st.recursive(
    st.sampled_from([(where, set(expected.split())) for where, expected in FILTERS.items()]),
    lambda trees: (
        st.builds(joined, st.sampled_from(["AND", "OR", "ANDNOT"]), trees, trees)
        | trees.map(lambda tree: (f"NOT ({tree[0]})", {"s1", "s2", "s3", "s4"} - tree[1]))
    ),
    max_leaves=5,
)


@given(TREES)
def test_operators_are_those_of_sets(speeches, tree):
    assert set(documents(speeches, tree[0]).split()) == tree[1]


@pytest.mark.parametrize(
    ("where", "shown"),
    [
        ("prty:Green", "Use: corpus, date, document, file, party, speaker, text, topic, year"),
        ("party:Green || party:Blue", "`party:Green »|| party:Blue`"),
        ("taxes -jobs", "`taxes »-jobs`"),
        ('text:"cut jobs"~5', "cannot have gaps"),
        ("party=Green", "`»party=Green`"),
        ("year>1990", "`year»>1990`"),
        ("party:Green and year:1990", "`party:Green »and year:1990`"),
        ("party:Green AND", "`party:Green »AND`"),
        ("party: Green", "`party:» Green`"),
        ("-party:Green", "use NOT"),
        ("(party:Green", "`»(party:Green`"),
        ('speaker:"Ann', "not closed"),
        ("year:[1990 2000]", "not closed"),
        ("party:Green AND year:old", "`party:Green AND year:»old`"),
        ("date:>01/02/1990", "day first or the month"),
        ("party:>5", "'Blue' is neither a number nor a date"),
        ("speaker:Lee", 'Did you mean speaker:"Ann Lee"?'),
        ("", "unfinished"),
    ],
)
def test_a_bad_filter_is_never_an_empty_answer(speeches, where, shown):
    with pytest.raises(vsd.VsdError) as error:
        speeches.sketch("raise", where=where)
    assert shown in str(error.value)


@pytest.mark.parametrize(
    ("where", "keeps"),
    [("day:<3", lambda row: row["day"] < 3), ("NOT topic:earn", lambda row: "earn" not in row["topic"])],
)
def test_a_sub_corpus_equals_an_index_of_just_its_documents(news, news_rows, index, where, keeps):
    assert index.add_texts(list(filter(keeps, news_rows)), "once").repeats > 0
    part = {"corpus": "once", "where": where}
    assert list(news.records(**part)) == list(index.records())
    assert news.query("verb:*", top=0, rank="lmi", **part) == index.query("verb:*", top=0, rank="lmi")
    for word in ("say", "company"):
        assert news.sketch(word, by="day", **part) == index.sketch(word, by="day")
        assert news.examples(word, top=0, **part) == index.examples(word, top=0)
    assert news.similar("share", **part) == index.similar("share")
    assert news.find("of the", top=0, **part) == index.find("of the", top=0)


def test_training_takes_its_neighbours_from_a_sub_corpus(speeches):
    rows = [{"text": f"We [[raised]] {noun}.", "sense": noun} for noun in ("taxes", "cattle")]
    counts = vsd.train(rows, features="ddn", index=speeches, where="party:Blue").about["counts"]
    assert (counts["corpora"], counts["where"], counts["words"]) == (["default"], "party:Blue", 7)


def test_files_without_text_are_named_and_the_answer_is_no_success(cli, index):
    index.add(write("a.conllu", conllu("eat pie")))
    index.import_records(write("counts.tsv", records_table("5 eat pie")))
    vsd.Index(settings=vsd.Settings().updated(examples=0)).add(write("private.conllu", conllu("eat pie", "eat soup")))
    found = cli("find", "pie", "--json", status=1)
    assert found.json["total"] == 1 and len(found.json["unsearched"]) == 2
    for result in (found, cli("neighbors", "pie", "--where", "file:a.conllu", "--quiet", status=1)):
        assert "counts.tsv: imported" in result.err and "private.conllu: indexed with the setting" in result.err
    assert objects(index)["eat pie"] == 7 and index.neighbors("pie")[0].documents is None
    assert "builtin:news" in cli("find", "pie", "--corpus", "builtin:news", status=1).err


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, {"1990-03-08"}) for typed in ("1990-03-08", "1990/3/8", "19900308", "1990-03-08T23:30:00-05:00")),
        *(
            (typed, {"1990-03-08"})
            for typed in ("8 March 1990", "March 8th, 1990", "8-Mar-90", "Thu, 08 Mar 1990 10:00")
        ),
        ("8-MAR-1990 15:01:01.79", {"1990-03-08"}),
        *((typed, {"1990-03-28"}) for typed in ("28/03/1990", "3/28/90", "28.3.1990", "3/28/1990 0:00")),
        *((typed, {"1990-03"}) for typed in ("March 1990", "1990-03", "Mar-90", "03/1990")),
        ("1990", {"1990"}),
        ("03/08/1990", {"1990-03-08", "1990-08-03"}),
        *((typed, set()) for typed in ("May", "12", "1.2.3", "31/31/1990", "room 1990")),
    ],
)
def test_dates_as_people_type_them(typed, meant):
    assert set(readings(typed)) - {None} == meant


def dated(name, *dates):
    return write(name, "date,text\n" + "".join(f"{date},We ate.\n" for date in dates))


def test_a_files_other_dates_show_whether_the_day_comes_first(index):
    index.add(
        [dated("british.csv", "03/08/1990", "25/12/1991"), dated("american.csv", "03/08/1992", "12/25/1993", "n/a")]
    )
    months = [share.value for share in index.find("ate", by="date", bin="month")]
    assert months == ["1990-08", "1991-12", "1992-03", "1993-12", None]


def test_an_ambiguous_date_is_not_guessed(cli):
    assert "--dates day-first" in cli("index", "add", dated("a.csv", "03/08/1990")).err
    for options in (["--where", "date:>1980"], ["--by", "date", "--bin", "month"]):
        assert "'03/08/1990'" in cli("find", "ate", *options, status=2).err
    cli("index", "add", "a.csv", "--dates", "day-first")
    assert cli("find", "ate", "--by", "date", "--json").json[0]["value"] == "1990-08-03"


def test_fields_are_named_chosen_and_listed(cli):
    write("a.csv", "Due Year,author,file,text\n1990,Ann,x,We ate.\n1992,Ann,y,We ran.\n")
    assert "Fields kept: author, due_year, file." in cli("index", "add", "a.csv").out
    author, year, own = cli("index", "list", "--fields", "--json").json
    assert (author["commonest"], year["lowest"], year["highest"], own["field"]) == ({"Ann": 2}, 1990, 1992, "meta.file")
    summary = cli("index", "add", "a.csv", "--fields", "Due Year", "--replace", "--json").json
    assert (summary["fields"], summary["words_parsed"]) == (["due_year"], 0)
    assert cli("find", "ran", "--json").json["hits"][0]["metadata"] == {"due_year": 1992}


def test_a_value_is_found_however_it_was_typed(index):
    names = ["Zoë O'Neil", "Zoe\u0308  O’Neil"]
    votes = ["1.2E+03", "#N/A"]
    index.add_texts([{"text": "We won.", "who": who, "votes": it} for who, it in zip(names, votes, strict=True)])
    assert [index.find("won", where=f'who:"{name}"').total for name in names] == [2, 2]
    assert index.find("won", where="votes:>1000").total == 1


def described(index, **columns):
    rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    index.add_texts([{"id": str(number), "text": "We won.", **row} for number, row in enumerate(rows)])
    return index


def test_a_year_or_a_month_is_inside_a_range_only_with_all_its_days(index):
    described(index, date=["1990", "1990-06", "1991-03-01"])
    filters = ["date:[1990-01-01 TO 1990-12-31]", "date:<1990-01-01", "date:[1990-06-01 TO 1990-06-30]", "date:1990-01"]
    assert [documents(index, where) for where in filters] == ["0 1", "", "1", ""]


def test_one_odd_date_is_named_and_gives_no_wrong_answer(index):
    with pytest.raises(vsd.VsdError, match=r"c\. 1992"):
        described(index, date=["1990-03-08", "1991-01-12", "c. 1992"]).find("won", where="NOT date:1990")


def test_day_and_month_are_in_doubt_wherever_they_stand():
    assert readings("10:30 03/04/1990") == readings("Mon. 3/4/1990") == ("1990-04-03", "1990-03-04")
    assert readings("90-03-08") == (None, None)
    assert readings("8 March 1990 10.30.15") != ("1990-08-03", "1990-03-08")


def test_values_in_another_case_are_one_and_numbers_are_no_dates(index):
    described(index, party=["Green", "green", "Green"], candidate=[1001, 1990, 2004])
    assert [(share.value, share.frequency) for share in index.find("won", by="Party")] == [("Green", 3)]
    assert {it.field: it.kind for it in index.fields()}["candidate"] == "number"
