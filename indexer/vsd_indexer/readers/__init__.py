"""Files in, documents out.

`sources` finds the files, `detection` tells their format, and `formats` lists the reader of each.
"""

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
