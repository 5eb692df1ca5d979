import os
import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import nltk
import pytest

from tests.helpers import ROOT, write
from vsd_indexer.resources import downloads
from vsd_indexer.resources.cache import CHECKSUM_FILE, checksum, downloading, tidy
from vsd_indexer.resources.table import ENCODER, ENCODER_REVISIONS, NLTK_DATA_VERSION, RESOURCES
from vsd_indexer.support.errors import VsdError

PIPELINE = "it_core_news_sm"
WEIGHTS = b"some weights" * 100
DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:50]),
    "one bit": lambda path: path.write_bytes(path.read_bytes().replace(b"s", b"r", 1)),
    "missing": lambda path: path.unlink(),
}


@pytest.fixture
def stocked(mirror):
    inside = f"site-packages/{PIPELINE}/{PIPELINE}-3.8.0"
    pipeline = {f"{inside}/config.cfg": b"[nlp]", f"{inside}/parser/model": WEIGHTS}
    mirror.pipeline = mirror.add_package(f"spacy-model-{PIPELINE}", "3.8.0", "noarch", pipeline)
    corpora = {f"lib/nltk_data/corpora/{name}/data": WEIGHTS for name in ("semcor", "reuters", "brown")}
    mirror.add_package("nltk_data", NLTK_DATA_VERSION, "linux-64", corpora)
    write(mirror.folder / "some/encoder/resolve/main/onnx/model.onnx", WEIGHTS)
    write(mirror.folder / "some/encoder/resolve/main/tokenizer.json", "{}")
    return mirror


def pipeline_file():
    return downloads.pipeline_folder(PIPELINE) / "parser" / "model"


def encoder_file():
    return downloads.encoder_files("some/encoder")[0]


def corpus_content(name="semcor"):
    downloads.nltk_corpus(name)
    with nltk.data.find(f"corpora/{name}/data").open() as file:
        return file.read()


def corpus_file():
    corpus_content()
    return downloads.cache_folder() / "nltk_data/corpora/semcor/data"


@pytest.mark.parametrize("file_of", [pipeline_file, encoder_file, corpus_file])
def test_a_damaged_download_is_fetched_again(stocked, file_of, caplog):
    for damage in DAMAGE.values():
        damage(file_of())
        downloads.check_again()
        assert file_of().read_bytes() == WEIGHTS
    assert caplog.text.count("is damaged or incomplete") == len(DAMAGE)


def test_a_sound_download_needs_no_network_and_a_damaged_one_is_named(stocked):
    file = pipeline_file()
    write(file.with_name(".DS_Store"), "a file manager's")
    stocked.pipeline.unlink()
    downloads.check_again()
    assert pipeline_file() == file
    DAMAGE["one bit"](file)
    downloads.check_again()
    with pytest.raises(VsdError, match=r"Could not download .* the copy there is damaged"):
        pipeline_file()


def test_what_arrives_damaged_is_not_kept(stocked, cache):
    stocked.pipeline.write_bytes(stocked.pipeline.read_bytes()[::-1])
    for file in ("onnx/model_quantized.onnx", "tokenizer.json"):
        write(stocked.folder / ENCODER / "resolve" / ENCODER_REVISIONS[ENCODER] / file, "not the real one")
    for fetch in (pipeline_file, lambda: downloads.encoder_files(ENCODER)):
        with pytest.raises(VsdError, match="its checksum is wrong"):
            fetch()
    assert list(cache.glob("*/")) == []


