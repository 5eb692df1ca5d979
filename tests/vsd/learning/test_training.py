import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import vsd
from tests.helpers import KITCHEN, PREPARE, ROOT, conllu, records_table, write
from vsd.datasets import load_dataset
from vsd.features import groups as features
from vsd.features.cache import cached
from vsd.features.contexts import contexts_of
from vsd.features.encoder import Encoder
from vsd.learning.folds import assign_folds
from vsd.taggers import modelfile
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.resources.downloads import ENCODER

UNSEEN = "She prepared the stew. She prepared the recruit."


@pytest.fixture
def kitchen(index):
    index.import_records(write("kitchen.tsv", KITCHEN))
    write("rows.jsonl", "\n".join(map(json.dumps, PREPARE)))
    return index


def senses(tagger, text):
    return [tag.sense for tag in tagger.tag(text)]


def contexts(*rows):
    instances = load_dataset([{"sense": "a", **row} for row in rows], None, DEFAULT_PARSER).instances
    return instances, contexts_of(instances, load_parser(DEFAULT_PARSER), 0)


def test_the_papers_features():
    _, (context,) = contexts(
        {"text": "Rain fell. Snow melted. The soup was [[prepared]] by Mary in a pot. We ate. He left."}
    )
    lexical, syntactic = features.lexical(context), features.syntactic(context)
    assert {name.removeprefix("nearby: ") for name in lexical["nearby"]} == {
        "snow",
        "melt",
        "soup",
        "mary",
        "pot",
        "eat",
    }
    assert {"word -2: soup", "tag -1: VBD", "word +1: by", "tag +2: NNP"} <= set(lexical["window"])
    assert features.object_head(context) == {"object": ["object head: soup", "object head tag: NN"]}
    assert {"voice: passive", "frame: nsubjpass V agent prep", "path to subject: ↓agent ↓pobj", "has prep_in"} <= set(
        syntactic["structure"]
    )
    assert {"subject: mary", "object: soup", "prep_in: pot"} <= set(syntactic["heads"])
    assert "object is under dish.n.02" in features.hypernyms(context)["wordnet object"]
    (entities,) = load_parser(DEFAULT_PARSER).entity_types([context.sentence.text])
    assert features.entity_types(context, entities) == {"entities": ["subject is named: PERSON"]}


@pytest.mark.parametrize("form", ["paper", "blended"])
def test_neighbours_reach_unseen_objects_with_the_index_gone(kitchen, form):
    vsd.train(PREPARE, features="lexical,ddn", index=kitchen, ddn_form=form, output="model.vsd")
    assert len(set(senses(vsd.train(PREPARE, features="lexical,object"), UNSEEN))) == 1
    shutil.rmtree(kitchen.path)
    model = vsd.load("model.vsd")
    assert senses(model, UNSEEN) == ["make", "ready"]
    assert any("stew has the neighbour" in each.feature for each in model.tag(UNSEEN, explain=True)[0].evidence)


@pytest.mark.parametrize("group", features.GROUPS)
def test_each_group_works_alone(kitchen, group):
    names = [
        {"text": f"She [[prepared]] {name} for the test.", "sense": "ready"} for name in ("John Smith", "Mary Jones")
    ]
    rows = names + PREPARE[:15] if group == "entities" else PREPARE
    vsd.train(rows, features=group, index=kitchen, output="model.vsd")
    result = vsd.evaluate(rows, vsd.load("model.vsd"))
    assert result.accuracy >= 90 and result.accuracy > result.baseline


def test_one_sense_and_unknown_verbs():
    model = vsd.train([{"text": "We [[ate]].", "sense": "eat%2:34:00::"}], features="lexical")
    ate, left = model.tag("They ate and left.")
    assert (ate.sense, ate.gloss, ate.method) == ("eat%2:34:00::", "take in solid food", "only-sense")
    assert left.sense is None and "not trained on the verb 'leave'" in left.reason


