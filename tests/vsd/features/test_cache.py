from vsd.features.cache import cached


def test_the_cache_spares_work_and_is_bounded(monkeypatch, tmp_path):
    monkeypatch.setenv("VSD_CACHE_DIR", str(tmp_path / "cache"))
    computed = []

    def ask(keys):
        return cached("test", keys, lambda new: [computed.append(key) or key.encode() * 50_000 for key in new], 1, "")

    assert ask(["a", "b", "a"]) == ask(["b", "a"]) == {"a": b"a" * 50_000, "b": b"b" * 50_000}
    assert computed == ["a", "b"]
    ask([str(number) for number in range(100)])
    assert sum(path.stat().st_size for path in (tmp_path / "cache").iterdir()) < 2**20
