"""A real server and a real browser."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import VSD


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the browser tests need Chromium on the PATH")
    expect.set_options(timeout=40_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def serving():
    @contextmanager
    def serve(index):
        command = [*VSD, "serve", "--port", "0", "--index", index.path]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            finally:
                server.kill()

    return serve


@pytest.fixture
def page(browser, url):
    """It fails on any error in a script, any dialog, and any request that leaves the server."""
    opened = browser.new_page(base_url=url)
    faults = []
    opened.on("pageerror", faults.append)
    opened.on("dialog", faults.append)
    opened.on("request", lambda request: request.url.startswith((url, "blob:", "data:")) or faults.append(request.url))
    yield opened
    opened.close()
    assert faults == []
