"""Files in, documents out. `sources` finds the files, `formats` picks a reader, and each other module is one."""

from vsd_indexer.readers.document import FORMATS, Document, Kind, ReadOptions, Unsupported
from vsd_indexer.readers.formats import read
from vsd_indexer.readers.sources import STDIN, Source, Unreadable, naming_errors, walk

__all__ = [
    "FORMATS",
    "STDIN",
    "Document",
    "Kind",
    "ReadOptions",
    "Source",
    "Unreadable",
    "Unsupported",
    "naming_errors",
    "read",
    "walk",
]
