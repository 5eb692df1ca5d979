"""Reads a file without indexing it."""

from tests.helpers import write
from vsd_indexer.readers import ReadOptions, Unreadable, read, walk
from vsd_indexer.support.errors import InputError
from vsd_indexer.text.cleaning import paragraphs


def documents_and_remarks(name, content, **options):
    for source in walk([write(name, content)]):
        if isinstance(source, Unreadable):
            raise InputError(source.reason)
        return list(read(source, ReadOptions(**options))), source.remarks
    raise AssertionError(f"{name} holds no file")


def documents(name, content, **options):
    return documents_and_remarks(name, content, **options)[0]


def texts(name, content, **options):
    """The clean paragraphs of all the file's documents."""
    return [paragraph for document in documents(name, content, **options) for paragraph in paragraphs(document.text)]
