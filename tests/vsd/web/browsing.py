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
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def downloaded_rows(page, control):
    return list(csv.DictReader(io.StringIO(downloaded(page, control).read_text(encoding="utf-8-sig"))))
