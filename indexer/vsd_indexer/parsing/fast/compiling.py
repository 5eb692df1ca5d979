"""Numba's compiler, with its output kept in our cache folder, where it is read even if nothing can be written."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import caching

from vsd_indexer.resources.downloads import cache_folder


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(cache_folder() / "compiled" / numba.__version__)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first call. Sums may be reordered, which lets them use vector instructions."""
    dispatcher: Any = numba.njit(fastmath={"reassoc", "contract", "nsz", "nnan", "ninf"}, error_model="numpy")(function)
    dispatcher._cache = _Cache(function)
    return dispatcher
