"""Tells a file's format from its name and its first lines, and calls the reader for it."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from vsd_indexer.readers import columns, conll, docs, pages, plain, sgml
from vsd_indexer.readers.decoding import opened
from vsd_indexer.readers.document import TABLES, Document, ReadOptions, Unsupported
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

READERS: dict[str, Callable[[Source, ReadOptions], Iterator[Document]]] = {
    "text": plain.read_text,
    "leipzig": plain.read_leipzig,
    "sgml": sgml.read_sgml,
    **{name: partial(columns.read_table, name) for name in TABLES},
    "html": pages.read_html,
    "docx": pages.read_docx,
    "pdf": pages.read_pdf,
    "conllu": conll.read_conll,
    "conll": conll.read_conll,
    "docbin": docs.read_docbin,
}

_BINARY_SUFFIXES = {".xlsx": "xlsx", ".docx": "docx", ".pdf": "pdf", ".parquet": "parquet", ".spacy": "docbin"}
_TEXT_SUFFIXES = {
    **{f".{name}": name for name in ("csv", "tsv", "json", "jsonl", "html", "conllu", "conll", "sgml")},
    **{".ndjson": "jsonl", ".tab": "tsv", ".htm": "html", ".xhtml": "html", ".conllx": "conll", ".sgm": "sgml"},
}
_NOT_PROSE = frozenset(".py .js .css .c .h .java .sh .yaml .yml .toml .cfg .ini .dtd .svg .ipynb .rtf .tex".split())
_TO_CONVERT = {".rtf": "DOCX", ".doc": "DOCX", ".odt": "DOCX", ".xls": "XLSX", ".ods": "XLSX"}
_MAGIC = {b"%PDF-": "pdf", b"PAR1\x15": "parquet"}
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_OPENINGS = {
    "sgml": r"(?is)(<[?!][^>]*>\s*)*(<(?!html)\w+[^>]*>\s*)?<(doc|reuters)[\s>]",
    "html": r"(?is)(<[?]xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body)[\s>]",
    "xml": r"<[?]xml|<!DOCTYPE",
    "json": r'(\[\s*)?\{\s*"[^"\n]*"\s*:',
    "conllu": r"(#.*\s+)*1(-\d+)?(\t[^\t\n]*){7,9}\r?(\n|$)",
    "leipzig": r"(\d+\t[^\t\r\n]*(\r\n?|\n|$)\s*){1,20}+(\d+\t|$)",
    "tsv": r"(?i)([^\t\n]{1,30}\t)+(text|sentence)(\t[^\t\n]{1,30})*\r?\n",
}


def read(source: Source, options: ReadOptions) -> Iterator[Document]:
    if not source.size:
        return iter(())
    format = options.format or format_of(source, options)
    if format == "xml":
        raise Unsupported("it is XML of a kind that vsd does not read; take its text out first")
    return READERS[format](source, options)


def table_format(source: Source, options: ReadOptions, otherwise: str) -> str:
    format = options.format or format_of(source, options)
    return format if format in TABLES else otherwise


def format_of(source: Source, options: ReadOptions) -> str:
    head = source.rewound().read(4096)
    for magic, format in _MAGIC.items():
        if head.startswith(magic):
            return format
    if source.suffix in _BINARY_SUFFIXES:
        return _BINARY_SUFFIXES[source.suffix]
    if source.suffix in _TO_CONVERT and head.startswith((b"{\\rtf", b"PK", b"\xd0\xcf")):
        raise Unsupported(f"vsd does not read {source.suffix} files; save it as {_TO_CONVERT[source.suffix]}")
    if source.suffix in _NOT_PROSE:
        raise Unsupported(f"{source.suffix} is not a corpus format; to read it anyway, use --format text")
    if not options.encoding and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        if (
            len(head) > 3
            and 0 in head
            and max(head[side::2].count(0) for side in (0, 1)) / (len(head) / 2) > 0.7
            and any(head)
        ):
            raise InputError("it may be UTF-16 with no byte-order mark; if so, use --encoding utf-16-le or utf-16-be")
        if b"\0" in head[:64] or len(_CONTROL_BYTE.findall(head)) > 4 + len(head) // 25:
            problem = InputError if source.suffix in _TEXT_SUFFIXES else Unsupported
            raise problem("it is a binary file of a kind that vsd does not read; save it as text")
    if source.suffix in _TEXT_SUFFIXES:
        return _TEXT_SUFFIXES[source.suffix]
    with opened(source, options.encoding) as text:
        opening = text.read(20_000).lstrip()
    return next((format for format, pattern in _OPENINGS.items() if re.match(pattern, opening)), "text")
