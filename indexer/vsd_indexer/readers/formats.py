"""Calls the reader for a file's format."""

from collections.abc import Callable, Iterator
from functools import partial

from vsd_indexer.readers import conll, docs, markdown, pdf, plain, sgml, subtitles, tei, vertical, word
from vsd_indexer.readers.detection import format_of
from vsd_indexer.readers.document import TABLES, Document, ReadOptions, Unsupported
from vsd_indexer.readers.gutenberg import without_boilerplate
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.tables.documents import read_table
from vsd_indexer.readers.web.pages import read_html

READERS: dict[str, Callable[[Source, ReadOptions], Iterator[Document]]] = {
    "text": plain.read_text,
    "markdown": markdown.read_markdown,
    "subtitles": subtitles.read_subtitles,
    "leipzig": plain.read_leipzig,
    "sgml": sgml.read_sgml,
    "tei": tei.read_tei,
    "vertical": vertical.read_vertical,
    **{name: partial(read_table, name) for name in TABLES},
    "html": read_html,
    "docx": word.read_docx,
    "pdf": pdf.read_pdf,
    "conllu": conll.read_conll,
    "conll": conll.read_conll,
    "docbin": docs.read_docbin,
}
_FORMATS_OF_BOOKS = ("text", "markdown", "html", "docx", "pdf", *TABLES)


def read(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A file's documents. What the reader chose on the way is in `source.remarks` afterwards."""
    if not source.size:
        return iter(())
    format = options.format or format_of(source, options)
    if format == "xml":
        raise Unsupported("it is XML of a kind that vsd does not read; take its text out first")
    documents = READERS[format](source, options)
    return without_boilerplate(documents, source) if format in _FORMATS_OF_BOOKS else documents


def table_format(source: Source, options: ReadOptions, otherwise: str) -> str:
    """The format of a file that is known to be a table."""
    format = options.format or format_of(source, options)
    return format if format in TABLES else otherwise
