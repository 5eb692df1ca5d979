"""Opening a tagger: a model's file, a method by name, or the built-in model."""

import os
from copy import copy
from pathlib import Path
from typing import Any

from vsd.api.index import Corpora, Index
from vsd.taggers.tagger import Tag, Tagger
from vsd_indexer.parsing import describe_parser, trusted_parser
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    method: str | None = None,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    settings: Settings | None = None,
    **options: Any,
) -> Tagger:
    """With neither `model` nor `method`, the built-in model. Only the methods that need counts open `index`."""
    settings = (settings or Settings()).updated(**options)
    if model is not None and method is not None:
        raise UsageError("Give --model or --method, not both.")
    tagger: Tagger
    if method is not None:
        from vsd.taggers.knowledge import open_method

        tagger = open_method(
            method, index if isinstance(index, Index) else Index(index, settings), corpus, settings.vsd
        )
    elif model is None:
        from vsd.taggers.builtin import builtin_tagger

        tagger = copy(builtin_tagger())
    else:
        tagger = _open_model(Path(model), settings)
    if (parser := settings.named("parser")) and (language := describe_parser(parser).language) != tagger.language:
        raise UsageError(
            f"This tagger is for {tagger.language!r}, and the parser {parser} for {language!r}. Use another."
        )
    tagger.parser_name, tagger.gpu = parser or tagger.parser_name, settings.indexer.gpu
    tagger.checks_language = not parser
    return tagger


def tag(text: str, *, word: str | None = None, explain: bool = False, alternatives: int = 0) -> list[Tag]:
    """Tag a text's verbs with the built-in model."""
    return load().tag(text, word=word, explain=explain, alternatives=alternatives)


def _open_model(path: Path, settings: Settings) -> Tagger:
    from vsd.features.encoder import trusted_encoder
    from vsd.taggers import modelfile
    from vsd.taggers.model import Model

    contents = modelfile.read(path)
    stored, encoder = contents.about["parser"], contents.about["encoder"]
    parser = trusted_parser(stored["name"], settings.named("parser"), f"The model {path}")
    if (found := str(describe_parser(parser))) != (wanted := f"{stored['name']} {stored['version']}"):
        log.warning("The model was trained with the parser %s, and runs with %s.", wanted, found)
    return Model(
        contents, parser, encoder and trusted_encoder(encoder["name"], settings.named("encoder"), f"The model {path}")
    )
