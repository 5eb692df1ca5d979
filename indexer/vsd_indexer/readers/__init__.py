"""Files in, documents out. `sources` finds the files, `formats` picks a reader, and each other module is one."""

from vsd_indexer.readers.document import Document, Kind, ReadOptions, Unsupported
from vsd_indexer.readers.formats import FORMATS, read
from vsd_indexer.readers.sources import STDIN, Source, Unreadable, reading, walk

__all__ = [
    "FORMATS",
    "STDIN",
    "Document",
    "Kind",
    "ReadOptions",
    "Source",
    "Unreadable",
    "Unsupported",
    "read",
    "reading",
    "walk",
]
