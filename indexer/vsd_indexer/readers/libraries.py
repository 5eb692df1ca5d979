"""What the readers need around other people's libraries."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from vsd_indexer.support.errors import InputError


@contextmanager
def library_errors(kind: str, library: str) -> Iterator[None]:
    """Report what a library raises as the file's fault. Damage makes them raise almost anything, and log much."""
    logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(f"it cannot be read as {kind} ({reason}); save it again") from error
