"""Corpora that are already parsed. Each sentence is passed on as CoNLL lines, for a worker to read."""

from collections.abc import Iterator
from itertools import chain

from vsd_indexer.languages.corrections import mended
from vsd_indexer.readers.decoding import check_fits_memory, lines
from vsd_indexer.readers.document import Document, ReadOptions
from vsd_indexer.readers.pages import library_errors
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

LONGEST_SENTENCE = 20_000


def read_conll(source: Source, options: ReadOptions) -> Iterator[Document]:
    document, first = "", 0
    sentence: list[str] = []
    for number, line in enumerate(chain(lines(source, options.encoding), [""]), 1):
        if line.startswith("# newdoc"):
            document = line.partition("=")[2].strip()
        elif line.strip() and not line.startswith("#"):
            first = first if sentence else number
            sentence.append(line.strip())
            if len(sentence) > LONGEST_SENTENCE:
                raise InputError(f"the sentence at line {first} has over {LONGEST_SENTENCE:,} words; add blank lines")
        elif sentence and not line.strip():
            yield Document(document, "\n".join(sentence), first, "conll")
            sentence = []


def read_docbin(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A document that has no parse is passed on as text."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    check_fits_memory(source)
    with library_errors("a spaCy DocBin", "spacy"):
        for number, doc in enumerate(DocBin().from_bytes(source.rewound().read()).get_docs(Vocab()), 1):
            if not doc.has_annotation("DEP") or not (doc.has_annotation("POS") or doc.has_annotation("TAG")):
                yield Document(str(number), doc.text)
                continue
            for sentence in doc.sents:
                rows = (
                    (
                        token.i - sentence.start + 1,
                        *(token.text, mended(token.text, token.tag_, token.lemma_)),
                        *(token.pos_, token.tag_, token.morph),
                        0 if token.head == token else token.head.i - sentence.start + 1,
                        *(token.dep_, "", "" if token.whitespace_ else "SpaceAfter=No"),
                    )
                    for token in sentence
                )
                text = "\n".join("\t".join(" ".join(str(cell).split()) or "_" for cell in row) for row in rows)
                yield Document(str(number), text, number, "conll")
