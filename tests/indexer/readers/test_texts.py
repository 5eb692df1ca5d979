"""Markdown, books, subtitles, TEI and vertical files."""

import json

import pytest

from tests.helpers import write
from tests.indexer.readers.helpers import documents, documents_and_remarks, texts
from vsd_indexer.readers.objects import documents_of
from vsd_indexer.text.cleaning import paragraphs, traced_paragraphs

A = "The cook peeled the onions."
B = "The clerk wrote a letter."

MARKDOWN = """# In the kitchen
The cook **peeled** [the
onions](https://example.org/a_(b) "Onions").

```python
print("They met the dog.")
```

- buy milk
- feed the cat

> The clerk wrote
> a [letter][1].

| Task | Done |
| --- | --- |
| Wash the pots | no |

[1]: https://example.org/letter
"""
PROSE = ["In the kitchen", A, "buy milk", "feed the cat", B, "Task", "Done", "Wash the pots", "no"]
BOOK = """The Project Gutenberg eBook of {0}

You may copy it and give it away.

Title: {0}

Author: A. Cook

*** START OF THIS PROJECT GUTENBERG EBOOK {0} ***

Produced by Ann Other and
her friends

{1}

End of Project Gutenberg's {0}, by A. Cook

*** END OF THIS PROJECT GUTENBERG EBOOK {0} ***

{2}
"""
SUBRIP = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>The cook peeled...</i>

2
00:00:05,000 --> 00:00:06,000
...the onions.
[door slams]

3
00:00:06,000 --> 00:00:07,000
- Stop!
- ANN: The clerk
4
00:00:07,000 --> 00:00:08,000
wrote a letter.

5
00:00:09,000 --> 00:00:10,000
Stop!

6
00:00:11,000 --> 00:00:12,000
Stop!
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_markdown_file(ending):
    content = f"---\ntitle: Onions\ntags: [a, b]\n---\n{MARKDOWN}\n<!-- They fed the cat. -->\n\n    code()\n"
    (document,) = documents("a.md", content.replace("\n", ending))
    assert list(paragraphs(document.text)) == PROSE
    assert document.metadata == (("title", "Onions"), ("tags", "a"), ("tags", "b"))


def test_markdown_in_a_cell_or_a_string():
    cell = MARKDOWN.replace(">", "&gt;")
    assert texts("a.json", json.dumps([{"text": cell}])) == PROSE
    assert list(paragraphs(next(documents_of([cell])).text)) == PROSE


def test_plain_text_in_a_cell_is_not_taken_for_markdown():
    cell = f"{A}\n    {B}\n\n    {A}\n- Jane"
    assert documents("a.json", json.dumps([{"text": cell}]))[0].text == cell


def test_only_the_books_are_read_however_long_they_and_their_licences_are():
    licence = "You must keep this notice with the work.\n\n" * 1000
    content = BOOK.format("Onions", f"{A}\n\n" * 2000, licence) + BOOK.format("Letters", B, licence)
    found, remarks = documents_and_remarks("a.txt", content)
    assert [paragraph for it in found for paragraph in paragraphs(it.text)] == [A] * 2000 + [B]
    assert [dict(it.metadata)["title"] for it in found if not it.continues] == ["Onions", "Letters"]
    assert remarks == ["Project Gutenberg's header and licence were left out."]


def test_a_book_in_html():
    page = "".join(f"<p>{paragraph}</p>" for paragraph in BOOK.format("Onions", A, B).split("\n\n"))
    assert texts("a.html", page) == [A]


def test_a_text_that_only_speaks_of_project_gutenberg_is_whole():
    lines = ["Project Gutenberg's volunteers typed the books.", A]
    assert texts("a.txt", "\n\n".join(lines)) == lines


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
def test_subtitles_give_whole_sentences_and_what_is_said_again(name):
    assert texts(name, SUBRIP) == [A, "Stop!", B, "Stop!", "Stop!"]


