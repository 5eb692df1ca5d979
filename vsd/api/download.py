"""Fetching everything and doing all first-use work, so that nothing later needs a network or a writable folder."""

from collections.abc import Iterable
from pathlib import Path

from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.resources import downloads
from vsd_search.corpora.builtin import builtin_corpus


def download(parsers: Iterable[str] = ()) -> Path:
    """Returns the cache folder. `parsers` are spaCy pipelines to fetch besides the default one."""
    for name in [parsers] if isinstance(parsers, str) else parsers:
        downloads.pipeline_folder(name)
    load_parser(DEFAULT_PARSER).parse(["Parsing this compiles the fast parser."])
    downloads.encoder_files(downloads.ENCODER)
    for corpus in downloads.NLTK_CORPORA:
        downloads.nltk_corpus(corpus)
    builtin_corpus()
    return downloads.cache_folder()
