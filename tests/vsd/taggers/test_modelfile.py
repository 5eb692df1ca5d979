import json
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

import vsd
from tests.helpers import PREPARE, ROOT
from tests.vsd.helpers import UNSEEN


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
        (lambda: tampered(**{"verbs.json": '{"prepare": [["a", "b"], 1, {}]}'}), "not a vsd model"),
        (lambda: tampered({"inventory": "wordnet"}), "not a vsd model"),
        (lambda: tampered({"vsd_model_format": 99}), "model format 99"),
    ):
        with pytest.raises(vsd.VsdError, match=cause):
            vsd.load(path())


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_model_of_each_format_tags_as_it_did(version):
    stored = ROOT / "tests" / "stored"
    tags = vsd.load(stored / f"model-{version}.vsd").tag(UNSEEN)
    expected = json.loads((stored / f"model-{version}.json").read_text())
    assert [tag.sense for tag in tags] == [tag["sense"] for tag in expected] == ["make", "ready"]
    assert [tag.confidence for tag in tags] == pytest.approx([tag["confidence"] for tag in expected], abs=0.02)


@pytest.mark.parametrize("name", ["model-1.vsd", "model-2.vsd", "builtin-1.vsd"])
def test_an_old_model_is_saved_whole_in_todays_format(name):
    old = vsd.load(ROOT / "tests" / "stored" / name)
    old.save("copy.vsd")
    copy = vsd.load("copy.vsd")
    text = f"{UNSEEN} The meeting took place."
    assert copy.about["vsd_model_format"] == 3 and copy.verbs == old.verbs
    assert copy.tag(text, explain=True, alternatives=9) == old.tag(text, explain=True, alternatives=9)


def test_a_model_with_release_2s_encoder_tags_as_it_did_and_is_saved_whole(monkeypatch):
    shown = subprocess.run(["git", "show", "68af43a:vsd/taggers/data/small.vsd"], cwd=ROOT, capture_output=True)
    if shown.returncode:
        pytest.skip("It needs the history in git.")
    Path("old.vsd").write_bytes(shown.stdout)
    old = vsd.load("old.vsd")
    text = "She prepared dinner, and the wedding took place."
    tags = old.tag(text, pos="all")
    assert [(tag.synset, tag.confidence) for tag in tags] == [
        ("cook.v.02", pytest.approx(0.83, abs=0.02)),
        ("happen.v.01", pytest.approx(1, abs=0.02)),
    ]
    old.save("new.vsd")
    monkeypatch.setattr("vsd.taggers.old_formats.base_files", None)
    assert vsd.load("new.vsd").tag(text) == tags


def test_glosses_that_release_1_stored_untidy_are_shown_tidy():
    glosses = {"make%2:36:00::": ["make.v.03", "make or cause to be; ; ; - Shakespeare"], "own": ["", "mine; ; yours"]}
    model = vsd.load(tampered(**{"glosses.json": json.dumps(glosses)}))
    assert model.describe("make%2:36:00::") == ("make.v.03", "make or cause to be")
    assert model.describe("own") == (None, "mine; ; yours")
