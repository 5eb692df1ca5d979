"""Tiny stand-ins for conda-forge and Hugging Face, served on loopback."""

import hashlib
import io
import json
import socket
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nltk
import pytest

from tests.helpers import write
from vsd_indexer.resources import corpora, downloads, network


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{hashlib.sha1(self.path.encode()).hexdigest()}"')
        if not Path(self.translate_path(self.path)).exists():
            self.send_header("X-Error-Code", "EntryNotFound")
        super().end_headers()

    def log_message(self, *arguments):
        pass


class Mirror:
    def __init__(self, folder, url):
        self.folder = folder
        self.url = url
        for platform in ("noarch", "linux-64"):
            write(folder / "channel" / platform / "repodata.json", '{"packages": {}}')

    def add_package(self, name, version, platform, files):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
            for path, content in files.items():
                member = tarfile.TarInfo(path)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        file = write(self.folder / "channel" / platform / f"{name}-{version}-0.tar.bz2", packed.getvalue())
        record = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": platform}
        record |= {"size": file.stat().st_size, "sha256": hashlib.sha256(file.read_bytes()).hexdigest()}
        write(file.with_name("repodata.json"), json.dumps({"packages": {file.name: record}}))
        return file


def move_hub(monkeypatch, url):
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    for module in ("constants", "file_download"):  # Older versions copy it into the second.
        monkeypatch.setattr(f"huggingface_hub.{module}.HUGGINGFACE_CO_URL_TEMPLATE", template, raising=False)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, for a user with no NLTK data."""
    monkeypatch.setenv("VSD_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(corpora, "_our_roots", set())
    yield tmp_path / "cache"
    downloads.check_again()


@pytest.fixture
def mirror(cache, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "mirror"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    mirror = Mirror(tmp_path / "mirror", f"http://127.0.0.1:{server.server_port}")
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setattr(network, "CHANNEL", f"{mirror.url}/channel")
    monkeypatch.setattr(nltk.downloader.Downloader, "DEFAULT_URL", f"{mirror.url}/index.xml")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    move_hub(monkeypatch, mirror.url)
    yield mirror
    server.shutdown()
    server.server_close()


@pytest.fixture
def silent(mirror, monkeypatch):
    """The address of a server that takes connections and never answers. It also takes the place of Hugging Face."""
    monkeypatch.setattr(network, "SECONDS_OF_SILENCE", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        move_hub(monkeypatch, url)
        yield url
