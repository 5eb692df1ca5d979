"""What the benchmarks share."""

import argparse
import json
import lzma
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

VSD = str(Path(sys.executable).with_name("vsd"))
_TIMER = """
import os, sys, time
started = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
seconds = time.perf_counter() - started
user, system = open(f"/proc/{child}/stat").read().split()[13:15]
own = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
_, status, usage = os.wait4(child, 0)
print("\\0", seconds, own, usage.ru_utime + usage.ru_stime - own, usage.ru_maxrss)
sys.exit(bool(status))
"""


class Run(NamedTuple):
    """`own` and `workers` are seconds of CPU. `megabytes` is the peak resident memory of the largest process."""

    seconds: float
    own: float
    workers: float
    megabytes: int
    output: str


def arguments(description: str | None, *paths: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for path in paths:
        parser.add_argument(path, type=Path)
    return parser.parse_args()


def run(*command: object) -> Run:
    """A small process starts the command, since a child's peak memory begins at its parent's."""
    done = subprocess.run([sys.executable, "-S", "-c", _TIMER, *map(str, command)], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{command} failed")
    output, _, figures = done.stdout.rpartition("\0")
    seconds, own, workers, kilobytes = figures.split()
    return Run(float(seconds), float(own), float(workers), int(kilobytes) // 2**10, output)


def median_seconds(commands: dict[str, list[str]], times: int) -> dict[str, float]:
    """Whole commands, taken in turns so that each meets the same conditions."""
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(times):
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(taken) for name, taken in seconds.items()}


def texts(path: Path) -> Iterator[str]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from (json.loads(line)["text"] for line in lines)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20
