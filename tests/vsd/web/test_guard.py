import mimetypes
import os
import re
import subprocess
import sys

import httpx
import pytest
from fastapi.testclient import TestClient

from tests.helpers import VSD, conllu, write
from vsd.web.routes import make_app

PATHS = ["/", "/app.js", "/openapi.json", "/api/corpora", "/api/arguments?verb=eat&format=csv"]


@pytest.fixture
def pie(index):
    index.add(write("a.conllu", conllu("eat pie")))
    return index


@pytest.fixture
def shared(pie):
    return TestClient(make_app(pie, host="0.0.0.0", token="secret"), base_url="http://lab-pc:8000")


def test_nothing_is_shown_without_the_token(shared):
    answers = [shared.get(path) for path in [*PATHS, "/?token=", "/?token=secre", "/?token=sécret"]]
    answers += [shared.post("/api/tag", json={"text": "x"}), shared.get("/", headers={"Authorization": "Bearer x"})]
    assert {answer.status_code for answer in answers} == {401}
    assert not shared.cookies


def test_the_token_in_the_first_url_opens_the_page_the_api_and_its_csv_links(shared):
    assert "HttpOnly" in shared.get("/?token=secret").headers["Set-Cookie"]
    assert [shared.get(path).status_code for path in PATHS] == [200] * len(PATHS)
    assert shared.get("/api/corpora", headers={"Origin": "http://elsewhere.example"}).status_code == 403


@pytest.mark.parametrize("scheme", ["Bearer", "token"])
def test_a_program_may_send_the_token_in_a_header(shared, scheme):
    assert shared.get("/api/corpora", headers={"Authorization": f"{scheme} secret"}).status_code == 200


def test_off_loopback_the_command_prints_its_token_even_when_quiet(pie):
    command = [*VSD, "serve", "--host", "0.0.0.0", "--port", "0", "--quiet"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url, token = re.search(r"(http://127\.0\.0\.1:\d+/)\?token=(\S{32}) ", server.stderr.readline()).groups()
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert client.get("api/corpora").status_code == 401
                assert client.get("api/corpora", params={"token": token}).status_code == 200
        finally:
            server.kill()


def test_the_pages_files_have_their_types_whatever_the_system_says(pie, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".html"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client = TestClient(make_app(pie), base_url="http://localhost")
    types = [
        client.get(path).headers["Content-Type"].partition(";")[0] for path in ("/", "/style.css", "/app.js", "/no.js")
    ]
    assert types == ["text/html", "text/css", "text/javascript", "application/json"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8_is_escaped(index):
    name = os.fsdecode(b"caf\xe9.conllu")
    index.add(write(name, conllu("eat pie")))
    client = TestClient(make_app(index), base_url="http://localhost")
    assert client.get("/api/examples?verb=eat").json()["sentences"][0]["file"].endswith(name)
    assert r"caf\udce9.conllu" in client.get("/api/examples?verb=eat&format=csv").text
