"""A real server and a real browser, which is Chromium unless TEST_BROWSER is `firefox`.

Playwright drives an ordinary Firefox through WebDriver BiDi. Firefox 153 works with Playwright 1.58, and not with 1.66.
"""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import VSD

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    name = os.environ.get("TEST_BROWSER", "chromium")
    if not (program := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
        pytest.skip(f"the browser tests need {name} on the PATH")
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        if name == "chromium":
            yield playwright.chromium.launch(executable_path=program)
            return
        folder = tmp_path_factory.mktemp("downloads")
        preferences = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
        firefox = playwright.firefox.launch(
            executable_path=program, channel="moz-firefox", firefox_user_prefs=preferences
        )
        firefox.downloads = folder
        yield firefox


@pytest.fixture(scope="module")
def serving():
    @contextmanager
    def serve(index):
        command = [*VSD, "serve", "--port", "0", "--index", index.path]
        # The vectors of all the built-in nouns would take most of a model's time.
        environment = os.environ | {"VSD_DDN_NOUNS": "1000"}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
            try:
                yield re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            finally:
                server.kill()

    return serve


@pytest.fixture
def new_tab(browser, url):
    """Tabs share their storage. Any error in a script fails the test, and so does a request that leaves the server."""
    context = browser.new_context(base_url=url)
    faults = []

    def opened():
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda sent: sent.url.startswith((url, "blob:", "data:")) or faults.append(sent.url))
        return tab

    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def page(new_tab):
    return new_tab()
