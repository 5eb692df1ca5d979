"""spaCy's pipelines, run by spaCy."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from vsd_indexer.parsing.parse import Parse
from vsd_indexer.resources.downloads import advice_on_damage, pipeline_folder
from vsd_indexer.resources.network import reason_of
from vsd_indexer.support.errors import UsageError, VsdError

Entities = list[tuple[int, int, str]]


class Pipeline:
    """A pipeline by its name or folder. Its parser and its finder of names are each loaded when first needed."""

    def __init__(self, name: str, gpu: bool = False) -> None:
        self.name = name
        self.folder = pipeline_folder(name)
        self._resolved = self.folder.resolve()  # The process may change its folder before it loads the pipeline.
        self._gpu = gpu

    def meta(self) -> dict[str, Any]:
        try:
            return json.loads((self.folder / "meta.json").read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise self._unloadable(error) from error

    def parse(self, paragraphs: Sequence[str]) -> list[Parse]:
        with self._parser.memory_zone():
            return [Parse.from_doc(doc) for doc in self._parser.pipe(paragraphs, batch_size=64)]

    def entity_types(self, sentences: Sequence[str]) -> list[Entities]:
        with self._recognizer.memory_zone():
            docs = self._recognizer.pipe(sentences, batch_size=64)
            return [[(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents] for doc in docs]

    @cached_property
    def _parser(self) -> Any:
        nlp = self._loaded(exclude=["ner", "senter"])
        if not any("token.dep" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
            raise UsageError(f"The pipeline {self.name} has no dependency parser. Use one such as en_core_web_sm.")
        return nlp

    @cached_property
    def _recognizer(self) -> Any:
        nlp = self._loaded(exclude=[])
        if "ner" not in nlp.pipe_names:
            raise UsageError(f"The pipeline {self.name} finds no named entities. Leave out the group `entities`.")
        feeders = [name for name, pipe in nlp.pipeline if "ner" in getattr(pipe, "listening_components", ())]
        nlp.select_pipes(enable=[*feeders, "ner"])
        return nlp

    def _loaded(self, exclude: list[str]) -> Any:
        import spacy

        try:
            if self._gpu:
                spacy.require_gpu()
            return spacy.load(self._resolved, exclude=exclude)
        except (ValueError, OSError, ImportError) as error:
            raise self._unloadable(error) from error

    def _unloadable(self, error: Exception) -> VsdError:
        return VsdError(f"spaCy cannot load {self.name}: {reason_of(error)}.{advice_on_damage(self.folder)}")