@pytest.mark.parametrize(
    "cues",
    [
        [" \nwe<00:00:00.500><c> peel</c>", "we peel\n ", "we peel\nthe<c> onions</c>", "the onions\nslowly"],
        ["we", "we peel", "we peel\nthe onions", "the onions slowly"],
    ],
    ids=["rolling", "growing"],
)
def test_captions_that_stay_on_the_screen_count_once(cues):
    blocks = [f"cue-{n}\n00:0{n}.000 --> 00:0{n + 1}.000 align:start\n{cue}" for n, cue in enumerate(cues)]
    blocks.insert(2, "NOTE They met the dog.")
    assert texts("a.vtt", "\n\n".join(["WEBVTT\nKind: captions", *blocks])) == ["we peel the onions slowly"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.md", MARKDOWN), ("a.srt", SUBRIP), ("a.txt", BOOK.format("Onions", A, B))]
)
def test_offsets_index_the_file(name, content):
    typed = content.replace("\n", "\r\n")
    (document,) = documents(name, typed)
    (paragraph,) = [it for it in traced_paragraphs(document.text) if "peeled" in it.text]
    start, end = paragraph.typed_span(9, 15)
    assert typed[document.offset + start : document.offset + end] == "peeled"


def test_tei():
    text = """<TEI xml:id="{}"><teiHeader><fileDesc>
      <titleStmt><title>Onions</title><author><forename>A.</forename><surname>Cook</surname></author></titleStmt>
      <publicationStmt><date>2020</date><p>They met the dog.</p></publicationStmt>
      <sourceDesc><bibl><date when="1850">MDCCCL</date></bibl></sourceDesc></fileDesc></teiHeader>
      <text type="novel" xml:lang="en"><body><head>One</head><p>The <choice> <sic>cok</sic> <corr>cook</corr> </choice>
        pee-<lb break="no"/>
        led<note>See the caf&eacute;.</note> the <del>leeks</del><pb/><fw>Page 2</fw><hi>on</hi>ions.</p>
        <sp><speaker>Ann</speaker><l>The clerk wrote</l><l>a letter.</l></sp></body></text></TEI>"""
    content = f'<?xml version="1.0"?>\n<teiCorpus xmlns="tei">{text.format("a")}{text.format("b")}</teiCorpus>'
    assert texts("a.xml", content) == ["One", A, "See the café.", B] * 2
    last = documents("a.xml", content)[1]
    assert (last.id, dict(last.metadata)) == (
        "b",
        {"title": "Onions", "author": "A. Cook", "date": "1850", "language": "en", "type": "novel"},
    )


@pytest.mark.parametrize("name", ["a.vrt", "a.txt"])
def test_a_vertical_file(name):
    tokens = "<s>\nWe\tPP\twe\ndid\tVD\tdo\n<g/>\nn't\tRB\tnot\n<hi>\nsing\tVV\tsing\n</hi>\n.\tSENT\t.\n</s>\n"
    content = (
        f'<doc year="1990">\n<text id="a" tags="|x|y|">\n{tokens * 2}</text>\n<text id="b">\n{tokens}</text>\n</doc>'
    )
    assert texts(name, content) == ["We didn't sing."] * 3
    assert [(it.id, it.metadata) for it in documents(name, content)] == [
        ("a", (("year", "1990"), ("tags", "x"), ("tags", "y"))),
        ("b", (("year", "1990"),)),
    ]


def test_a_long_vertical_text_comes_in_parts():
    first, *rest = documents("a.vrt", '<text year="1990">\n' + "We\nsang\n.\n" * 25_000)
    assert first.metadata and rest and all(part.continues and not part.metadata for part in rest)
    assert "".join(part.text + " " for part in [first, *rest]) == "We sang . " * 25_000


def test_tagging_says_which_column_it_read(cli):
    assert "the column 'story'" in cli("tag", "--input", write("a.csv", f"id,story\n1,{A}\n")).err


def test_a_book_in_a_cell():
    rows = [{"text": BOOK.format("Onions", A, B), "title": "Mine"}, {"text": B}]
    assert texts("a.json", json.dumps(rows)) == [A, B]
    assert documents("a.json", json.dumps(rows))[0].metadata == (("title", "Mine"), ("author", "A. Cook"))


def test_a_new_voice_begins_a_paragraph():
    cues = ["<v Ann>we sold</v>", "<v Ann>the van</v>", "<v Bob>we bought it</v>"]
    blocks = [f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues)]
    assert texts("a.vtt", "\n\n".join(["WEBVTT", *blocks])) == ["we sold the van", "we bought it"]


def test_tei_resolves_its_own_entities_and_reads_no_other_file():
    other = write("other.txt", "secret").resolve().as_uri()
    declarations = f'<!DOCTYPE TEI.2 [<!ENTITY cook "The cook"><!ENTITY other SYSTEM "{other}">]>'
    content = f"{declarations}<TEI.2><text><p>&cook; left.</p><p>&other;</p></text></TEI.2>"
    assert texts("a.xml", content) == ["The cook left.", "&other;"]
