"""spaCy pipelines: which ones may be loaded, and running them."""

import json
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vsd_indexer.languages.inflections import verb_tag
from vsd_indexer.parsing.parse import Parse
from vsd_indexer.resources.downloads import advice_on_damage, pipeline_folder
from vsd_indexer.resources.network import reason_of
from vsd_indexer.resources.table import PIPELINE_VERSION, PIPELINES
from vsd_indexer.support.errors import UsageError, VsdError

if TYPE_CHECKING:
    from vsd_indexer.parsing.fast import FastParser
    from vsd_indexer.parsing.lemmas import Lemmatizer

DEFAULT_PARSER = "en_core_web_sm"

# A pipeline's vocabulary, its memory zones and our caches are all changed by parsing, and loading uses spaCy's global
# registries, so threads take turns. They lose little by it, since parsing holds the interpreter's lock anyway.
_turn = threading.RLock()
if hasattr(os, "register_at_fork"):  # A child must not be born in the middle of another thread's turn.
    os.register_at_fork(before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release)


@dataclass(frozen=True)
class ParserInfo:
    """A spaCy pipeline's name (or absolute folder), version and language code."""

    name: str
    version: str
    language: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def describe_parser(name: str) -> ParserInfo:
    """Name a pipeline from its files, without loading it."""
    folder = pipeline_folder(name)
    try:
        meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise _unloadable(name, folder, error) from error
    is_path = name not in PIPELINES and folder == Path(name)
    return ParserInfo(str(folder.resolve()) if is_path else name, meta["version"], meta["lang"])


def trusted_parser(stored: str, named: str | None, owner: str) -> str:
    """The parser to use for an index or a model. Loading one runs its code, so a stranger's choice needs the user's."""
    if named is None and stored not in PIPELINES:
        raise UsageError(
            f"{owner} was made with the parser {stored!r}, which is not one of vsd's own. "
            "If you trust it, name it with --parser."
        )
    return named or stored


class Parser:
    """A loaded spaCy pipeline; `load_parser` gives one. Threads may share it, and it pickles as its name."""

    def __init__(self, name: str, gpu: bool = False) -> None:
        import spacy

        self.info = describe_parser(name)
        self.is_fast = not gpu and (self.info.name, self.info.version) == (DEFAULT_PARSER, PIPELINE_VERSION)
        self._gpu = gpu
        self._folder = pipeline_folder(name).resolve()
        try:
            if gpu:
                spacy.require_gpu()
            self.nlp = spacy.load(self._folder, exclude=["ner", "senter"])
        except (ValueError, OSError, ImportError) as error:
            raise _unloadable(name, self._folder, error) from error
        if not any("token.dep" in self.nlp.get_pipe_meta(pipe).assigns for pipe in self.nlp.pipe_names):
            raise UsageError(f"The pipeline {name} has no dependency parser. Use one such as {DEFAULT_PARSER}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return load_parser, (self.info.name, self._gpu)

    def parse(self, paragraphs: Sequence[str], fast: bool = True) -> list[Parse]:
        """Parse cleaned paragraphs. `fast=False` gives the same parses, and spares a few the fast path's start-up."""
        with _turn:
            if fast and self.is_fast:
                return self._fast.parse(paragraphs)
            with self.nlp.memory_zone():
                return [Parse.from_doc(doc) for doc in self.nlp.pipe(paragraphs, batch_size=64)]

    def verb_lemma(self, word: str) -> str:
        """The lemma of a word that is known to be a verb, though the tagger took it for something else."""
        return english_lemma(word, verb_tag(word)) if self.info.language == "en" else word

    def entity_types(self, sentences: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        """The start, end and type of each sentence's named entities."""
        with _turn, self._recognizer.memory_zone():
            docs = self._recognizer.pipe(sentences, batch_size=64)
            return [[(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents] for doc in docs]

    @cached_property
    def _lemmatizer(self) -> "Lemmatizer":
        from vsd_indexer.parsing.lemmas import Lemmatizer

        return Lemmatizer(self.nlp)

    @cached_property
    def _fast(self) -> "FastParser":
        from vsd_indexer.parsing.fast import FastParser

        return FastParser(self.nlp, self._lemmatizer)

    @cached_property
    def _recognizer(self) -> Any:
        import spacy

        nlp = spacy.load(self._folder)
        if "ner" not in nlp.pipe_names:
            raise UsageError(f"The pipeline {self.info.name} finds no named entities. Leave out the group `entities`.")
        feeders = [name for name, pipe in nlp.pipeline if "ner" in getattr(pipe, "listening_components", ())]
        nlp.select_pipes(enable=[*feeders, "ner"])
        return nlp


def _unloadable(name: str, folder: Path, error: Exception) -> VsdError:
    return VsdError(f"spaCy cannot load {name}: {reason_of(error)}.{advice_on_damage(folder)}")


_loaded = cache(Parser)


def load_parser(name: str, gpu: bool = False) -> Parser:
    """The pipeline of that name or folder, loaded once in a process, and downloaded if need be."""
    with _turn:
        return _loaded(name, gpu)


def english_lemma(word: str, tag: str) -> str:
    """The lemma that the default parser gives a word with this Penn tag: "saw" for "sawed" and VBD."""
    with _turn:
        return load_parser(DEFAULT_PARSER)._lemmatizer[word, tag, "ROOT"].lemma
