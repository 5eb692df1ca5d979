"""The page's desk for labelling, in a browser."""

import json
import re

import pytest
from playwright.sync_api import expect

import vsd
from tests.helpers import RAISING, write
from tests.vsd.web.browsing import downloaded, downloaded_rows, visit

DESK = "/?view=label&word=raise"


@pytest.fixture(scope="module")
def url(tmp_path_factory, serving):
    index = vsd.Index(tmp_path_factory.mktemp("site") / "index")
    index.add_texts(RAISING)
    with serving(index) as address:
        yield address


def name_senses(page, *names):
    page.bring_to_front()
    for name in names:
        page.get_by_label("Name a new sense").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name=name, exact=True)).to_be_focused()


def question(page):
    """As a row has it."""
    return re.sub("</?mark>", lambda tag: "]]" if "/" in tag[0] else "[[", page.inner_html("#question .sentence"))


def label(page, key):
    asked = question(page)
    page.keyboard.press(key)
    return asked


def labels(page, key="vsd labels raise"):
    stored = json.loads(page.evaluate("key => localStorage.getItem(key)", key))
    return [(row["text"], row["sense"]) for row in stored["rows"]]


def rename(page, old, new):
    page.once("dialog", lambda dialog: dialog.accept(new))
    page.get_by_role("button", name=f"Rename {old}").click()
    expect(page.get_by_role("button", name=old, exact=True)).to_have_count(0)


def test_labelling_by_keyboard_survives_a_reload_and_gives_a_model(page):
    visit(page, "/?view=label&word=raised")
    expect(page.locator("h1")).to_have_text("raise your own senses of the verb")
    name_senses(page, "money", "child")
    for _ in range(11):
        last = label(page, "2" if "widow" in question(page) else "1")
    page.reload()
    expect(page.locator(".history li")).to_have_count(11)
    page.keyboard.press("u")
    assert question(page) == last
    expect(page.locator("#estimate")).to_contain_text(re.compile(r"\d+% right, on 10 labels"))
    rows = downloaded(page, page.get_by_role("button", name="Download the rows")).read_bytes()
    model = vsd.load(downloaded(page, page.get_by_role("button", name="Download the model")))
    assert vsd.evaluate(write("rows.csv", rows), model).accuracy == 100
    assert model.tag("She raised three boys.")[0].sense == "child"


def test_two_tabs_store_a_sentence_once_and_undo_only_their_own(page, new_tab):
    other = new_tab()
    visit(other, DESK)
    visit(page, DESK)
    name_senses(page, "money", "child")
    assert question(page) == question(other)
    first = label(page, "1")
    expect(other.locator(".history li")).to_have_count(1)
    second = label(other, "2")
    expect(page.locator(".history li")).to_have_count(2)
    assert labels(page) == [(first, "money"), (second, "child")] and first != second
    page.keyboard.press("u")
    page.keyboard.press("u")
    assert labels(page) == [(second, "child")]


def test_a_tab_that_has_not_heard_of_a_merge_stores_no_other_sense(page, new_tab):
    visit(page, DESK)
    name_senses(page, "lift", "heighten", "demand", "rear")
    stale = new_tab()
    stale.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    visit(stale, DESK)
    rename(page, "lift", "heighten")
    stale.wait_for_function("() => !localStorage.getItem('vsd labels raise').includes('lift')")
    stale.get_by_role("button", name="lift", exact=True).click()
    expect(stale.locator("#notice")).to_contain_text("changed in another tab")
    asked = label(stale, "3")
    assert labels(stale) == [(asked, "demand")]


def test_one_action_changes_one_label(page):
    visit(page, DESK)
    name_senses(page, "money", "soup")
    first = question(page)
    page.get_by_role("button", name="money", exact=True).dblclick()
    assert labels(page) == [(first, "money")]
    corrector = page.get_by_label("The sense of sentence 1")
    corrector.focus()
    corrector.select_option("soup")
    second = label(page, "s")
    page.keyboard.press("m")
    assert labels(page) == [(first, "soup"), (second, "")]


def test_a_merge_and_starting_again_can_be_undone(page):
    visit(page, DESK)
    name_senses(page, "money", "cash")
    given = [(label(page, "1"), "money"), (label(page, "2"), "cash")]
    rename(page, "cash", "Money")
    assert [sense for _, sense in labels(page)] == ["money", "money"]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".history li")).to_have_count(0)
    page.keyboard.press("u")
    page.keyboard.press("u")
    assert labels(page) == given
    expect(page.locator(".keys li > :first-child")).to_have_text(["1money", "2cash"])


def test_a_sense_named_before_any_sentence_has_come_is_kept_under_the_lemma(page):
    page.route("**/api/suggest*", lambda route: None)
    page.goto("/?view=label&word=raised")
    name_senses(page, "money")
    page.goto(DESK)
    expect(page.get_by_role("button", name="money", exact=True)).to_be_visible()


def test_a_name_that_training_would_refuse_is_refused_at_once(page):
    visit(page, DESK)
    name_senses(page, "help")
    for name, said in (("help?", "read as “help”"), ("N/A", "no sense"), ("a|b", "a list"), ("Ｈｅｌｐ", "as “help”")):
        page.get_by_label("Name a new sense").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text(re.compile(f"{re.escape(name)}.*{said}"))
    expect(page.locator(".keys li")).to_have_count(1)


def test_labels_from_release_2_are_kept(page):
    texts = [f"The club [[raised]] {noun}." for noun in ("cash", "twins", "hope")]
    places = [(0, 0), (1, 1), (2, None), (0, 0), (1, None)]
    old = {"senses": ["money", "child"], "rows": [{"text": texts[at], "sense": sense} for at, sense in places]}
    visit(page, "/")
    page.evaluate("old => localStorage.setItem('vsd labels raise', old)", json.dumps(old))
    visit(page, "/?view=label")
    page.get_by_role("link", name="raise verb").click()
    third = label(page, "2")
    assert labels(page) == [(texts[0], "money"), (texts[1], "child"), (texts[2], ""), (third, "child")]


def test_a_nouns_rows_are_loaded_back_as_a_spreadsheet_leaves_them(page):
    visit(page, "/?view=label&word=schools")
    expect(page.locator("h1")).to_have_text("school your own senses of the noun")
    name_senses(page, "=école")
    asked = label(page, "1")
    (row,) = downloaded_rows(page, page.get_by_role("button", name="Download the rows"))
    assert (row["text"], row["pos"]) == (asked, "noun")
    page.keyboard.press("u")
    lines = ["text;sense;lemma;pos", ";".join(row.values()), "We [[ate]].;dine;eat;verb", "A [[school]].;;school;noun"]
    page.set_input_files("[type=file]", write("rows.csv", "\r\n".join(lines).encode("cp1252")))
    expect(page.locator("#notice")).to_have_text("Loaded 1 label, and left out 1 of other words.")
    assert labels(page, "vsd noun labels school") == [(asked, "=école")]
    page.set_input_files("[type=file]", write("other.csv", "a,b\n1,2\n"))
    expect(page.locator("#notice")).to_contain_text(re.compile("^The file: .*`sense`"))