def test_the_same_inputs_give_the_same_file_and_it_says_how_it_was_made(cli, kitchen):
    for name in "ab":
        cli("train", "rows.jsonl", "--output", name, "--rank", "lmi", "--seed", 3)
    assert Path("a").read_bytes() == Path("b").read_bytes()
    about = vsd.load("a").about
    assert (about["seed"], about["settings"]["rank"], about["counts"]["corpora"]) == (3, "lmi", ["default"])
    assert "encoder" in about["features"] and about["data"]["fingerprint"] and about["versions"]["scikit-learn"]


def test_evaluation_counts_every_instance_and_writes_a_key(cli, kitchen):
    rows = [*PREPARE, {"text": "We [[ate]].", "sense": "a", "id": "lone"}]
    write("rows.jsonl", "\n".join(map(json.dumps, rows)))
    result = cli("evaluate", "rows.jsonl", "--folds", 5, "--features", "ddn", "--answers", "ours.key", "--json").json
    assert (result["instances"], result["unanswered"], result["accuracy"], result["baseline"]) == (31, 1, 96.77, 48.39)
    assert [(it["verb"], it["accuracy"]) for it in result["verbs"]] == [("eat", 0), ("prepare", 100)]
    assert Path("ours.key").read_text().startswith("prepare 1 make\n")
    assert cli("evaluate", "rows.jsonl", "--score", "ours.key", "--json").json["accuracy"] == 96.77


def test_confusions():
    model = vsd.train(PREPARE[:3], features="lexical")
    (confusion,) = vsd.evaluate(PREPARE, model).confusions
    assert (confusion.right, confusion.answered, confusion.count) == ("ready", "make", 15)


