from pathlib import Path

import pytest

from vsd_indexer.support import atomic


@pytest.mark.parametrize(
    ("platform", "refusals", "content"), [("win32", 3, "new"), ("win32", 99, "old"), ("linux", 1, "old")]
)
def test_on_windows_replacing_a_file_waits_for_its_readers(monkeypatch, platform, refusals, content):
    path = Path("index.json")
    path.write_text("old")
    answers = iter(range(refusals))
    replace = Path.replace

    def refusing(fresh, target):
        if next(answers, None) is not None:
            raise PermissionError("Access is denied")
        return replace(fresh, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refusing)
        patch.setattr(atomic.sys, "platform", platform)
        patch.setattr(atomic.time, "sleep", lambda seconds: None)
        try:
            with atomic.new_file(path) as file:
                file.write(b"new")
        except PermissionError:
            assert content == "old"
    assert path.read_text() == content
    assert list(Path().iterdir()) == [path]


def test_a_new_folder_clears_what_a_killed_process_left():
    Path(".counts.0123abcd.partial").mkdir()
    with atomic.new_folder(Path("counts")) as partial:
        (partial / "file").touch()
    assert [path.name for path in Path().glob("*/")] == ["counts"]
