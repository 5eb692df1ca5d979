"""Fetching everything and doing all first-use work, so that nothing later needs a network or a writable folder."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from vsd.api.operations import Option, operation
from vsd_indexer.resources import cache, downloads
from vsd_indexer.resources.corpora import cached_corpora, corpus_folder
from vsd_indexer.resources.table import BUILTIN_PARSER, CORPORA, ENCODER, NAME_FINDER
from vsd_indexer.support.errors import UsageError
from vsd_search.corpora.builtin import builtin_corpus


@operation()
def download(
    parsers: Annotated[Iterable[str], Option("Also fetch this spaCy pipeline.", list[str], flags=("--parser",))] = (),
    models: Annotated[
        Iterable[str], Option("Also fetch what this older model needs.", list[str], flags=("--model",), names_file=True)
    ] = (),
    data: Annotated[Iterable[str], Option("Also fetch semcor or reuters, which the demo needs.", list[str])] = (),
) -> Path:
    """Fetch, check and prepare all that vsd needs, for later use with no network.

    It returns the cache's folder. Only what is missing or damaged there is fetched.
    """
    from vsd.features.cache import delete_old_caches
    from vsd.taggers import modelfile
    from vsd.taggers.models import is_builtin

    corpora = _listed(data)
    if unknown := [name for name in corpora if name not in CORPORA]:
        raise UsageError(f"There is no data {unknown[0]!r} to download. Use {' or '.join(CORPORA)}.")
    cache.tidy()
    delete_old_caches()
    downloads.check_again()
    for name in (*_listed(parsers), NAME_FINDER, *downloads.cached_pipelines()):
        if name != BUILTIN_PARSER:
            downloads.pipeline_folder(name)
    downloads.encoder_files(ENCODER)
    for model in _listed(models):
        if not is_builtin(model):
            modelfile.read(Path(model))
    for name in (*corpora, *cached_corpora()):
        corpus_folder(name)
    builtin_corpus().counts("grammar")
    return cache.cache_folder()


def _listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
