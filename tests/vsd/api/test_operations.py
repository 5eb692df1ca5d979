"""Every operation, with each of its options, through Python, the command and HTTP.

The cases are made from the operations' signatures, so a new option fails here until it is given a value to try.
"""

import csv
import io
import json
import shutil
from inspect import signature
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import vsd
from tests.helpers import CHILDREN, PREPARE, RAISING, ROOT, records_table, write
from vsd.api.calls import operation_named, operations, parameters_of
from vsd.api.operations import offer_of, option_of
from vsd.web.routes import make_app
from vsd_indexer.resources.table import ENCODER
from vsd_indexer.support.results import to_json

MORE = [
    {"text": "We raised it, and we raised hope. They spent it. She spent money on a big new plan.", "party": "Green"},
    {"text": "The club spent money. The club spent funds. The church gave money. We plan a plan.", "party": "Blue"},
    {"text": "The widow taught her children. The widow taught it. The club saw it with funds.", "party": "Red"},
]
OTHER = ["The bank raised rates and lent money. The bank spent cash. The aunt raised twins with love."]
LABELLED = [
    {"text": row["text"].replace("raised", "[[raised]]"), "sense": "rear" if number >= 18 else "fund"}
    for number, row in enumerate(RAISING)
][::2]
TAGGED = "She prepared dinner and raised money."
MISSING = "no-such-thing"

