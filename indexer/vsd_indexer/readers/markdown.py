"""Markdown's blocks, in files and in cells. Links and emphasis are left to cleaning, as people type them anywhere.

What is not prose is overwritten with spaces, so that offsets still index the text as typed.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from vsd_indexer.readers.decoding import whole_text
from vsd_indexer.readers.document import Document, Metadata, ReadOptions
from vsd_indexer.readers.metadata import metadata_of
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.spans import Span, only_paragraphs

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"---[ \t]*[\r\n]+(\w[\w -]*:.*?)[\r\n](?:---|\.\.\.)[ \t]*(?=[\r\n]|$)", re.DOTALL)
# After a line break: a heading, a fence, a quotation, an item of a list, a table's rule, or a link's definition.
_BLOCK_MARK = re.compile(
    r"\n(?:#{1,6} \S|```|~~~|(?:>|&gt;) ?\w|[*+-] \S[^\n]*\n+[*+-] \S|\|? ?:?---+:? ?\||\[\w+\]: )"
)
_ESCAPED_QUOTE_MARK = re.compile(r"(?m)^&gt;")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_HIDDEN_HTML = re.compile(r"(?i)\s*<(!--|script|style|pre)")
# Plain text has these shapes too: indented paragraphs, rules under a line, and "1990." at the start of one.
_ONLY_IN_FILES = ("code", "html_block", "lheading")


def read_markdown(source: Source, options: ReadOptions) -> Iterator[Document]:
    """The prose of a Markdown file, with its front matter as metadata."""
    text = whole_text(source, options.encoding).replace("\r\r\n", " \r\n")
    metadata: Metadata = ()
    if front := _FRONT_MATTER.match(text):
        metadata = _front_matter(front[1])
        text = " " * front.end() + text[front.end() :]
    yield Document("", only_paragraphs(text, _prose(text, is_file=True), unwrap=True), metadata=metadata)


def without_block_marks(cell: str) -> str:
    """A cell's text, which is taken for Markdown only if it has the marks of its blocks."""
    if not _BLOCK_MARK.search("\n" + cell):
        return cell
    text = _ESCAPED_QUOTE_MARK.sub("   >", cell)
    return only_paragraphs(text, _prose(text, is_file=False), unwrap=False)


def _front_matter(block: str) -> Metadata:
    import yaml

    try:
        fields = yaml.load(block, yaml.BaseLoader)  # It leaves each value a string, as written.
    except (yaml.YAMLError, RecursionError):
        return ()
    has_aliases = re.search(r"[\s\[,]&\w+\s", block)  # A few of these can stand for millions of values.
    return metadata_of(fields.items()) if isinstance(fields, dict) and not has_aliases else ()


@cache
def _parser(is_file: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    return parser.disable(["inline", "text_join", *(() if is_file else _ONLY_IN_FILES)])


def _prose(text: str, is_file: bool) -> Iterator[list[Span]]:
    """For each heading, paragraph, item and cell, where its lines are. The parser gives only the lines' numbers."""
    line_starts = [0, *accumulate(map(len, _LINE.findall(text)))]
    position = 0
    for token in _parser(is_file).parse(text):
        is_prose = token.type == "inline" or (token.type == "html_block" and not _HIDDEN_HTML.match(token.content))
        if not is_prose or not token.map:
            continue
        spans = []
        for number, content in enumerate(token.content.rstrip("\n").split("\n"), token.map[0]):
            earliest = max(position, line_starts[number])
            typed = content.strip()
            start = text.find(typed, earliest, line_starts[number + 1])
            if start < 0:  # The parser has changed something in it, such as an escaped bar.
                start = earliest
                typed = text[earliest : line_starts[number + 1]].rstrip()
            position = start + len(typed)
            spans.append((start, position))
        yield spans
