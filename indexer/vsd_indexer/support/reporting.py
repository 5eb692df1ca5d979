"""Messages and progress. Both are silent until the `vsd` logger is set to INFO, as the command line does."""

import logging
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

log = logging.getLogger("vsd")
Advance = Callable[[float], None]
T = TypeVar("T")

SECONDS_BETWEEN_LOG_LINES = 30


@contextmanager
def progress(task: str, total: float | None) -> Iterator[Advance]:
    """Show a bar on a terminal, or an occasional line in a log. Yields a function that takes the work just done."""
    if total in (0, 1) or not (log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        yield _logger(task, total)
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), *bars.Progress.get_default_columns()[1:]
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        identifier = bar.add_task(task, total=total)
        yield lambda amount: bar.advance(identifier, amount)


def tracked(items: Collection[T], task: str) -> Iterator[T]:
    """Pass on the items, showing the progress through them."""
    with progress(task, len(items)) as advance:
        for item in items:
            yield item
            advance(1)


def _logger(task: str, total: float | None) -> Advance:
    done = 0.0
    logged = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, logged
        done += amount
        if time.monotonic() - logged > SECONDS_BETWEEN_LOG_LINES:
            logged = time.monotonic()
            log.info("%s: %s", task, f"{min(done / total, 1):.0%}" if total else f"{done:,.0f}")

    return advance


def counted(number: int, noun: str) -> str:
    """`counted(1200, "file")` is "1,200 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
