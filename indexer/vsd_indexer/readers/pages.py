"""Web pages, Word documents and PDF."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from vsd_indexer.readers.decoding import check_fits_memory, whole_text
from vsd_indexer.readers.document import Document, ReadOptions
from vsd_indexer.readers.headers import page_metadata
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError, import_extra


def read_html(source: Source, options: ReadOptions) -> Iterator[Document]:
    """The article, without menus, comments or tables."""
    trafilatura = import_extra("trafilatura", "documents", "Reading HTML")
    markup = whole_text(source, options.encoding)
    with library_errors("HTML", "trafilatura"):
        page = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html><body>{markup}</body></html>")
        if page is None:
            return
        metadata = page_metadata(page)
        # The extractor passes over these in an article, but keeps them when a page is short.
        for furniture in page.xpath("//nav | //footer | //aside | //body/header"):
            furniture.drop_tree()
        text = trafilatura.extract(page, include_comments=False, include_tables=False) or ""
    # Each line is a paragraph, except where a <br> or preformatted text breaks a sentence.
    yield Document("", re.sub(r"\n(?![a-z])", "\n\n", text), metadata=metadata)


def read_docx(source: Source, options: ReadOptions) -> Iterator[Document]:
    """Paragraphs in the body and its tables, with tracked changes accepted."""
    docx = import_extra("docx", "documents", "Reading DOCX")
    check_fits_memory(source)
    with library_errors("DOCX", "docx"):
        paragraphs = docx.Document(source.rewound()).element.body.xpath(".//w:p[not(ancestor::w:p)]")
        runs = "./descendant::w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r)]"
        text = "\n\n".join("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)
    yield Document("", text)


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Document]:
    """One text, so that a sentence can run over a page's end; lines that are only a page number are dropped."""
    pypdf = import_extra("pypdf", "documents", "Reading PDF")
    check_fits_memory(source)
    with library_errors("PDF", "pypdf"):
        pages = [page.extract_text() for page in pypdf.PdfReader(source.rewound()).pages]
    lines = [line.strip() for page in pages for line in page.strip().splitlines() if not line.strip().isdigit()]
    yield Document("", "\n".join(lines))


@contextmanager
def library_errors(kind: str, library: str) -> Iterator[None]:
    """A damaged file makes these libraries raise almost anything, and log much."""
    logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(f"it cannot be read as {kind} ({reason}); save it again") from error
