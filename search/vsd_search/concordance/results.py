"""What the searches of the stored text give."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from vsd_indexer.support.results import HasRows, Table
from vsd_indexer.support.spreadsheets import marked

Value = str | int | float
# One name or two: of fields, or of these attributes of a match.
By = str | Sequence[str]
ATTRIBUTES = "word, lemma, verb, subject, object, pattern, negated, modality or voice"
SORTS = ("document", "left", "match", "right")
LINE_COLUMNS = ("sentence", "left", "match", "right", "corpus", "file", "document")
# Training rows give these names a meaning, so a field of the user's that has one gets a prefix.
TRAINING_COLUMNS = ("sense", "verb", "pos", "start", "end")


@dataclass(frozen=True)
class Line:
    """One hit. `left`, `match` and `right` together are its sentence as it was parsed, with any context asked for.

    `sentence` has no context. It marks the match's verb like [[this]] if there is exactly one, and else the match.
    A hit that was found by its sense has the `confidence` of that.
    """

    left: str
    match: str
    right: str
    corpus: str
    file: str
    document: str
    metadata: dict[str, Value | list[Value]]
    sentence: str
    confidence: float | None = None


@dataclass(frozen=True)
class Concordance(HasRows):
    """Some of a query's hits, out of the exact `total`. `unsearched` are the files that have no stored text.

    If a `sense` was asked for and there were too many hits to tag, the total is of the `sampled` ones.
    `fields` names all the metadata that a line may have.
    """

    ROWS = "hits"

    total: int
    hits: list[Line]
    unsearched: list[str]
    sampled: int | None = None
    fields: list[str] = field(default_factory=list)
    sense: str | None = None

    def table(self) -> Table:
        """The rows as `--tsv` prints them. If the hits are streamed, so are the rows."""
        own = (*LINE_COLUMNS, "confidence") if self.sense else LINE_COLUMNS
        names = [f"meta.{name}" if name in own + TRAINING_COLUMNS else name for name in self.fields]
        rows = ([*(getattr(hit, name) for name in own), *map(hit.metadata.get, self.fields)] for hit in self)
        return Table((*own, *names), list(rows) if isinstance(self.hits, list) else rows, verbatim=names)


@dataclass(frozen=True)
class Quotation:
    """A sentence of the corpus. `sentence` is its `text` with the word marked like [[this]].

    An example of a sense has its `confidence`.
    """

    sentence: str
    text: str
    corpus: str
    file: str
    document: str
    confidence: float | None = None


@dataclass(frozen=True)
class Share:
    """One part of a distribution: a frequency in the `words` of the documents that have a `value`, or have none.

    With two fields, the value is a pair. Where verbs are counted, so many of them are `negated`. The 95% `interval` of
    the rate allows for differences between documents, and is None if they are too few.
    """

    COLUMNS = ("value", "frequency", "words", "per_million", "negated", "low", "high")

    value: Value | tuple[Value | None, Value | None] | None
    frequency: int
    words: int
    per_million: float
    negated: int | None = None
    interval: tuple[float, float] | None = None
    low = property(lambda self: self.interval and self.interval[0])
    high = property(lambda self: self.interval and self.interval[1])


@dataclass(frozen=True)
class Example:
    """A sentence behind a record. The spans index `text`, the sentence as it was parsed."""

    COLUMNS = ("sentence", "verb", "relation", "noun", "corpus", "file", "document", "text", "verb_span", "noun_span")

    text: str
    verb: str
    relation: str
    noun: str
    verb_span: tuple[int, int]
    noun_span: tuple[int, int]
    corpus: str
    file: str
    document: str

    @property
    def sentence(self) -> str:
        """With the verb marked like [[this]]."""
        return marked(self.text, self.verb_span)


@dataclass(frozen=True)
class Examples(HasRows):
    """Some sentences, out of the `total` occurrences that were counted."""

    ROWS = "sentences"

    sentences: list[Example]
    total: int
