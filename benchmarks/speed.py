"""`vsd index add` on reuters-c50, beside a plain spaCy script, with one worker, and without storing text."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import VSD, arguments, megabytes, run
from vsd_indexer.resources.downloads import pipeline_folder

BASELINE = Path(__file__).with_name("spacy_baseline.py")


def main() -> None:
    file = arguments(__doc__, "data").data / "text" / "reuters-c50.jsonl.xz"
    baseline = run(sys.executable, BASELINE, pipeline_folder("en_core_web_sm"), 2, file)
    words = json.loads(baseline.output)["words"]
    print(f"spaCy, 2 processes: {baseline.seconds:.1f} s, {words / baseline.seconds:,.0f} words a second")
    for workers, examples in ((2, 5), (2, 0), (1, 5), (2, 0), (2, 5)):
        os.environ["VSD_EXAMPLES"] = str(examples)
        with TemporaryDirectory() as index:
            ours = run(VSD, "index", "add", file, "--index", index, "--workers", workers, "--quiet")
            print(
                f"vsd, {workers} workers, examples {examples}: {ours.seconds:.1f} s, "
                f"{words / ours.seconds:,.0f} words a second, {baseline.seconds / ours.seconds:.2f} times; "
                f"index {megabytes(Path(index)):.1f} MB"
            )


if __name__ == "__main__":
    main()
