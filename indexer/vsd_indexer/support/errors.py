"""The errors that a user can act on. Each message gives the bad value and the next step."""

import importlib
import warnings
from collections.abc import Sequence
from types import ModuleType


class VsdError(Exception):
    """The base of every error that `vsd` raises on purpose."""


class UsageError(VsdError):
    """An option or setting is wrong."""


class InputError(VsdError):
    """A file cannot be read as what it is meant to be."""


class MissingExtra(InputError):
    """A file needs a library that is not installed. The other files go on."""


class NotFoundError(VsdError):
    """A look-up has no answer. `near` are spellings that would have one."""

    def __init__(self, message: str, near: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.near = list(near)


class DamagedError(VsdError):
    """A file of an index is missing or has changed."""

    def __init__(self, path: object, why: str) -> None:
        super().__init__(f"{path} is damaged ({why}). Run `vsd index check --repair`.")
        self._makings = path, why

    def __reduce__(self) -> tuple[type, tuple[object, str]]:
        """A worker may raise it."""
        return type(self), self._makings


def error_at(query: str, place: int, problem: str, advice: str) -> UsageError:
    """An error that shows the place in a query where it went wrong."""
    before = query[:place] if place <= 60 else "..." + query[place - 57 : place]
    after = query[place:] if len(query) - place <= 40 else query[place : place + 37] + "..."
    return UsageError(f"{problem}, at character {place + 1}: `{before}»{after}`. {advice}.")


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a library that only comes with one of our extras."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About their own optional parts, which we do not use.
            return importlib.import_module(module)
    except ImportError:
        raise MissingExtra(
            f"{purpose} needs the `{extra}` extra. In the vsd checkout, run: pip install '.[{extra}]'"
        ) from None