def test_the_first_releases_encoder_is_checked_against_the_table(request):
    real = downloads.encoder_files(ENCODER)[0].parent
    request.getfixturevalue("mirror")
    copy = downloads.cache_folder() / "encoders" / real.name
    shutil.copytree(real, copy, ignore=shutil.ignore_patterns(CHECKSUM_FILE))
    network, _ = downloads.encoder_files(ENCODER)
    assert network.parent == copy
    assert checksum(copy) == RESOURCES[ENCODER].checksum
    DAMAGE["truncated"](network)
    for file in ("onnx/model_quantized.onnx", "tokenizer.json"):
        served = f"mirror/{ENCODER}/resolve/{ENCODER_REVISIONS[ENCODER]}/{file}"
        write(served, (real / file.removeprefix("onnx/")).read_bytes())
    downloads.check_again()
    assert checksum(downloads.encoder_files(ENCODER)[0].parent) == RESOURCES[ENCODER].checksum


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_the_first_releases_zip_files_are_used_while_they_are_sound(stocked, cache, is_unpacked):
    (folder := cache / "nltk_data/corpora").mkdir(parents=True, mode=0o755)
    with zipfile.ZipFile(folder / "semcor.zip", "w") as archive:
        archive.writestr("semcor/data", "old data")
    file = write(folder / "semcor/data", "old data") if is_unpacked else folder / "semcor.zip"
    assert corpus_content() == b"old data"
    file.write_bytes(file.read_bytes().replace(b"old data", b"odd data"))
    downloads.check_again()
    assert corpus_content() == WEIGHTS


def test_a_corpus_from_nltks_own_server_is_unpacked(mirror, cache, monkeypatch):
    def download(downloader, name, **options):
        with zipfile.ZipFile(write(f"{downloader.download_dir}/corpora/{name}.zip", b""), "w") as archive:
            archive.writestr(f"{name}/data", WEIGHTS)

    monkeypatch.setattr(nltk.downloader.Downloader, "download", download)
    assert corpus_content() == WEIGHTS
    assert os.listdir(cache / "nltk_data/corpora") == ["semcor"]  # noqa: PTH208


@pytest.mark.skipif(os.name != "posix", reason="NLTK minds permissions only there")
def test_a_shared_cache_is_not_downloaded_again(stocked, cache):
    corpus_content()
    shutil.rmtree(stocked.folder)
    for path in (cache, *cache.rglob("*")):
        path.chmod(path.stat().st_mode | 0o020)
    downloads.check_again()
    assert corpus_content() == WEIGHTS


def test_threads_that_want_one_download_fetch_it_once(stocked, caplog):
    with ThreadPoolExecutor(3) as threads:
        assert {file.result().read_bytes() for file in [threads.submit(pipeline_file) for _ in range(3)]} == {WEIGHTS}
    assert caplog.text.count("non-commercial") == 1


def test_a_silent_proxy_is_given_up_on_and_nltks_reason_is_passed_on(stocked, silent, monkeypatch):
    def refuse(*arguments, **options):
        raise ValueError("I will not use a proxy")

    monkeypatch.setenv("HTTP_PROXY", silent)
    monkeypatch.setattr(nltk.downloader.Downloader, "download", refuse)
    with pytest.raises(VsdError, match=r"sent nothing for .* NLTK's own downloader said: I will not use a proxy"):
        corpus_content()


def test_a_silent_hub_is_given_up_on(silent):
    with pytest.raises(VsdError, match="timed out"):
        encoder_file()


def test_what_killed_downloads_left_is_removed_and_a_running_one_is_not(cache):
    for leftover in (".download.0123abcd.partial", "pipelines/.x-3.8.0.0123abcd.partial", "tmp01234567/channel"):
        write(cache / leftover / "half", "of a file")
    tidy()
    assert list(cache.rglob("half")) == []
    with downloading() as scratch:
        tidy()
        assert scratch.is_dir()


def test_a_download_that_is_not_for_commercial_use_says_so(stocked, caplog):
    pipeline_file()
    corpus_content()
    assert re.findall(r"(\w+) is for non-commercial use only", caplog.text) == [PIPELINE, "reuters"]


def test_the_docs_and_the_command_list_the_table(cli):
    section = (ROOT / "docs/setup.md").read_text(encoding="utf-8").partition("## Licences")[2].partition("\n## ")[0]
    rows = [line.replace("`", "").strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|")]
    listed = cli("download", "--list", "--json").json
    assert [row["name"] for row in listed] == list(RESOURCES)
    families = {
        (re.sub("_(sm|md|lg|trf)$", "_*", it["name"]), it["source"], it["version"], it["licence"]) for it in listed
    }
    assert set(map(tuple, rows[2:])) == families
