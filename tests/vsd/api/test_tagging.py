from unittest.mock import Mock

import vsd
from vsd.api import tagging


def test_tagging_deletes_release_1s_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VSD_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(tagging, "builtin_model", Mock())
    tagging._delete_unsealed_cache_once.cache_clear()
    old = tmp_path / "training-1.sqlite"
    old.write_text("She prepared dinner.")
    vsd.tag("We ate.")
    assert not old.exists()
