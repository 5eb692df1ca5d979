"""Fetching everything and doing all first-use work, so that nothing later needs a network or a writable folder."""

from collections.abc import Iterable
from pathlib import Path

from vsd.features.cache import delete_unsealed_cache
from vsd.taggers.builtin import SMALL, builtin_tuning
from vsd_indexer.resources import cache, downloads
from vsd_indexer.resources.table import BUILTIN_PARSER, ENCODER, NAME_FINDER, NLTK_CORPORA
from vsd_search.corpora.builtin import builtin_corpus


def download(parsers: Iterable[str] = (), models: Iterable[str] = ()) -> Path:
    """Fetch and prepare whatever is missing from the cache or damaged there, and return the cache's folder.

    `parsers` are spaCy pipelines to fetch besides the one that finds named entities, and `models` may be
    `builtin:large`.
    """
    cache.tidy()
    delete_unsealed_cache()
    downloads.check_again()
    wanted = [parsers] if isinstance(parsers, str) else list(parsers)
    for name in (*wanted, NAME_FINDER, *downloads.cached_pipelines()):
        if name != BUILTIN_PARSER:
            downloads.pipeline_folder(name)
    downloads.encoder_files(ENCODER)
    for model in dict.fromkeys([SMALL, *([models] if isinstance(models, str) else models)]):
        builtin_tuning(model).files()
    for corpus in NLTK_CORPORA:
        downloads.nltk_corpus(corpus)
    builtin_corpus().counts("grammar")
    return cache.cache_folder()
