"""What ships with vsd and what it downloads, as `table.toml` lists them."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple


class File(NamedTuple):
    """A file to download."""

    address: str
    sha256: str


class Resource(NamedTuple):
    """Something that ships, or with `files` a download."""

    name: str
    source: str
    version: str
    licence: str
    checksum: str | None = None
    non_commercial: bool = False
    files: tuple[File, ...] = ()


def _resource(name: str, row: dict[str, Any]) -> Resource:
    files = tuple(File(**file) for file in row.pop("files", ()))
    return Resource(name, **row, files=files)


_ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
RESOURCES = {name: _resource(name, row) for name, row in _ROWS.items()}

BUILTIN_PARSER = "builtin:en"
PIPELINES = frozenset(name for name in RESOURCES if "_core_" in name)
PARSERS = PIPELINES | {BUILTIN_PARSER}
# The smallest parser that vsd has or can download, by its language's code.
SMALL_PARSERS = {name.partition("_")[0]: name for name in PIPELINES if name.endswith("_sm")} | {"en": BUILTIN_PARSER}
# The pipeline that finds named entities for the built-in parser.
NAME_FINDER = "en_core_web_sm"

# The encoder that is used untuned, and those that release 2.0's built-in models are tuned from.
ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_REVISIONS = {ENCODER: RESOURCES[ENCODER].version}
SMALL_BASE = "sentence-transformers/all-MiniLM-L12-v2"
LARGE_BASE = "sentence-transformers/all-mpnet-base-v2"
BASES = (SMALL_BASE, LARGE_BASE)

CORPORA = ("semcor", "reuters")
# All of NLTK's data, for when GitHub cannot be reached.
NLTK_ARCHIVE = File(
    "https://conda.anaconda.org/conda-forge/linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
    "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
)
