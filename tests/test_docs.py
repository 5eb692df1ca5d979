"""The manual's `console` blocks show real output, its Python runs, and its links lead somewhere."""

import csv
import re
import shlex
import subprocess
import sys
from difflib import SequenceMatcher

import pytest

from recipes import reference
from tests.helpers import ROOT, VSD, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def runs(prompt):
    shown = "".join(block for page in PAGES for block in blocks(page, "console"))
    found = re.findall(rf"(?m)^{prompt}\$ (.*)\n((?:(?!\w*\$ ).*\n)*)", shown)
    return pytest.mark.parametrize(("command", "shown"), found, ids=[command for command, _ in found])


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The tutorial's folder, made by the tutorial's own commands."""
    folder = tmp_path_factory.mktemp("study")
    *_, save, add = blocks(ROOT / "docs" / "tutorial.md", "sh")[1].splitlines()
    subprocess.run([sys.executable, *shlex.split(save)[1:]], cwd=folder, check=True)
    subprocess.run([*VSD, *shlex.split(add)[1:]], cwd=folder, check=True)
    return folder


@runs("study")
def test_a_command_of_the_study_prints_what_is_shown(cli, study, monkeypatch, command, shown):
    # Another processor may round differently, and so parse a few words of the two million differently.
    def cell(word):
        return float(word.replace(",", "")) if re.fullmatch(r"-?\d[\d,]*(\.\d+)?", word) else word

    monkeypatch.chdir(study)
    printed = cli(*shlex.split(command)[1:]).out
    if "--sense" in command:  # It may also tag a few uses differently, and so choose another example.
        assert SequenceMatcher(None, printed.split(), shown.split(), autojunk=False).ratio() > 0.7
        return
    expected = [it if isinstance(it, str) else pytest.approx(it, rel=0.02) for it in map(cell, shown.split())]
    assert list(map(cell, printed.split())) == expected


def test_the_readmes_table_of_events_is_true(cli, study, monkeypatch):
    monkeypatch.chdir(study)
    command, table = re.findall(r"`vsd (events .*)` writes .*\n\n((?:\|.*\n)+)", PAGES[0].read_text(encoding="utf-8"))[
        0
    ]
    columns, _, *shown = (line.strip("| ").split(" | ") for line in table.splitlines())
    cli(*shlex.split(command))
    with (study / "taxes.csv").open(encoding="utf-8-sig") as written:
        assert [[row[name] for name in columns] for row in csv.DictReader(written)] == shown


@runs("")
def test_a_command_prints_what_is_shown(cli, command, shown):
    # The encoder's integer arithmetic differs a little from one processor to another.
    confidence = r"\d+%" if " tag " in command else "^$"
    assert re.sub(confidence, "", cli(*shlex.split(command)[1:]).out) == re.sub(confidence, "", shown)


def test_the_python_page_runs(capsys):
    write("articles/a.txt", "The pupils served dinner.")
    exec("\n".join(blocks(ROOT / "docs" / "python.md", "python")), {})
    printed = capsys.readouterr().out
    assert "cook 1 " in printed and "cook.01 1.0" in printed and "prepare%2" in printed and printed.endswith("100.0\n")


def test_the_second_tutorial_runs(study, monkeypatch):
    monkeypatch.chdir(study)
    made = {}
    exec("\n".join(blocks(ROOT / "docs" / "tutorial-events.md", "python")), made)
    assert {"Democratic", "Republican"} <= set(made["recent"]["party"]) and 0 < made["is_illegal"].mean() < 1
    assert 0 < len(made["agents"]) < len(made["doing"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings], (path, anchor)


def test_the_reference_of_options_is_up_to_date():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "Run: python -m recipes.reference"


def test_the_table_of_records_is_true(index):
    table = (ROOT / "docs" / "indexing.md").read_text(encoding="utf-8").partition("| Text | Records | Rule |")[2]
    rows = [line.split(" | ") for line in table.partition("\n\n")[0].splitlines()[2:]]
    assert len(rows) > 5
    for number, (text, shown, _) in enumerate(rows):
        index.add_texts(text.removeprefix("| "), str(number))
        found = {" ".join(record[1:]) for record in index.records(str(number))}
        assert found == set(shown.split("; ")) - {"none"}
