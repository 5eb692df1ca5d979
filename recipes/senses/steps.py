"""The results of slow steps, kept in a work folder so that a job resumes."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vsd_indexer.support.atomic import new_file


def kept(work: Path, name: str, step: Callable[[], Any]) -> Any:
    """What a step returns, from the work folder if it has run before."""
    if not (work / f"{name}.pickle").exists():
        result = step()
        with new_file(work / f"{name}.pickle") as file:
            pickle.dump(result, file)
    return result_of(work, name)


def result_of(work: Path, name: str) -> Any:
    """What a step that has run returned."""
    return pickle.loads((work / f"{name}.pickle").read_bytes())