# What each operation is asked before any option is added.
ASKED = {
    "find": {"query": "raised"},
    "examples": {"word": "spend"},
    "events": {"verbs": "raise"},
    "neighbors": {"noun": "money"},
    "arguments": {"verb": "raise"},
    "query": {"query": "verb:raise"},
    "keywords": {"where": "party:Green", "of": "nouns"},
    "words": {},
    "collocates": {"query": "raised"},
    "similar": {"word": "money"},
    "sketch": {"word": "raise"},
    "compare": {"word": "raise", "where": "party:Green"},
    "uses": {"verb": "raise"},
    "senses": {"word": "raise"},
    "frames": {"verb": "raise", "corpus": ["main"]},
    "fit": {"verb": "raise", "noun": "money", "corpus": ["main"]},
    "attach": {"text": "The club raised money for the school.", "corpus": ["main"]},
    "suggest": {"verb": "raise", "top": 4},
    "tag": {"text": TAGGED, "explain": False, "alternatives": 0},
    "load": {"text": TAGGED, "explain": False, "alternatives": 0},
    "train": {"data": "rows.json", "features": "object,ddn", "output": "made/model.vsd", "corpus": ["main"]},
    "evaluate": {"data": "keyed.json"},
    "cross_validate": {"data": "rows.json", "folds": 2, "features": "ddn", "corpus": ["main"]},
    "score": {"data": "rows.json", "answers": "answers.key"},
    "experiment": {"data": "few.json", "output": "made/study", "folds": 2, "encoder_study": False, "corpus": ["main"]},
    "corpora": {},
    "files": {},
    "fields": {},
    "records": {},
    "check": {},
    "add": {"paths": ["new.csv"]},
    "import_records": {"paths": ["new.tsv"]},
    "upgrade": {"text_field": "summary"},
    "remove": {"corpus": "other"},
    "download": {},
}
BY_SENSES = {"senses": True}
OWN_MODEL = {"model": "model.vsd", "text": "She prepared dinner and raised money. Zinc prepared oxidation quarks."}
# A value for each option, and any options that it needs beside it. "operation.option" goes before "option".
# A wrong value will do where a right one would be slow: every interface must then give the same error.
TRIED = {
    "word": "teach",
    "noun": "child",
    "verb": "teach",
    "query": "spent",
    "corpus": ["other"],
    "where": "party:Blue",
    "against": "party:Red",
    "against_corpus": ["other"],
    "by": "party",
    "bin": ("10", {"by": "year"}),
    "rank": "mi",
    "top": 1,
    "relation": "subject",
    "min_count": 2,
    "pronouns": True,
    "senses": True,
    "sample": 3,
    "seed": (1, {"sample": 3}),
    "inventory": "propbank",
    "model": "model.vsd",
    "parser": MISSING,
    "encoder": f"./{MISSING}",
    "key": "answers.key",
    "verbs": ["raise"],
    "data": "few.json",
    "features": "lexical",
    "folds": 3,
    "by_document": True,
    "ddn_form": "paper",
    "language": "de",
    "format": "text",
    "encoding": "utf-16",
    "text_field": "title",
    "fields": "none",
    "dates": "day-first",
    "keep_repeats": True,
    "paths": ["rows.json"],
    "find.skip": 1,
    "find.sort": "right",
    "find.context": (1, {"query": "hope"}),
    "find.nested": (True, {"query": "[pos='ADJ']* [word='plan']"}),
    "find.sense": "raise.03",
    "find.min_confidence": (1.0, {"sense": "raise.03"}),
    "find.model": ("model.vsd", {"sense": "rear"}),
    "find.inventory": ("wordnet", {"sense": "raise.03"}),
    "find.parser": (MISSING, {"sense": "rear", "model": "model.vsd"}),
    "examples.noun": "cash",
    "examples.verb": ("teach", {"word": None}),
    "examples.pos": ("verb", {"word": "plan"}),
    "examples.exact": (True, {"word": "spent"}),
    "events.verbs": "spend",
    "events.subject": "club",
    "events.object": "hope",
    "events.senses": False,
    "events.inventory": "wordnet",
    "events.exact": (True, {"verbs": "raised"}),
    "events.output": "made/events.docx",
    "events.parser": (MISSING, {"model": "model.vsd"}),
    "neighbors.exact": (True, {"noun": "Money"}),
    "arguments.exact": (True, {"verb": "raised"}),
    "query.query": "verb:spend",
    "keywords.of": "verbs",
    "n": (2, {"of": "words"}),
    "of": "nouns",
    "all_forms": (True, {"query": "spend"}),
    "collocates.left": 1,
    "collocates.right": 1,
    "words.min_count": 5,
    "keywords.relation": ("subject", {"of": "records"}),
    "keywords.pronouns": (True, {"of": "records"}),
    "keywords.corpus": ["other"],
    "similar.word": "child",
    "similar.noun": ("child", {"word": None}),
    "similar.verb": ("spend", {"word": None}),
    "similar.pos": "verb",
    "similar.exact": (True, {"word": "Money"}),
    "sketch.pos": "noun",
    "sketch.exact": (True, {"word": "raised"}),
    "sketch.examples": (1, BY_SENSES),
    "compare.other": "spend",
    "compare.pos": "noun",
    "compare.exact": (True, {"word": "raised"}),
    "uses.exact": (True, {"verb": "raised"}),
    "uses.pos": "noun",
    "suggest.pos": "noun",
    "train.pos": ("verb", {"data": "mixed.json"}),
    "cross_validate.pos": ("all", {"data": "mixed.json"}),
    "senses.pos": "noun",
    "frames.pos": "adjective",
    "attach.text": "The widow taught children in the city.",
    "attach.quads": ([["raise", "money", "for", "school"]], {"text": None}),
    "suggest.labelled": "rows.json",
    "suggest.seed": 2**40,
    "tag.text": "They left.",
    "tag.word": ["raise"],
    "tag.pos": "noun",
    "tag.explain": True,
    "tag.alternatives": 1,
    "load.parser": MISSING,
    "load.encoder": (f"./{MISSING}", {"model": "untuned.vsd"}),
    "load.method": "first-sense",
    "load.fallback": (True, OWN_MODEL),
    "load.abstain": (False, OWN_MODEL),
    "load.corpus": ([MISSING], {"method": "first-sense"}),
    "train.output": "made/other.vsd",
    "train.unlabelled": True,
    "train.seed": 1,
    "evaluate.data": "rows.json",
    "evaluate.pos": "noun",
    "cross_validate.seed": 1,
    "score.pos": "noun",
    "experiment.data": "keyed.json",
    "experiment.output": "made/other",
    "experiment.seed": 1,
    "experiment.min_instances": 50,
    "experiment.encoder_study": (True, {"encoder": f"./{MISSING}"}),
    "experiment.encoder": (f"./{MISSING}", {"encoder_study": True}),
    "add.corpus": "third",
    "add.cluster": "no-such-scheme://scheduler",
    "import_records.corpus": "third",
    "upgrade.dates": "sideways",
    "upgrade.corpus": [MISSING],
    "remove.corpus": "main",
    "remove.file": ("rows.json", {}),
    "remove.all_corpora": True,
    "download.parsers": [MISSING],
    "download.models": [MISSING],
    "download.data": [MISSING],
}
for name in ("sketch", "compare"):
    TRIED |= {f"{name}.{option}": (TRIED[option], BY_SENSES) for option in ("sample", "inventory", "model")}
    TRIED[f"{name}.seed"] = 1, BY_SENSES | {"sample": 3}
    TRIED[f"{name}.parser"] = MISSING, BY_SENSES | {"model": "model.vsd"}
