import pytest

from vsd_indexer.parsing.fast.compiling import compiled


def double(number):
    return 2 * number


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [("nbc", flipped), ("nbc", lambda content: content[:99]), ("nbi", lambda content: content[:40])],
)
def test_damaged_machine_code_is_compiled_again(tmp_path, monkeypatch, suffix, damage):
    def is_read_from_cache():
        function = compiled(double)
        assert function(21) == 42
        return bool(function.stats.cache_hits)

    monkeypatch.setenv("VSD_CACHE_DIR", str(tmp_path))
    assert [is_read_from_cache(), is_read_from_cache()] == [False, True]
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [is_read_from_cache(), is_read_from_cache()] == [False, True]
