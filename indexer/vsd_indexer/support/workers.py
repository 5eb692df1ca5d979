"""Where jobs run: in this process, in several, or on a cluster."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from vsd_indexer.support.errors import VsdError

JOBS_A_WORKER = 6
# Each worker takes about half a gigabyte, so more than this many must be asked for.
MOST_BY_DEFAULT = 8
# Starting workers takes longer than parsing this many bytes.
TOO_SMALL_FOR_WORKERS = 400_000
T = TypeVar("T")


@dataclass(frozen=True)
class Pool:
    """`submit` returns a future. `room` is how many jobs may be in flight now."""

    submit: Callable[..., Any]
    room: Callable[[], int]

    def in_order(self, jobs: Iterable[tuple[T, Any]]) -> Iterator[tuple[T, Any]]:
        """Pass on (label, future or None) pairs, drawing new ones from `jobs` only as there is room."""
        waiting: deque[tuple[T, Any]] = deque()
        for job in jobs:
            waiting.append(job)
            while waiting and (waiting[0][1] is None or waiting[0][1].done() or len(waiting) > self.room()):
                yield waiting.popleft()
        yield from waiting


def worker_count(asked: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return asked or min(cores, MOST_BY_DEFAULT)


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    if workers <= 1:
        yield Pool(_run_now, lambda: 1)
        return
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        # A worker that is still starting has not yet shut out Ctrl-C, unless it is born that way.
        with _interrupts_ignored():
            for _ in range(workers):
                executor.submit(int)
        yield Pool(executor.submit, lambda: JOBS_A_WORKER * workers)
    except BrokenExecutor:
        raise VsdError(
            "A worker process died, perhaps for lack of memory. Run the same command again, or with fewer --workers."
        ) from None
    finally:
        # Otherwise Ctrl-C would wait for the jobs in hand, and a clean end for each worker to free its memory.
        for process in list(executor._processes.values()):
            process.kill()
        executor.shutdown(cancel_futures=True)


def _run_now(job: Callable[..., T], *arguments: object) -> Future[T]:
    future = Future[T]()
    try:
        future.set_result(job(*arguments))
    except VsdError as error:
        future.set_exception(error)
    return future


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _prepare_worker() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # Jobs make many small lists and no cycles; the default threshold would spend a tenth of the time on them.
    gc.set_threshold(200_000, 50, 1_000)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
