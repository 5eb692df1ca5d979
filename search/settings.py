"""The `search` section of config.yaml, which explains each setting."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SearchSettings:
    rank: str = "frequency"
    top: int = 50
    relation: str = "object"
    min_count: int | None = None