for name in ("find", "sketch", "compare", "events"):
    TRIED[f"{name}.encoder"] = TRIED["encoder"], TRIED[f"{name}.parser"][1] | {"model": "untuned.vsd"}
for name in ("train", "cross_validate"):
    TRIED[f"{name}.encoder"] = TRIED["encoder"], {"features": "encoder"}
# No answer may depend on these.
WITHOUT_EFFECT = {"workers": 1}

# The commands that are not named for their operations.
COMMANDS = {
    "add": "index add",
    "import_records": "index import",
    "upgrade": "index upgrade",
    "remove": "index remove",
    "check": "index check",
    "records": "index export",
    "corpora": "index list",
    "files": "index list --files",
    "fields": "index list --fields",
    "uses": "sketch --uses",
    "fit": "frames",
    "load": "tag",
    "cross_validate": "evaluate",
    "score": "evaluate",
}
ROUTES = {"load": "tag", "cross_validate": "evaluate"}
WRITERS = ("add", "import_records", "upgrade", "remove")
CASES = [(name, option) for name in operations() for option in parameters_of([name], lambda call: None)[0]]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    index = vsd.Index(folder / "index_store")
    index.add_texts([*RAISING, *MORE], "main")
    index.add_texts([{"text": text, "party": "Green", "year": 2020} for text in OTHER], "other")
    rows = [*(row | {"lemma": "raise"} for row in LABELLED), *(row | {"lemma": "prepare"} for row in PREPARE[::3])]
    rows = [row | {"document": str(number % 3)} for number, row in enumerate(rows)]
    write(folder / "rows.json", json.dumps(rows))
    keyed = [row | {"sense": "prepare%2:36:01::"} for row in PREPARE[::8]] + [
        LABELLED[0] | {"sense": "raise%2:40:00::"}
    ]
    write(folder / "keyed.json", json.dumps(keyed))
    write(folder / "mixed.json", json.dumps([*rows, {"text": "We had [[funds]].", "sense": "cash"}]))
    write(folder / "few.json", json.dumps(rows[4:16]))
    write(folder / "answers.key", "".join(f"{number} fund\n" for number in range(1, len(rows) + 1)))
    story = "The widow raised her " + " and ".join(CHILDREN)
    write(folder / "new.csv", f"title,date,text\nA cat ate fish.,03/04/2020,{story}\nA dog ran.,04/05/2020,{story}\n")
    write(folder / "new.tsv", records_table("3 eat pie"))
    vsd.train(rows, features="encoder", output=folder / "model.vsd", cache_megabytes=0)
    vsd.train(rows, features="encoder", encoder=ENCODER, output=folder / "untuned.vsd", cache_megabytes=0)
    return folder


@pytest.fixture(scope="module")
def server(project):
    return TestClient(make_app(vsd.Index(project / "index_store")), base_url="http://localhost/api")


@pytest.fixture(autouse=True)
def with_caches(empty_folder, monkeypatch):
    """The same few sentences are parsed and encoded hundreds of times."""
    monkeypatch.delenv("VSD_CACHE_MEGABYTES")


@pytest.fixture(scope="module")
def known():
    """Python's outcomes, by what was asked."""
    return {}


class Refused(Exception):
    pass


def parameters(name):
    return parameters_of([name, "tag"] if name == "load" else [name], lambda call: None)[0]


def in_python(name, options):
    function = operation_named(name)
    own = signature(function).parameters
    settings = {key: options.pop(key) for key in offer_of(function).settings if key in options and key not in own}
    try:
        index = vsd.Index(settings=vsd.load_settings().updated(**settings))
        given = {key: value for key, value in (("index", index), ("settings", index.settings)) if key in own}
        if name == "load":
            asked = {key: options.pop(key) for key in ASKED[name]}
            return function(**given, **options).tag(**asked)
        return function(**given, **options)
    except vsd.VsdError as error:
        raise Refused(str(error)) from None


