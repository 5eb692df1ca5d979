"""The recipes' command lines."""

import argparse
import logging
from pathlib import Path

from vsd_indexer.support.reporting import log


def arguments(description: str | None, *paths: str) -> dict[str, Path]:
    """Read the paths that a recipe takes, and turn its messages on."""
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    options = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    for path in paths:
        options.add_argument(path, type=Path)
    return vars(options.parse_args())
