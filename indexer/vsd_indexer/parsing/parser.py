"""Parsers by name, the built-in one and spaCy's pipelines: which to use, and sharing one between threads."""

import json
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vsd_indexer.parsing.parse import Parse
from vsd_indexer.parsing.tokens import Tokens
from vsd_indexer.resources.downloads import pipeline_folder, reason_of
from vsd_indexer.resources.table import BUILTIN_PARSER, NAME_FINDER, PARSERS, RESOURCES, SMALL_PARSERS
from vsd_indexer.support.errors import UsageError, VsdError

if TYPE_CHECKING:
    from vsd_indexer.parsing.builtin.parser import BuiltinParser

DEFAULT_PARSER = BUILTIN_PARSER

# A pipeline's vocabulary, its memory zones and our caches are all changed by parsing, and loading uses spaCy's global
# registries, so threads take turns. They lose little, since parsing mostly holds the interpreter's lock.
_turn = threading.RLock()
if hasattr(os, "register_at_fork"):  # A child must not be born in the middle of another thread's turn.
    os.register_at_fork(before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release)
Entities = list[tuple[int, int, str]]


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
    folder = pipeline_folder(name)
    try:
        meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise _unloadable(name, error) from error
    is_path = name not in PARSERS and folder == Path(name)
    return ParserInfo(str(folder.resolve()) if is_path else name, meta["version"], meta["lang"])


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
        # Resolved now, as the process may change its folder before the pipeline is first needed.
        self._folder = None if name == BUILTIN_PARSER else pipeline_folder(name).resolve()

    def __reduce__(self) -> tuple[Any, ...]:
        return load_parser, (self.info.name, self._gpu)

    def parse(self, paragraphs: Sequence[str]) -> list[Parse]:
        """Parse cleaned paragraphs."""
        with _turn:
            if not self._folder:
                return self._builtin.tokens(paragraphs).parses()
            with self._pipeline.memory_zone():
                return [Parse.from_doc(doc) for doc in self._pipeline.pipe(paragraphs, batch_size=64)]

    def tokens(self, paragraphs: Sequence[str]) -> Tokens:
        """The same parses, in arrays."""
        with _turn:
            return Tokens.of(self.parse(paragraphs)) if self._folder else self._builtin.tokens(paragraphs)

    def entity_types(self, sentences: Sequence[str]) -> list[Entities]:
        """The start, end and type of each sentence's named entities. The built-in parser leaves these to spaCy."""
        if not self._folder:
            return load_parser(NAME_FINDER).entity_types(sentences) if sentences else []
        with _turn, self._recognizer.memory_zone():
            docs = self._recognizer.pipe(sentences, batch_size=64)
            return [[(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents] for doc in docs]

    @cached_property
    def _builtin(self) -> "BuiltinParser":
        from vsd_indexer.parsing.builtin.parser import BuiltinParser

        return BuiltinParser()

    @cached_property
    def _pipeline(self) -> Any:
        nlp = self._loaded(exclude=["ner", "senter"])
        if not any("token.dep" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
            raise UsageError(f"The pipeline {self.info.name} has no dependency parser. Use one such as en_core_web_sm.")
        return nlp

    @cached_property
    def _recognizer(self) -> Any:
        nlp = self._loaded(exclude=[])
        if "ner" not in nlp.pipe_names:
            raise UsageError(f"The pipeline {self.info.name} finds no named entities. Leave out the group `entities`.")
        feeders = [name for name, pipe in nlp.pipeline if "ner" in getattr(pipe, "listening_components", ())]
        nlp.select_pipes(enable=[*feeders, "ner"])
        return nlp

    def _loaded(self, exclude: list[str]) -> Any:
        import spacy

        try:
            if self._gpu:
                spacy.require_gpu()
            return spacy.load(str(self._folder), exclude=exclude)
        except (ValueError, OSError, ImportError) as error:
            raise _unloadable(self.info.name, error) from error


_loaded = cache(Parser)


def load_parser(name: str, gpu: bool = False) -> Parser:
    """The parser of that name or folder, loaded once in a process, and downloaded if need be."""
    with _turn:
        return _loaded(name, gpu)


def choose_parser(
    name: str, stored: list[str] | None, asked: str | None, default: str, language: str | None
) -> ParserInfo:
    """`asked` (NAME or NAME==VERSION) beats the corpus's parser, which beats `default` or its like in `language`."""
    wanted, _, pinned = (asked or "").partition("==")
    stored_name, stored_version = stored or ("", "")
    if stored:
        if not asked and stored_name not in PARSERS and describe_parser(default).name == stored_name:
            wanted = default  # Setting it as the default is as good as naming it.
        wanted = trusted_parser(stored_name, wanted or None, f"The corpus {name!r}")
    parser = describe_parser(wanted or default)
    if not wanted and language and parser.language != language:
        if language not in SMALL_PARSERS:
            raise UsageError(
                f"vsd knows no parser for the language {language!r}. Install one, and name it with --parser."
            )
        parser = describe_parser(SMALL_PARSERS[language])
    if pinned and pinned != parser.version:
        raise UsageError(f"--parser asks for version {pinned}, but the one installed is {parser}.")
    if stored and stored_name == parser.name and stored_version != parser.version and not pinned:
        raise VsdError(
            f"The corpus {name!r} was parsed by {' '.join(stored)}, but version {parser.version} is installed, "
            f"whose counts would differ. Install the old one, or go on with --parser {parser.name}=={parser.version}"
        )
    if language and parser.language != language:
        raise UsageError(f"The parser {parser.name} is for {parser.language!r}, not {language!r}. Name another.")
    return parser


def language_code(given: str) -> str:
    """A language's code as spaCy spells it: "en" for "EN" or "en_GB"."""
    if not (match := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", given.lower())):
        raise UsageError(f"{given!r} is not a language code. Use one such as en or de.")
    return match[1]


def check_language(held: str | None, brought: str | None) -> None:
    """Refuse to bring a second language into an index. None is a language that is not known."""
    if held and brought and held != brought:
        raise VsdError(f"The index is in the language {held!r}, and cannot take {brought!r}. Use another --index.")


def _unloadable(name: str, error: Exception) -> VsdError:
    return VsdError(f"spaCy cannot load {name}: {reason_of(error)}.")