def arguments_of(name, options):
    """The command line that says the same, or None if there is none."""
    options = dict(options)
    arguments = COMMANDS.get(name, name).split()
    if name == "fit":
        arguments += [f"--{options.pop('relation', 'object')}", options.pop("noun")]
    if name == "score":
        arguments += ["--score", options.pop("answers")]
    if "quads" in options:
        arguments += ["--quad", *options.pop("quads")[0]]
    if name in ("tag", "load"):
        arguments.append("--sentences")
    for key, parameter in parameters(name).items():
        if key not in options or (value := options[key]) == parameter.default:
            continue
        if not option_of(parameter).in_commands:
            return None
        flag, *_ = (option_of(parameter).flags or [f"--{'no-' * (value is False)}{key.replace('_', '-')}"])[0].split(
            "/"
        )
        for each in value if isinstance(value, list) else [value]:
            arguments += (
                [each] if option_of(parameter).is_argument else [flag] if isinstance(each, bool) else [flag, each]
            )
    return arguments


def request_of(server, name, options):
    """The request that says the same, or None if there is none."""
    path = server.app.openapi()["paths"].get(f"/api/{ROUTES.get(name, name)}")
    if not path or name in ("corpora", "evaluate"):  # Those two routes are the page's overview and `cross_validate`.
        return None
    options = dict(options)
    for own, sent in (("data", "rows"), ("labelled", "labelled")):
        if own in options:
            options[sent] = json.loads(Path(options.pop(own)).read_text())
    if options.get("output") == ASKED[name].get("output"):
        options.pop("output", None)
    if "get" in path:
        if name == "frames":
            options["word"] = options.pop("verb")
        is_offered = options.keys() <= {each["name"] for each in path["get"]["parameters"]}
        return {"method": "GET", "url": name, "params": options} if is_offered else None
    body = path["post"]["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    is_offered = options.keys() <= server.app.openapi()["components"]["schemas"][body]["properties"].keys()
    return {"method": "POST", "url": ROUTES.get(name, name), "json": options} if is_offered else None


def by_command(cli, arguments):
    result = cli(*arguments, "--json", status=None)
    if not result.out or (result.status and not result.json and "is not a" in result.err):
        raise Refused(result.err.rpartition("Error: ")[2].strip())
    return result.json


def over_http(server, request):
    answer = server.request(**request)
    if answer.status_code != 200:
        raise Refused(answer.json()["detail"])
    return write("made/model.vsd", answer.content) if request["url"] == "train" else answer.json()


def outcome(project, name, ask):
    """What an interface answers, in one form. For an operation that writes, it is what was written."""
    if name in WRITERS:
        shutil.rmtree("index_store", ignore_errors=True)
        old = ROOT / "tests" / "stored" / "study-1"
        shutil.copytree(old if name == "upgrade" else project, ".", dirs_exist_ok=True)
    shutil.rmtree("made", ignore_errors=True)
    Path("made").mkdir()
    try:
        answer = ask()
    except Refused as error:
        return str(error)
    if name in WRITERS:
        index = vsd.Index()
        answer = index.corpora(), index.fields(), list(index.records())
    elif name == "train":
        (file,) = Path("made").iterdir()
        answer = file.name, vsd.load(file).about
    elif name == "experiment":
        answer = [folder.name for folder in Path("made").iterdir()], answer
    elif isinstance(answer, Path):
        answer = {"folder": str(answer)}
    elif name == "records":
        answer = [record if isinstance(record, dict) else record._asdict() for record in answer]
    return comparable(name, json.loads(to_json(answer)))


def comparable(name, answer):
    """Less the few ways in which the interfaces differ on purpose."""
    if name in ("tag", "load"):
        return [{"alternatives": [], "evidence": []} | tag for tag in answer]
    if name == "examples" and isinstance(answer, dict):
        return answer["sentences"]
    if name in ("train", "cross_validate"):  # A request's rows have no file.
        for about in [answer[1]] if name == "train" else [answer["about"], answer["about"]["tagger"]]:
            del about["data"]["name"]
    return answer["damaged"] if name == "check" and answer else answer


@pytest.mark.parametrize(("name", "option"), [*((name, None) for name in operations()), *CASES])
def test_the_interfaces_agree_and_the_option_has_an_effect(project, server, known, cli, monkeypatch, name, option):
    if name in (*WRITERS, "train", "experiment"):
        shutil.copytree(project, ".", dirs_exist_ok=True, ignore=lambda *_: ["index_store"] * (name in WRITERS))
    else:
        monkeypatch.chdir(project)
    values = TRIED | WITHOUT_EFFECT | {None: None}
    tried = values[f"{name}.{option}" if f"{name}.{option}" in values else option]
    value, beside = tried if isinstance(tried, tuple) else (tried, {})
    before = {key: it for key, it in (ASKED[name] | beside).items() if it is not None}
    after = before | {option: value} if option else before

    def from_python(options):
        key = repr((name, options))
        if key not in known:
            known[key] = outcome(project, name, lambda: in_python(name, dict(options)))
        return known[key]

    expected = from_python(after)
    if arguments := arguments_of(name, after):
        assert outcome(project, name, lambda: by_command(cli, arguments)) == expected
    if request := request_of(server, name, after):
        assert outcome(project, name, lambda: over_http(server, request)) == expected
    if option is None:
        assert not isinstance(expected, str)
    else:
        assert (from_python(before) != expected) == (option not in WITHOUT_EFFECT)


TABLES = [
    *((name, {}) for name in "find examples neighbors keywords similar sketch compare uses senses fields".split()),
    *((name, {}) for name in ("attach", "cross_validate", "tag", "events", "words", "collocates")),
    ("find", {"by": ["party", "object"]}),
    *((name, {"by": "party"}) for name in ("find", "arguments", "sketch")),
    *((name, BY_SENSES) for name in ("sketch", "compare")),
    ("sketch", BY_SENSES | {"by": "party"}),
    ("sketch", {"relation": "pattern"}),
    ("suggest", {"inventory": "propbank"}),
]


@pytest.mark.parametrize(("name", "more"), TABLES)
def test_tsv_csv_pandas_and_notebooks_show_one_table(project, server, cli, monkeypatch, name, more):
    import pandas

    monkeypatch.chdir(project)
    options = ASKED[name] | more | ({"explain": True, "alternatives": 1} if name == "tag" else {})
    result = in_python(name, dict(options))
    tsv = list(csv.reader(io.StringIO(cli(*arguments_of(name, options), "--tsv").out), delimiter="\t"))
    request = request_of(server, name, options)
    request["params"] = request.get("params", {}) | {"format": "csv"}
    assert list(csv.reader(io.StringIO(server.request(**request).content.decode("utf-8-sig")))) == tsv
    frame = pandas.DataFrame(result.table())
    assert (list(frame.columns), len(frame)) == (tsv[0], len(tsv) - 1)
    assert f"<th>{tsv[0][1]}</th>" in result._repr_html_()


def test_a_request_can_give_every_option_that_names_no_file(server):
    paths = server.app.openapi()["paths"]
    for name, function in operations().items():
        if offer_of(function).http == "GET":
            offered = {each["name"] for each in paths[f"/api/{name}"]["get"]["parameters"]}
            wanted = {
                key for key, it in parameters(name).items() if option_of(it).choices or not option_of(it).names_file
            }
            assert offered - {"format", "word"} == wanted - {"word", "workers", "verb" * (name == "frames")}, name


def test_a_new_operation_is_a_command_and_a_route_with_no_more_code(cli, project, monkeypatch):
    from vsd.api import options as o
    from vsd.api.operations import look_up

    @look_up()
    def largest(index, *, top: o.Shown = 5) -> vsd.Rows[vsd.CorpusInfo]:
        """List the largest corpora."""
        return vsd.Rows(sorted(index.corpora(), key=lambda corpus: -corpus.words)[:top])

    monkeypatch.chdir(project)
    monkeypatch.setattr(vsd.Index, "largest", largest, raising=False)
    client = TestClient(make_app(vsd.Index()), base_url="http://localhost/api")
    assert [it["corpus"] for it in cli("largest", "--top", 1, "--json").json] == ["main"]
    assert client.get("largest?top=1").json() == cli("largest", "--top", 1, "--json").json
    assert "List the largest corpora." in cli("--help").out and cli("largest").out.startswith("corpus")
