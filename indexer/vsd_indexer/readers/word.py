"""Word's DOCX, in its usual, Strict and online forms.

The XML is read directly. The libraries each miss or refuse one of those forms, text boxes or footnotes, and those
that miss least are too slow.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any

from vsd_indexer.languages.sentences import raised
from vsd_indexer.readers.decoding import check_fits_memory
from vsd_indexer.readers.document import LARGEST_WHOLE_FILE, MB, Document, ReadOptions
from vsd_indexer.readers.libraries import library_errors
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

_CHARACTER_OF_TAG = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, phonetic guides, and the second copy of a text box that Word saves for its older versions.
_NOT_SHOWN = ("{*}del", "{*}moveFrom", "{*}rt", "{*}Fallback")


def read_docx(source: Source, options: ReadOptions) -> Iterator[Document]:
    """The body with its tables and text boxes, then the footnotes and endnotes, with tracked changes accepted."""
    check_fits_memory(source)
    with library_errors("DOCX", "lxml"), zipfile.ZipFile(source.rewound()) as package:
        bodies = _related(package, "", "officeDocument")
        if not bodies:
            raise InputError("it cannot be read as DOCX (it has no main part); save it again")
        parts = [bodies[0], *_related(package, bodies[0], "footnotes"), *_related(package, bodies[0], "endnotes")]
        if _related(package, bodies[0], "aFChunk"):
            raise InputError("it has text embedded in another format; open it in Word and save it again")
        paragraphs = [paragraph for part in parts for paragraph in _paragraphs(_parse(package, part))]
    yield Document("", "\n\n".join(filter(str.strip, paragraphs)))


def _related(package: zipfile.ZipFile, part: str, kind: str) -> list[str]:
    """The parts of one kind that a part links to, or the package if `part` is "". Links to nothing are passed over."""
    folder, name = posixpath.split(part)
    links = posixpath.join(folder, "_rels", f"{name}.rels")
    if links not in package.namelist():
        return []
    targets = (link.get("Target", "") for link in _parse(package, links) if link.get("Type", "").endswith(f"/{kind}"))
    paths = (posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets)
    return [path for path in dict.fromkeys(paths) if path in package.namelist()]


def _parse(package: zipfile.ZipFile, part: str) -> Any:
    from lxml import etree

    if package.getinfo(part).file_size > LARGEST_WHOLE_FILE:
        raise InputError(f"it unpacks to over {LARGEST_WHOLE_FILE // MB} MB; split it")
    return etree.fromstring(package.read(part), etree.XMLParser(resolve_entities=False, remove_comments=True))


def _paragraphs(root: Any) -> Iterator[str]:
    from lxml import etree

    namespace = root.tag[: root.tag.find("}") + 1]  # Strict has its own.
    characters = {namespace + tag: character for tag, character in _CHARACTER_OF_TAG.items()}
    etree.strip_elements(root, *_NOT_SHOWN, with_tail=False)
    # A text box is anchored inside a paragraph, even inside a sentence. Its own paragraphs are to come afterwards.
    for box in list(root.iter(f"{namespace}txbxContent")):
        if (anchor := next(box.iterancestors(f"{namespace}p"), None)) is not None:
            anchor.addnext(box)
    for alignment in root.iter(f"{namespace}vertAlign"):
        if alignment.get(f"{namespace}val") == "superscript":
            for piece in alignment.getparent().itersiblings(f"{namespace}t"):
                piece.text = raised(piece.text or "")
    for paragraph in root.iter(f"{namespace}p"):
        pieces = paragraph.iter(f"{namespace}t", *characters)
        yield "".join([piece.text or characters.get(piece.tag, "") for piece in pieces])
