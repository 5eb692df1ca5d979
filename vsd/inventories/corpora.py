"""NLTK's corpora, opened so that threads and forked processes can share them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from vsd_indexer.resources.downloads import nltk_corpus

_turn = threading.RLock()


@contextmanager
def opened(name: str) -> Iterator[Any]:
    """NLTK's reader of a corpus, for one thread at a time: it loads itself on first use, and may share a zip file."""
    with _turn:
        yield nltk_corpus(name)


def file_of(corpus: str, file: str) -> bytes:
    """The content of one of a corpus's files."""
    with opened(corpus) as reader, reader.abspath(file).open() as stream:
        return stream.read()
