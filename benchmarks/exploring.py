"""`vsd serve` and `similar` on the index of `benchmarks.scaling`, which gains a corpus for a while."""

import random
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

import httpx
import psutil

import vsd
from benchmarks.common import VSD, arguments, texts

VERBS = "say have make take get give see use find tell serve call hold run raise".split()
NOUNS = "dinner door law money child question plan vote car tax".split()
CLIENTS, SECONDS = 20, 60


def median_milliseconds(action: Callable[[str], object], words: list[str]) -> float:
    taken = []
    for word in words * 5:
        started = time.perf_counter()
        action(word)
        taken.append(1000 * (time.perf_counter() - started))
    return statistics.median(taken)


def serving(data: Path, folder: Path) -> None:
    print(f"similar: median {median_milliseconds(vsd.Index(folder).similar, NOUNS):.0f} ms")
    server = psutil.Popen([VSD, "serve", "--port", "0", "--index", folder], stderr=subprocess.PIPE, text=True)
    try:
        url = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
        with httpx.Client(base_url=url, timeout=60) as client:
            taken = median_milliseconds(
                lambda verb: client.get("api/sketch", params={"word": verb}).raise_for_status(), VERBS
            )
        print(f"A sketch over HTTP: median {taken:.0f} ms")
        routes = [f"sketch?word={word}" for word in VERBS + NOUNS] + [
            f"neighbors?noun={noun}&rank=mi" for noun in NOUNS
        ]
        routes += ["examples?verb=raise&noun=tax", "compare?word=law&other=plan", "complete?prefix=se"]
        deadline = time.monotonic() + SECONDS

        def browse(seed: int) -> Counter[int]:
            statuses, shuffler = Counter[int](), random.Random(seed)
            with httpx.Client(base_url=url, timeout=60) as client:
                while time.monotonic() < deadline:
                    statuses[client.get(f"api/{shuffler.choice(routes)}").status_code] += 1
            return statuses

        def write() -> int:
            command = [VSD, "index", "add", "-", "--corpus", "extra", "--index", folder, "-q"]
            articles = takewhile(lambda _: time.monotonic() < deadline, texts(data / "text" / "bbc.jsonl.xz"))
            return len([subprocess.run(command, input=text.encode(), check=True) for text in articles])

        with ThreadPoolExecutor(CLIENTS + 1) as clients:
            writer, answers, memory = clients.submit(write), clients.map(browse, range(CLIENTS)), []
            while time.monotonic() < deadline:
                time.sleep(SECONDS / 10)
                memory.append(server.memory_info().rss >> 20)
            print(f"Statuses: {dict(sum(answers, Counter()))}; server's MB: {memory}; commits: {writer.result()}")
    finally:
        server.kill()
    vsd.Index(folder).remove("extra")


if __name__ == "__main__":
    given = arguments(__doc__, "data", "index")
    serving(given.data, given.index)
