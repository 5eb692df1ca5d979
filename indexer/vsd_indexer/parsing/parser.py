"""Parsers by name: which ones may be loaded, and sharing one between threads and processes."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vsd_indexer.parsing.parse import Parse
from vsd_indexer.parsing.pipelines import Entities, Pipeline
from vsd_indexer.resources.table import BUILTIN_PARSER, NAME_FINDER, PARSERS, RESOURCES
from vsd_indexer.support.errors import UsageError

if TYPE_CHECKING:
    from vsd_indexer.parsing.builtin.parser import BuiltinParser

DEFAULT_PARSER = BUILTIN_PARSER

# A pipeline's vocabulary, its memory zones and our caches are all changed by parsing, and loading uses spaCy's global
# registries, so threads take turns. They lose little, since parsing mostly holds the interpreter's lock.
_turn = threading.RLock()
if hasattr(os, "register_at_fork"):  # A child must not be born in the middle of another thread's turn.
    os.register_at_fork(before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release)


@dataclass(frozen=True)
class ParserInfo:
    """A parser's name (or a pipeline's absolute folder), version and language code."""

    name: str
    version: str
    language: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def describe_parser(name: str) -> ParserInfo:
    """Name a parser from its files, without loading it."""
    if name == BUILTIN_PARSER:
        return ParserInfo(name, RESOURCES[name].version, "en")
    pipeline = Pipeline(name)
    meta = pipeline.meta()
    is_path = name not in PARSERS and pipeline.folder == Path(name)
    return ParserInfo(str(pipeline.folder.resolve()) if is_path else name, meta["version"], meta["lang"])


def trusted_parser(stored: str, named: str | None, owner: str) -> str:
    """The parser to use for an index or a model. Loading one runs its code, so a stranger's choice needs the user's."""
    if named is None and stored not in PARSERS:
        raise UsageError(
            f"{owner} was made with the parser {stored!r}, which is not one of vsd's own. "
            "If you trust it, name it with --parser."
        )
    return named or stored


class Parser:
    """The built-in parser or a spaCy pipeline, from `load_parser`. Threads may share it, and it pickles as its name."""

    def __init__(self, name: str, gpu: bool = False) -> None:
        self.info = describe_parser(name)
        self._gpu = gpu
        self._pipeline = None if name == BUILTIN_PARSER else Pipeline(name, gpu)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_parser, (self.info.name, self._gpu)

    def parse(self, paragraphs: Sequence[str]) -> list[Parse]:
        """Parse cleaned paragraphs."""
        with _turn:
            return (self._pipeline or self._builtin).parse(paragraphs)

    def entity_types(self, sentences: Sequence[str]) -> list[Entities]:
        """The start, end and type of each sentence's named entities. The built-in parser leaves these to spaCy."""
        with _turn:
            if self._pipeline:
                return self._pipeline.entity_types(sentences)
            return load_parser(NAME_FINDER).entity_types(sentences) if sentences else []

    @cached_property
    def _builtin(self) -> "BuiltinParser":
        from vsd_indexer.parsing.builtin.parser import BuiltinParser

        return BuiltinParser()


_loaded = cache(Parser)


def load_parser(name: str, gpu: bool = False) -> Parser:
    """The parser of that name or folder, loaded once in a process, and downloaded if need be."""
    with _turn:
        return _loaded(name, gpu)
