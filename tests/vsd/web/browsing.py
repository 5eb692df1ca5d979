"""What the browser tests do again and again."""

import csv
import io

from playwright.sync_api import expect


def settled(page):
    page.wait_for_function(
        """() => document.querySelector("main > *") && document.querySelector("#loading").hidden
            && !document.querySelector("[aria-busy], .waiting")"""
    )


def visit(page, path):
    page.goto(path)
    settled(page)


def search(page, text):
    page.get_by_role("combobox", name="A word, a phrase or a pattern").fill(text)
    page.get_by_role("button", name="Search").click()


def open_view(page, name):
    link = page.get_by_role("navigation", name="Views").get_by_role("link", name=name)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    settled(page)


def downloaded(page, control):
    if folder := getattr(page.context.browser, "downloads", None):
        return _saved_by_firefox(page, control, folder)
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def _saved_by_firefox(page, control, folder):
    """Playwright does not hear of these files. One is empty, beside a `.part`, until it is whole."""
    earlier = set(folder.iterdir())
    control.click()
    for _ in range(400):
        saved = [*set(folder.iterdir()) - earlier]
        if len(saved) == 1 and saved[0].suffix != ".part" and saved[0].stat().st_size:
            return saved[0]
        page.wait_for_timeout(100)
    raise AssertionError("Nothing was downloaded.")


def downloaded_rows(page, control):
    return list(csv.DictReader(io.StringIO(downloaded(page, control).read_text(encoding="utf-8-sig"))))
