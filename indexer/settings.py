"""The `indexer` section of config.yaml, which explains each setting."""

from dataclasses import dataclass


@dataclass(frozen=True)
class IndexerSettings:
    index: str = "index_store"
    parser: str = "en_core_web_sm"
    workers: int = 0
    examples: int = 5
    gpu: bool = False
