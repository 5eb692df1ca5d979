"""Numba's compiler, with its output kept in our cache folder, where it is read even if nothing can be written."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from vsd_indexer.resources.cache import cache_folder

DIGEST_BYTES = 32


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(cache_folder() / "compiled" / numba.__version__)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _CheckedFiles(caching.IndexDataCacheFile):
    """Numba would run damaged machine code. Here it is taken for missing, and so is compiled again."""

    def _load_index(self) -> dict[Any, str]:
        try:
            return super()._load_index()
        except Exception:  # A damaged pickle may raise anything.
            return {}

    def _save_data(self, name: str, data: Any) -> None:
        pickled = self._dump(data)
        with self._open_for_write(self._data_path(name)) as file:
            file.write(pickled + hashlib.sha256(pickled).digest())

    def _load_data(self, name: str) -> Any:
        content = Path(self._data_path(name)).read_bytes()
        pickled = content[:-DIGEST_BYTES]
        return pickle.loads(pickled) if content[-DIGEST_BYTES:] == hashlib.sha256(pickled).digest() else None


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, ValueError):
            super().save_overload(signature, compiled)


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first call. Sums may be reordered, which lets them use vector instructions."""
    dispatcher: Any = numba.njit(fastmath={"reassoc", "contract", "nsz", "nnan", "ninf"}, error_model="numpy")(function)
    dispatcher._cache = _Cache(function)
    return dispatcher
