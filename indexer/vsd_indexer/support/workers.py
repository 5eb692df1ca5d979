"""Where jobs run: in this process, in several, or on a cluster."""

import gc
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from typing import Any, Generic, TypeVar
from uuid import UUID, uuid4

from vsd_indexer.support.errors import VsdError, import_extra
from vsd_indexer.support.reporting import log

JOBS_A_WORKER = 6
# Each worker takes about half a gigabyte, so more than this many must be asked for.
MOST_BY_DEFAULT = 8
# Starting workers takes longer than parsing this many bytes.
TOO_SMALL_FOR_WORKERS = 400_000
SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_HEADCOUNTS = 5
WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would give each job's large arrays back to the system, and fetch and clear new pages for the next job's.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
    # loky would take a parser's growing caches, which are bounded, for a leak, and start the worker again.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}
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

    def map(self, job: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """The job's result for each tuple of arguments, in order."""
        return (future.result() for _, future in self.in_order((None, self.submit(job, *it)) for it in arguments))


class Resident(Generic[T]):
    """A `value`, such as a tagger, that each process makes once for all its jobs. `make` must pickle."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._id = uuid4()

    @cached_property
    def value(self) -> T:
        return self._make()

    @cached_property
    def _pickled(self) -> bytes:
        from loky.backend.reduction import dumps

        return bytes(dumps(self._make))

    def __reduce__(self) -> tuple[Any, ...]:
        return _resident, (self._id, self._pickled)


@lru_cache(1)
def _resident(id: UUID, pickled: bytes) -> Resident[Any]:
    return Resident(pickle.loads(pickled))


def worker_count(asked: int) -> int:
    """The number asked for; for 0, the cores that this process may use, within a container's limit too."""
    if asked:
        return asked
    from loky import cpu_count

    return min(cpu_count(), MOST_BY_DEFAULT)


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    """A pool of processes on this machine, which end with the `with` block. One worker is this process itself."""
    if workers <= 1:
        yield THIS_PROCESS
        return
    from loky import ProcessPoolExecutor
    from loky.backend import get_context

    lifeline, our_end = get_context().Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, initializer=_prepare_worker, initargs=(lifeline,), env=WORKER_ENVIRONMENT)
    with lifeline, our_end:
        try:
            # A worker that is still starting has not yet shut out Ctrl-C, unless it is born that way.
            with _interrupts_ignored():
                executor.submit(int)
            yield Pool(partial(executor.submit, _run_in_worker), lambda: JOBS_A_WORKER * workers)
        except BrokenExecutor:
            raise VsdError(
                "A worker process died, perhaps for lack of memory. "
                "Run the same command again, or with fewer --workers."
            ) from None
        finally:
            # Otherwise Ctrl-C would wait for the jobs in hand, and a clean end for each worker to free its memory.
            executor.shutdown(kill_workers=True)


def _run_now(job: Callable[..., T], *arguments: object) -> Future[T]:
    future = Future[T]()
    try:
        future.set_result(job(*arguments))
    except VsdError as error:
        future.set_exception(error)
    return future


THIS_PROCESS = Pool(_run_now, lambda: 1)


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


def _run_in_worker(job: Callable[..., T], *arguments: object) -> T:
    result = job(*arguments)
    _freeze_once()
    return result


@cache
def _freeze_once() -> None:
    """What a worker's first job loads stays for good, and the collection that loky then runs need not search it."""
    gc.freeze()


def _prepare_worker(lifeline: Any) -> None:
    # Jobs make many small lists and no cycles; the default threshold would spend a tenth of the time on them.
    gc.set_threshold(200_000, 50, 1_000)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()


def _exit_with_parent(lifeline: Any) -> None:
    """loky's workers would outlive a parent that is killed. Nothing is sent on this pipe, so it wakes only then."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


@contextmanager
def cluster_pool(address: str, software: Callable[[], str]) -> Iterator[Pool]:
    """A pool on Dask Distributed. `software` names the versions that must be the same on every machine."""
    distributed = import_extra("distributed", "cluster", "--cluster")
    expected = software()
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        tls = ", and that Dask's TLS settings are on this machine too" if address.startswith("tls:") else ""
        raise VsdError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Check that one runs there{tls}."
        ) from None

    @lru_cache(1)
    def room(_period: float) -> int:
        workers = len(client.nthreads())
        if not workers:
            log.info("The cluster at %s has no workers; waiting for one.", address)
        return JOBS_A_WORKER * max(workers, 1)

    try:
        for worker, theirs in client.run(software, on_error="return").items():
            _refuse_if_different(theirs if isinstance(theirs, str) else "no vsd", expected, f"The worker {worker}")
        yield Pool(
            lambda job, *arguments: client.submit(_Job(partial(job, *arguments), software, expected), pure=False),
            lambda: room(time.monotonic() // SECONDS_BETWEEN_HEADCOUNTS),
        )
    except (distributed.KilledWorker, distributed.CancelledError, distributed.comm.CommClosedError) as error:
        raise VsdError(f"The cluster at {address} failed ({error}). The same command resumes the work.") from None
    finally:
        client.close()


class _Job:
    """Checks the worker again, since one can join at any time. As an object, its text is not searched by Dask."""

    def __init__(self, call: partial[Any], software: Callable[[], str], expected: str) -> None:
        self._call = call
        self._software = software
        self._expected = expected
        self.__name__ = call.func.__name__

    def __call__(self) -> Any:
        _refuse_if_different(self._software(), self._expected, "A worker")
        return self._call()


def _refuse_if_different(theirs: str, expected: str, who: str) -> None:
    if theirs != expected:
        raise VsdError(f"{who} has {theirs}, but this machine has {expected}. Install the same versions there.")
