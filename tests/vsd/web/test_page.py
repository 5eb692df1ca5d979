"""The page's views, in a browser."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import vsd
from tests.helpers import KITCHEN, RAISING, conllu, write
from tests.vsd.web.browsing import downloaded, downloaded_rows, open_view, search, settled, visit

MARKUP = "<img/src=x/onerror=alert(1)>"
ODD_PARTY = 'The "Why?" party'
AXE = Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js"
# A date inside another, a paragraph in two parts, a noun twice with one verb, and "take" in and out of its idiom.
REPEATED = "The meeting took place in the old town hall on a cold and rainy day, and all the Americans came."
DEBATES = [
    {"date": "2021", "side": "Ayes", "text": f"We create jobs and more jobs. We cannot create wealth.\n\n{REPEATED}"},
    {
        "date": "2021-06",
        "side": "Noes",
        "text": f"They will create jobs. He took the place of an American.\n\n{REPEATED}",
    },
    {"date": "2021-06-03", "side": "Noes", "text": "Talks take place. We did not create jobs. You cannot take it."},
    {
        "date": "2022",
        "side": "Ayes",
        "text": "Hard-working people created a controversial law. They quickly took a vote.",
    },
]


@pytest.fixture(scope="module")
def url(tmp_path_factory, serving):
    folder = tmp_path_factory.mktemp("site")
    index = vsd.Index(folder / "index")
    write(folder / "2023" / "report.conllu", conllu("serve dinner", f"serve {MARKUP}", "offer tea", "make offer"))
    write(folder / "2024" / "report.conllu", conllu("serve dinner", *["pour tea"] * 1_060))
    index.add([folder / "2023", folder / "2024"], "reports")
    odd = {"party": ODD_PARTY, "note": "=1+1\x1b[2J\u202e"}
    index.add_texts([*RAISING, {"text": "It rained. We serve soup. Then we left the café.", **odd}], "speeches")
    index.add_texts(DEBATES, "debates")
    with serving(index) as address:
        yield address


def test_search_by_keyboard_read_sentences_and_come_back(page):
    page.goto("/")
    settled(page)
    page.keyboard.press("/")
    page.keyboard.type("ser")
    expect(page.get_by_role("option", name="serve")).to_be_visible()
    expect(page.locator("#suggestions li")).to_have_text(["serve"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("serve verb")
    steps = page.evaluate("history.length")
    page.get_by_role("button", name="Search").press("Enter")
    settled(page)
    assert page.evaluate("history.length") == steps
    count = page.get_by_role("link", name="2 records with dinner")
    count.press("Enter")
    expect(page.locator("aside")).to_be_focused()
    expect(page.locator("aside cite")).to_have_text(["2023/report.conllu", "2024/report.conllu"])
    page.keyboard.press("Escape")
    expect(count).to_be_focused()
    page.go_back()
    page.reload()
    expect(page.locator("aside")).to_contain_text("2 of 2 records")


def test_late_completions_leave_the_chosen_word_chosen(page):
    held = []
    page.route("**/complete?prefix=ser*", lambda route: held.append(route))
    visit(page, "/")
    page.locator("#word").fill("se")
    expect(page.locator("#suggestions li")).to_have_text(["serve"])
    page.keyboard.type("r")
    page.keyboard.press("ArrowDown")
    for _ in range(1_000):
        if held:
            break
        page.wait_for_timeout(10)
    held[0].fulfill(json=["sermon", "serve"])
    expect(page.locator("#suggestions li")).to_have_text(["sermon", "serve"])
    expect(page.locator("#suggestions [aria-selected=true]")).to_have_text("serve")


def test_corpus_text_stays_text(page):
    page.goto("/?word=serve")
    page.get_by_role("link", name=f"1 record with {MARKUP}").click()
    expect(page.locator("aside mark").last).to_have_text(MARKUP)
    assert MARKUP in downloaded(page, page.locator("aside").get_by_role("link", name="CSV")).read_text(encoding="utf-8")
    page.get_by_role("link", name="Open in the concordance").click()
    expect(page.locator(".lines .rest")).to_contain_text([MARKUP])
    assert page.locator("img").count() == 0


def test_a_downloaded_table_cannot_drive_a_terminal_or_a_spreadsheet(page):
    page.goto("/?view=concordance&word=soup")
    (row,) = downloaded_rows(page, page.get_by_role("link", name="CSV"))
    assert row["note"] == "'=1+1\\x1b[2J\\u202e"


def test_a_search_finds_a_phrase_in_all_its_forms_and_knows_a_pattern(page):
    visit(page, "/")
    search(page, "leave the cafe")
    expect(page.locator(".lines mark:visible")).to_have_text(["left the café"])
    search(page, "cannot")
    expect(page.locator(".lines mark:visible")).to_have_text(["cannot"] * 2)
    search(page, "took")
    expect(page.locator(".lines mark:visible")).to_have_text(["took", "took", "take", "take", "took"])
    page.get_by_label("A phrase's words").select_option("typed")
    expect(page.locator("main h2").first).to_contain_text("3 hits")
    open_view(page, "Tag")
    search(page, "'a' 'vote'")
    expect(page.locator(".lines mark:visible")).to_have_text(["a vote"])


@pytest.mark.parametrize(
    "view",
    [
        "word=create",
        "word=job",
        "word=controversial",
        "view=senses&word=take place",
        "view=senses&word=create&inventory=propbank",
        "view=senses&word=job&sample=2",
        "view=trends&word=take place&by=date",
        "view=charts&word=create&beside=take place&by=date",
        "view=charts&word=took&by=side",
        "view=collocates&word=create&of=nouns",
        "view=events&verb=create&by=date",
        "view=words&n=2&in.side=Ayes",
        "view=words&of=nouns&to.date=2021",
        "view=keywords&of=records&in.side=Ayes",
        "view=keywords&of=nouns&in.side=Noes",
        "view=keywords&of=adjectives",
        "view=compare&word=create&with=part&in.side=Ayes",
        "view=compare&word=create&with=part&against.in.side=Noes&relation=senses",
    ],
)
def test_each_count_leads_to_just_so_many_lines(page, view):
    visit(page, f"/?corpus=debates&{view}")
    counts = page.eval_on_selector_all("main [data-count]", "all => all.map((a) => [a.href, a.dataset.count])")
    assert counts
    shown = page.locator("main a.count:not([data-count])").all_inner_texts()
    assert not any(map(str.isdecimal, shown))
    total = page.locator("aside .quiet, main .card:has(.lines, .events) h2").first
    for address, count in sorted(counts, key=lambda pair: -int(pair[1]))[:5]:
        page.evaluate("async (address) => (await import('./state.js')).go(address)", address)
        settled(page)
        assert re.search(r"(\d+) (hit|record|event)", total.text_content())[1] == count, address


def test_a_noun_that_a_verb_has_twice_has_two_lines(page):
    page.goto("/?word=create")
    page.get_by_role("link", name="4 records with job").click()
    expect(page.locator("aside .quiet")).to_contain_text("4 records, in these 3 uses")
    page.get_by_role("link", name="Open in the concordance").click()
    expect(page.locator(".lines mark:visible").nth(1)).to_have_text("create jobs and more jobs")
    expect(page.locator("main h2").first).to_contain_text("4 hits")


def test_a_count_that_is_scaled_up_from_a_sample_says_so(page):
    page.goto("/?view=senses&word=raise&sample=10")
    expect(page.locator("main")).to_contain_text("about 24 uses. The counts are of a sample of 10 uses")
    page.get_by_role("link", name="10 uses").first.click()
    expect(page.locator("main h2").first).to_contain_text("10 hits among 10 uses taken at random")
    page.get_by_role("link", name="Tag them all").click()
    expect(page.locator("main h2").first).to_contain_text("24 hits")
    page.goto("/?view=clusters&word=raise&sample=12")
    expect(page.locator("main h2").first).to_contain_text(re.compile(r"\d+ in the sample, so about \d+ uses"))
    rows = downloaded_rows(page, page.get_by_role("link", name="CSV of the sentences"))
    assert len(rows) == 12 and rows[0]["sense"] == "cluster 1" and "[[raised]]" in rows[0]["text"]
    rows = downloaded_rows(page, page.get_by_role("link", name="CSV", exact=True))
    assert list(rows[0]) == ["frequency", "nouns", "verbs", "modifiers"]


def test_downloads_are_whole(page):
    page.goto("/?view=concordance&word=pour")
    assert len(downloaded_rows(page, page.get_by_role("link", name="CSV"))) == 1_060
    page.goto("/?word=pour")
    page.get_by_role("link", name="1,060 records with tea").click()
    assert len(downloaded_rows(page, page.locator("aside").get_by_role("link", name="CSV"))) == 1_060
    patterns = downloaded_rows(page, page.locator(".card", has_text="patterns").get_by_role("link", name="CSV"))
    assert [(row["pattern"], row["frequency"]) for row in patterns] == [("transitive", "1060")]
    page.goto("/?word=school")
    (row,) = downloaded_rows(page, page.locator(".card", has_text="… school").get_by_role("link", name="CSV"))
    assert (row["word"], row["frequency"]) == ("new", "18")
    page.goto("/?view=events&word=pour")
    assert len(downloaded_rows(page, page.get_by_role("link", name="CSV without senses"))) == 1_060


def test_the_sentence_panel_keeps_its_place(page):
    page.set_viewport_size({"width": 1200, "height": 500})
    page.goto("/?word=tea")
    page.get_by_role("link", name="1,060 records with pour").click()
    page.get_by_role("link", name="1 record with offer").click()
    expect(page.locator(".chosen")).to_contain_text("offer")
    page.go_back()
    expect(page.locator(".chosen")).to_contain_text("pour")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("aside li").nth(10)).to_be_focused()
    expect(page.locator("aside li").nth(9)).to_be_in_viewport()
    expect(page.locator("aside li").first).not_to_be_in_viewport()
    page.get_by_role("link", name="Senses").focus()
    page.keyboard.press("Escape")
    expect(page.locator("aside")).to_be_hidden()


def test_the_concordance_pages_sorts_samples_and_opens_a_line(page):
    page.set_viewport_size({"width": 1200, "height": 500})
    page.goto("/?view=concordance")
    page.get_by_label("A phrase or a pattern", exact=True).fill("tea")
    page.keyboard.press("Enter")
    expect(page.locator(".lines li")).to_have_count(50)
    page.get_by_role("link", name="Next").last.press("Enter")
    expect(page.locator(".pager").first).to_contain_text("Page 2 of 22")
    assert page.evaluate("scrollY") == 0
    page.get_by_label("Lines", exact=True).select_option("50")
    expect(page.get_by_role("link", name="Another sample")).to_be_visible()
    page.goto("/?view=concordance&word=serve&corpus=speeches&sort=left")
    left, match = (page.locator(part).first.bounding_box() for part in (".lines .left span", ".lines mark"))
    assert left["x"] + left["width"] == pytest.approx(match["x"], abs=2)
    page.locator(".lines summary").press("Enter")
    expect(page.locator(".around")).to_contain_text(
        re.compile(r"It rained\. We serve soup\. Then we left.*Why\?", re.S)
    )


def test_a_scope_is_chosen_from_values_and_follows_the_user(page):
    page.goto("/?view=concordance&word=raise")
    page.get_by_role("button", name="Change").press("Enter")
    page.get_by_label("Narrow by").select_option("party")
    page.get_by_label("Blue").press("Space")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("Green")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_label("A filter of your own")).to_be_focused()
    page.get_by_label("Narrow by").select_option("year")
    page.get_by_label("To", exact=True).fill("2001")
    page.keyboard.press("Enter")
    expect(page.locator("#size")).to_have_text("48 words")
    expect(page.locator("main h2").first).to_contain_text("6 hits")
    page.get_by_role("link", name="Senses").click()
    expect(page.locator("main strong")).to_have_text(["100%"])
    page.get_by_role("link", name="Remove year to 2001").click()
    expect(page.locator("main strong")).to_have_text(["50%", "50%"])
    page.goto(f"/?view=concordance&word=serve&in.party={ODD_PARTY}")
    expect(page.locator("main h2").first).to_contain_text("1 hit ")


def test_an_entrys_counts_lead_to_their_lines(page):
    page.goto("/?view=senses&word=raise")
    page.get_by_label("Inventory").select_option("propbank")
    expect(page.locator("main")).to_contain_text("raise.02")
    page.get_by_role("link", name="club 6").press("Enter")
    expect(page.locator(".lines .left")).to_have_text(["The club "] * 6)
    page.get_by_role("link", name="Remove the verb “raise” as").click()
    expect(page.locator("main h2").first).to_contain_text("24 hits")


def test_a_noun_has_senses_and_its_doubtful_lines_are_marked(page):
    page.goto("/?view=senses&word=schools&pos=noun&inventory=propbank")
    page.get_by_role("link", name="Use WordNet's senses").click()
    expect(page.locator("h1")).to_have_text("school senses of the noun")
    page.goto("/?view=senses&word=place&pos=noun")
    sense = page.locator(".card p:has(.doubtful)").first
    doubtful = int(sense.locator(".doubtful").inner_text().split()[0])
    sense.get_by_role("link").click()
    expect(page.locator(".lines .doubtful")).to_have_count(doubtful)


def test_events_set_denied_and_modal_uses_apart(page):
    visit(page, "/?word=jobs")
    open_view(page, "Events")
    expect(page.get_by_label("To whom or what")).to_have_value("jobs")
    statuses = page.get_by_role("navigation", name="Did it happen?").get_by_role("link")
    expect(statuses).to_have_text(["3 in all", "1 said to happen", "1 denied", "1 modal"])
    expect(page.locator(".events td:nth-child(4)")).to_have_text(["said to happen", "future", "denied"])
    rows = downloaded_rows(page, page.get_by_role("link", name="CSV", exact=True))
    assert [(row["sense"], row["negated"]) for row in rows] == [("create.01", it) for it in ("False", "False", "True")]
    page.get_by_label("By", exact=True).select_option("side")
    page.locator(".serie-1 rect.live").click()
    expect(page.locator(".events .sentence")).to_have_text(["We did not create jobs."])
    page.get_by_label("Who", exact=True).fill("they")
    page.keyboard.press("Enter")
    expect(page.locator(".events .sentence")).to_have_text(["They will create jobs."])
    open_view(page, "Words")
    open_view(page, "Events")
    expect(page.get_by_label("Who", exact=True)).to_have_value("they")


def test_what_was_typed_or_chosen_outlasts_a_change_of_view_or_of_scope(page):
    visit(page, "/?view=concordance&query=[lemma='raise']&inventory=propbank")
    for view in ("Tag", "Sketch", "Concordance"):
        open_view(page, view)
    box = page.get_by_label("A phrase or a pattern", exact=True)
    expect(box).to_have_value("[lemma='raise']")
    box.fill("not sent yet")
    page.get_by_role("button", name="Change").click()
    page.get_by_label("reports").uncheck()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#scope strong")).to_have_text("debates, speeches")
    expect(box).to_have_value("not sent yet")
    search(page, "raise")
    expect(box).to_have_value("raise")
    open_view(page, "Senses")
    expect(page.get_by_label("Inventory")).to_have_value("propbank")


def test_a_chart_has_intervals_downloads_and_leads_to_its_lines(page):
    page.goto("/?view=charts&query=[lemma='raise']&by=year&bin=5")
    expect(page.get_by_role("img", name="Hits of the pattern, per million words")).to_be_visible()
    expect(page.locator(".chart .ci")).to_have_count(4)
    assert "<svg" in downloaded(page, page.get_by_role("button", name="SVG")).read_text(encoding="utf-8")
    assert "2000,6,48," in downloaded(page, page.get_by_role("link", name="CSV")).read_text(encoding="utf-8")
    page.locator(".chart .live").nth(2).click()
    expect(page.locator(".lines .left")).to_have_text(["The widow "] * 6)
    expect(page.get_by_role("link", name="Remove the pattern, year: 2000 to under 2005")).to_be_visible()


def test_a_comparisons_links_keep_to_the_scope_that_is_shown(page):
    page.goto("/?view=compare&word=serve&corpus=reports&against_corpus=speeches")
    page.get_by_role("link", name="1 record with soup").click()
    expect(page.locator("aside .sentence")).to_have_text("We serve soup.")
    page.get_by_role("link", name="dinner", exact=True).press("Enter")
    expect(page.locator("h1")).to_contain_text("dinner noun, in 2 records")
    expect(page.locator("#scope strong")).to_have_text("reports")
    page.go_back()
    page.get_by_role("link", name="soup", exact=True).click()
    expect(page.locator("h1")).to_contain_text("soup noun, in 1 record")
    page.goto("/?view=compare&word=raise&with=part&in.party=Blue&to.year=2001")
    expect(page.locator("main th")).to_have_text(["party: Blue, year to 2001", "the rest"])


def test_compare_takes_all_the_users_text_and_says_which_part_of_speech(page):
    page.goto("/?view=compare&word=offer")
    page.get_by_label("With", exact=True).select_option("corpus")
    page.get_by_label("The other corpus").select_option("builtin:news")
    expect(page.locator("main th")).to_have_text(["debates, reports, speeches", "builtin:news"])
    expect(page.get_by_label("The other word")).to_have_count(0)
    page.get_by_label("As", exact=True).select_option("noun")
    expect(page.locator("main h2").first).to_contain_text("For the noun “offer”, 1 of the top 50 is shared")


def test_tagging_loses_no_text_and_keeps_it_out_of_the_address(page):
    page.goto("/?view=tag#text=An+old+bookmark.")
    box = page.get_by_label("Text to tag")
    expect(box).to_have_value("An old bookmark.")
    box.evaluate("box => { box.value = 'a'.repeat(50001); box.dispatchEvent(new Event('input')); }")
    expect(page.locator("#length")).to_contain_text("50,001 characters")
    expect(page.get_by_role("button", name="Tag it")).to_be_disabled()
    expect(page.get_by_role("button", name="Try a sample")).to_be_hidden()
    assert len(box.input_value()) == 50_001
    box.fill("😀😀 She prepared dinner for six. We never prepared for war.")
    page.get_by_role("button", name="Tag it").press("Enter")
    expect(page.locator(".word")).to_contain_text(["prepared1", "prepared2"])
    page.reload()
    page.locator(".word").last.press("Enter")
    expect(page.locator(".sense:focus")).to_contain_text(re.compile("denied.*We never prepared for war."))
    expect(page.locator(".sense").first).to_contain_text(re.compile("eating.*Confidence.*object dinner.*Why", re.S))
    page.get_by_role("button", name="Show in the text").first.click()
    expect(page.locator(".word").first).to_be_focused()
    page.get_by_label("Words to tag").select_option("noun")
    expect(page.locator(".word")).to_contain_text(["dinner1", "war2"])
    assert page.evaluate("location.search + location.hash") == "?view=tag&parts=noun"


def test_no_word_of_the_text_is_a_dead_end(page):
    for word, linked in (("people", "hard-work"), ("law", "controversial")):
        page.goto(f"/?word={word}")
        page.get_by_role("link", name=re.compile(f"^{linked}")).click()
        expect(page.locator("h1")).to_contain_text(linked)
        expect(page.locator("main .card").first).to_be_visible()
    page.goto("/?word=controversial&pos=noun")
    expect(page.locator(".lines mark:visible")).to_have_text(["controversial"])


def test_nothing_found_offers_ways_on_with_the_word_that_is_missing(page):
    page.goto("/?view=compare&word=tea&other=dinnr")
    expect(page.get_by_role("link", name="Find “dinnr” in the text")).to_be_visible()
    page.goto("/?word=dinnr&in.party=Blue")
    expect(page.get_by_role("alert")).to_contain_text("(party: Blue)")
    page.get_by_role("link", name="Search all your text").click()
    expect(page.get_by_role("link", name="Look in builtin:news")).to_be_visible()
    page.get_by_role("link", name="dinner").click()
    expect(page.locator("h1")).to_contain_text("dinner noun")


def test_the_page_follows_an_index_that_changes(browser, serving, index):
    index.import_records(write("kitchen.tsv", KITCHEN), "kitchen")
    index.add_texts([{"text": "It was late. We serve tea.", "party": it} for it in ("Blue", "Green")], "texts")
    with serving(index) as address, browser.new_page(base_url=address) as page:
        visit(page, "/?view=concordance&word=serve")
        index.add_texts([{"text": "It was early. They serve eggs.", "party": "Red"}, "Hello."], "added")
        page.locator(".lines summary").first.click()
        expect(page.locator(".around .sentence").first).to_have_text("It was late. We serve tea.")
        page.get_by_role("button", name="Change").click()
        expect(page.get_by_role("checkbox", name="added")).to_be_checked()
        visit(page, "/?word=serve&corpus=added&corpus=texts&in.party=Blue")
        index.remove("texts")
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(page.locator("#scope")).to_contain_text("texts is no longer in the index")
        expect(page.get_by_role("alert")).to_contain_text("No document fits your choice, which is party: Blue.")
        index.remove("added")
        page.get_by_role("link", name="Sketch").click()
        expect(page.locator("#scope")).to_contain_text("cannot be narrowed by party")
        expect(page.locator("main")).to_contain_text("stew")
        index.remove("kitchen")
        for path, shown in (
            ("/", "Things to try"),
            ("/?word=tea", "sip"),
            ("/?view=compare&word=tea&other=beer", "shared"),
        ):
            page.goto(path)
            expect(page.locator("main")).to_contain_text(shown)
            expect(page.locator("#scope strong")).to_have_text("builtin:news")


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/", "speeches"),
        ("/?view=concordance&query=raise&word=raise&sense=raise.03&inventory=propbank", "6 hits"),
        ("/?view=collocates&word=raise", "widow"),
        ("/?view=events&word=create", "create.01"),
        ("/?view=words&of=adjectives", "controversial"),
        ('/?word=school&show={"verb":"new","noun":"school","relation":"modifier"}', "of 18 records"),
        ("/?view=senses&word=raise", "75%"),
        ("/?view=senses&word=raise&inventory=none", "2 clusters"),
        ("/?view=similar&word=money", "cash"),
        ("/?view=charts&of=senses&word=raise&by=party", "Sense 2"),
        ("/?view=keywords&in.party=Blue&of=nouns", "widow"),
        ("/?view=compare&word=raise&with=part&relation=senses&in.party=Blue", "The senses of"),
        ("/?view=label&word=raise", "Which sense"),
        ("/?view=tag#text=We+ate+rice.", "Confidence"),
        ("/?word=fond&corpus=builtin:news", "fond of …"),
        ("/?word=dinner&rank=best", "That did not work"),
    ],
)
def test_every_view_has_a_url_fits_a_phone_and_is_accessible(page, path, shown):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(path)
    expect(page.locator("#columns")).to_contain_text(shown)
    settled(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    if not AXE.exists():
        pytest.skip("the accessibility check needs axe-core, which `make test` installs with npm")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    for scheme, rules in (("light", {}), ("dark", {"runOnly": "color-contrast"})):
        page.emulate_media(color_scheme=scheme)
        script = "async (rules) => (await axe.run({ resultTypes: ['violations'], ...rules })).violations"
        assert [(each["id"], each["nodes"][0]["html"]) for each in page.evaluate(script, rules)] == []


def test_a_slow_answer_holds_up_no_other_and_a_lost_server_is_said_so(page):
    page.route("**/api/sketch?*senses=true*", lambda route: None)
    page.goto("/?view=senses&word=raise")
    expect(page.locator("main").get_by_role("status")).to_have_text("Tagging its uses…")
    page.get_by_role("link", name="Concordance").click()
    expect(page.locator("main h2").first).to_contain_text("24 hits")
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_role("link", name="Sketch").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