def test_copies_and_documents_stay_in_one_fold():
    rows = [row | {"document": f"d{number // 4}"} for number, row in enumerate(PREPARE)]
    made = contexts(*rows, *(row | {"text": f"It rained. {row['text']}", "document": ""} for row in rows))
    folds = assign_folds(*made, 5, 0, by_document=False)
    assert folds[:30] == folds[30:] and sorted(folds[:15]) == sorted([*range(5)] * 3)
    folds = assign_folds(*made, 5, 0, by_document=True)
    assert folds[:30] == folds[30:] and all(folds[at] == folds[at // 4 * 4] for at in range(30))


def test_ddn_with_nothing_to_draw_on_is_an_error(cli, index):
    index.import_records(write("counts.tsv", records_table("1 eat cat subject")))
    for folder, cause in ((index.path, "needs object records"), ("missing", "no index in")):
        assert cause in cli("train", "rows.jsonl", "-o", "model.vsd", "--index", folder, status=1).err
    assert not Path("model.vsd").exists()


def test_a_job_in_the_wrong_folder_does_not_spoil_a_model(cli, kitchen):
    command = ("train", "rows.jsonl", "-o", "model.vsd", "--features", "ddn", "--ddn-form", "paper")
    cli(*command)
    before = Path("model.vsd").read_bytes()
    shutil.rmtree(kitchen.path)
    assert "--corpus builtin:news" in cli(*command, status=1).err
    assert Path("model.vsd").read_bytes() == before
    cli(*command, "--corpus", "builtin:news")
    assert senses(vsd.load("model.vsd"), "She prepared the pizza. She prepared the teenager.") == ["make", "ready"]


def test_a_failed_save_keeps_the_old_model_and_other_files_are_never_replaced(kitchen, monkeypatch):
    model = vsd.train(PREPARE, features="lexical", output="model.vsd")
    before = Path("model.vsd").read_bytes()
    with pytest.raises(vsd.VsdError, match="is not a model"):
        model.save("rows.jsonl")

    def full(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", full)
    with pytest.raises(vsd.VsdError, match="No space left"):
        model.save("model.vsd")
    assert Path("model.vsd").read_bytes() == before and not list(Path().glob("*.partial"))


def tampered(changes=None, **members):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / "model-1.vsd") as old, zipfile.ZipFile("bad.vsd", "w") as new:
        members["model.json"] = json.dumps(json.loads(old.read("model.json")) | (changes or {}))
        for name in old.namelist():
            new.writestr(name, members.get(name) or old.read(name))
    return "bad.vsd"


def test_somebody_elses_model_runs_no_code():
    np.save("pickled.npy", np.array([{}], object))
    for path, cause in (
        (lambda: tampered({"parser": {"name": "antigravity", "version": "1"}}), "name it with --parser"),
        (lambda: tampered({"encoder": {"name": "some/body"}}), "name it with --encoder"),
        (lambda: tampered(**{"keys.npy": Path("pickled.npy").read_bytes()}), "not a vsd model"),
        (lambda: tampered({"vsd_model_format": 99}), "model format 99"),
    ):
        with pytest.raises(vsd.VsdError, match=cause):
            vsd.load(path())


@pytest.mark.parametrize("version", range(1, modelfile.FORMAT + 1))
def test_a_stored_model_of_each_format_tags_as_it_did(version):
    stored = ROOT / "tests" / "stored"
    tags = vsd.load(stored / f"model-{version}.vsd").tag(UNSEEN)
    expected = json.loads((stored / f"model-{version}.json").read_text())
    assert [tag.sense for tag in tags] == [tag["sense"] for tag in expected] == ["make", "ready"]
    assert [tag.confidence for tag in tags] == pytest.approx([tag["confidence"] for tag in expected], abs=0.02)


def test_german_gets_no_english_resource(index):
    rows = [
        {"text": f"{who} [[hält]] {what}.", "lemma": "halten", "sense": sense}
        for who in ("Er", "Sie")
        for what, sense in (
            ("eine Rede", "give"),
            ("einen Vortrag", "give"),
            ("den Ball", "hold"),
            ("das Glas", "hold"),
        )
    ]
    assert vsd.train(rows, parser="de_core_news_sm").about["features"] == ["lexical", "syntactic"]
    for group in ("wordnet", "encoder", "ddn"):
        with pytest.raises(vsd.VsdError, match="'de'"):
            vsd.train(rows, parser="de_core_news_sm", features=group)
    pairs = [f"hören {noun}" for noun in ("rede", "vortrag", "predigt")] + [
        f"werfen {noun}" for noun in ("ball", "glas", "stein")
    ]
    index.add(write("de.conllu", conllu(*pairs)), language="de")
    model = vsd.train(rows, parser="de_core_news_sm", features="ddn", index=index)
    assert senses(model, "Er hält eine Predigt. Er hält einen Stein.") == ["give", "hold"]


def test_a_long_context_is_cut_around_the_target():
    encoder, filler = Encoder(ENCODER), "and so on " * 300
    vectors = [
        encoder.encode(f"{before}she prepared dinner {filler}", [(len(before) + 4, len(before) + 12)])[0]
        for before in (filler, filler * 2)
    ]
    other = encoder.encode(f"{filler}she prepared dinner {filler}", [(len(filler) + 13, len(filler) + 19)])[0]
    assert np.array_equal(*vectors) and vectors[0] @ other < 0.9


def test_the_cache_spares_work_and_is_bounded(monkeypatch, tmp_path):
    monkeypatch.setenv("VSD_CACHE_DIR", str(tmp_path / "cache"))
    computed = []

    def ask(keys):
        return cached("test", keys, lambda new: [computed.append(key) or key.encode() * 50_000 for key in new], 1, "")

    assert ask(["a", "b", "a"]) == ask(["b", "a"]) == {"a": b"a" * 50_000, "b": b"b" * 50_000}
    assert computed == ["a", "b"]
    ask([str(number) for number in range(100)])
    assert sum(path.stat().st_size for path in (tmp_path / "cache").iterdir()) < 2**20


def test_scoring_a_models_file_on_its_training_data_says_so(caplog):
    vsd.train(PREPARE, features="object", output="model.vsd")
    with caplog.at_level("INFO", "vsd"):
        assert vsd.evaluate(PREPARE, "model.vsd").accuracy == 100
    assert "flatters" in caplog.text
