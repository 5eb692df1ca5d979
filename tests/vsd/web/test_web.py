import re
import shutil
import subprocess

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

import vsd
from tests.helpers import KITCHEN, VSD, conllu, write
from vsd.web.routes import make_app

MARKUP = "<img/src=x/onerror=alert(1)>"


@pytest.fixture
def client(index):
    index.add(write("a.conllu", conllu("eat pie", "eat pie", "eat =cmd", "bake pie")))
    return TestClient(make_app(index), base_url="http://localhost:8000")


def test_the_api_answers_and_sees_new_text_without_a_restart(client, index):
    assert client.get("/api/sketch?word=eat").json()["rows"][0]["noun"] == "pie"
    assert client.get("/api/complete?prefix=P").json() == ["pie"]
    assert client.get("/api/neighbors?noun=soup").status_code == 404
    index.add(write("b.conllu", conllu("cook soup")))
    assert client.get("/api/neighbors?noun=soup").json()[0]["verb"] == "cook"
    assert client.get("/api/examples?verb=eat&noun=pie").json()["total"] == 2
    assert "/api/compare" in client.get("/openapi.json").json()["paths"]


def test_csv_holds_no_formula(client):
    assert "eat,object,'=cmd,1" in client.get("/api/arguments?verb=eat&format=csv").text


@pytest.mark.parametrize(
    ("method", "url", "options", "status"),
    [
        ("GET", "/api/corpora", {"headers": {"Host": "evil.example"}}, 400),
        ("POST", "/api/tag", {"headers": {"Origin": "http://evil.example"}, "json": {"text": "x"}}, 403),
        ("POST", "/api/tag", {"json": {"text": "x" * 60_000}}, 422),
        ("POST", "/api/tag", {"json": {"text": "x" * 500_000}}, 413),
        ("POST", "/api/tag", {"content": iter([b"{}"])}, 411),
        ("GET", f"/api/sketch?word={'x' * 9_000}", {}, 414),
        ("GET", "/api/sketch?word=eat&top=99999", {}, 422),
        ("GET", "/api/sketch?word=eat&relation=x", {}, 400),
        ("GET", "/api/sketch?word=eat&corpus=../index_store", {}, 404),
        ("GET", "/%2e%2e/api.py", {}, 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_with_a_reason(client, method, url, options, status):
    response = client.request(method, url, **options)
    assert response.status_code == status and isinstance(response.json()["detail"], str)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A real server and a real browser."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the browser tests need Chromium on the PATH")
    folder = tmp_path_factory.mktemp("site")
    index = vsd.Index(folder / "index")
    index.import_records(write(folder / "kitchen.tsv", KITCHEN), "kitchen")
    index.add(write(folder / "a.conllu", conllu("serve dinner", f"serve {MARKUP}")), "texts")
    with subprocess.Popen(
        [*VSD, "serve", "--port", "0", "--index", index.path], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            with sync_playwright() as playwright:
                yield url, playwright.chromium.launch(executable_path=chromium)
        finally:
            server.kill()


@pytest.fixture
def page(site):
    url, browser = site
    opened, faults = browser.new_page(base_url=url), []
    opened.on("pageerror", faults.append)
    opened.on("dialog", faults.append)
    opened.on("request", lambda request: request.url.startswith((url, "blob:")) or faults.append(request.url))
    expect.set_options(timeout=30_000)
    yield opened
    opened.close()
    assert faults == []


def test_search_by_keyboard_read_sentences_and_go_back(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("ser")
    expect(page.get_by_role("option", name="serve")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("serve verb")
    page.get_by_role("link", name="dinner").press("Enter")
    expect(page.locator("aside mark")).to_have_text(["serve", "dinner"])
    page.reload()
    expect(page.locator("aside")).to_contain_text("1 of 8")
    page.go_back()
    expect(page.locator("aside")).to_have_count(0)


def test_choices_downloads_and_corpus_text_as_text(page):
    page.goto("/?word=serve")
    page.get_by_label("Corpus").select_option("texts")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("aside mark").last).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.locator("aside").get_by_role("link", name="CSV").click()
    assert MARKUP in download.value.path().read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("/", "kitchen"),
        ("/?word=serve&view=uses", "Things that you also"),
        ("/?word=dinner&view=similar", "breakfast"),
        ("/?view=compare&word=dinner&other=child", "1 of their top 20 are shared"),
        ("/?view=compare&word=serve&corpus=kitchen&corpus=texts", "per million records"),
        ("/?word=fond&corpus=builtin:news", "fond of …"),
        ("/?word=arrest&pos=verb&corpus=builtin:news", "arrest and …"),
        ("/?word=dinnr", "Did you mean: dinner"),
        ("/?word=dinner&rank=best", "That did not work"),
    ],
)
def test_every_view_has_a_url_and_fits_a_phone(page, url, shown):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(url)
    expect(page.locator("main")).to_contain_text(shown)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_tagging_pasted_text(page):
    page.goto("/?view=tag")
    page.get_by_label("Text to tag").fill("😀😀 She prepared dinner for six.")
    page.get_by_role("button", name="Tag its verbs").click()
    expect(page.locator(".verb")).to_have_text(["prepared"])
    expect(page.locator(".sense")).to_contain_text(re.compile("eating.*confident.*Why", re.DOTALL))


def test_a_server_that_is_gone_is_said_so(page):
    page.route("**/api/**", lambda route: route.abort())
    page.goto("/?word=serve")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
