"""Kill add, replace and remove at 100 random moments, run each again, and compare with an unbroken run."""

import gzip
import random
import shutil
import subprocess
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import vsd
from benchmarks.common import VSD, arguments, texts

KILLS = {"add": 30, "add text": 10, "replace": 30, "remove": 30}


def main() -> None:
    data, shuffler = arguments(__doc__, "data").data, random.Random(0)
    sentences = gzip.decompress((data / "treebanks" / "en_pud-ud-test.conllu.gz").read_bytes()).split(b"\n\n")
    with TemporaryDirectory() as scratch:
        folder, news, index, before = (Path(scratch) / name for name in ("files", "news.txt", "index", "before"))
        folder.mkdir()
        news.write_text("\n\n".join(islice(texts(data / "text" / "bbc.jsonl.xz"), 200)), encoding="utf-8")
        for part in range(4):
            (folder / f"{part}.conllu").write_bytes(b"\n\n".join(sentences[part:600:4]))
        vsd.Index(before).add(folder / "0.conllu")
        commands = {
            "add": ["add", folder, "--workers", "2"],
            "add text": ["add", news, "--workers", "2"],
            "replace": ["add", folder, "--replace", "--workers", "2"],
            "remove": ["remove", "--file", folder / "1.conllu"],
        }
        equal = 0
        for name, kills in KILLS.items():
            if name == "replace":
                vsd.Index(before).add(folder)
                (folder / "2.conllu").write_bytes(b"\n\n".join(sentences[600:]))
            command = [VSD, "index", *commands[name], "--index", index, "--quiet"]
            shutil.rmtree(index, ignore_errors=True)
            shutil.copytree(before, index)
            started = time.perf_counter()
            subprocess.run(command, check=True)
            seconds, expected = time.perf_counter() - started, list(vsd.Index(index).records())
            while kills:
                shutil.rmtree(index)
                shutil.copytree(before, index)
                with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                    time.sleep(shuffler.uniform(0.15, 1) * seconds)
                    process.kill()
                if process.returncode:  # Else it had already finished, which is no kill.
                    assert not vsd.Index(index).check()
                    subprocess.run(command, stderr=subprocess.DEVNULL)
                    equal += list(vsd.Index(index).records()) == expected and not vsd.Index(index).check()
                    kills -= 1
        print(f"{equal} of {sum(KILLS.values())} exports equal an unbroken run's")


if __name__ == "__main__":
    main()
