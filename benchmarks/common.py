"""What the benchmarks share."""

import argparse
import json
import lzma
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

VSD = str(Path(sys.executable).with_name("vsd"))


class Run(NamedTuple):
    """`megabytes` is the peak resident memory of the largest single process."""

    seconds: float
    megabytes: int
    output: str


def arguments(description: str | None, *paths: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for path in paths:
        parser.add_argument(path, type=Path)
    return parser.parse_args()


def run(*command: object) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in command], stdout=output)
        while True:
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                status = process.wait(0.2)
                break
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        seconds = time.perf_counter() - started
        if status:
            sys.exit(f"{command} failed")
        output.seek(0)
        return Run(seconds, peak // 2**20, output.read())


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
