"""The options that several operations share, so that each means the same everywhere."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from vsd.api.operations import Option
from vsd.inventories.inventory import PARTS_OF_SPEECH
from vsd_search.collocations.measures import MEASURES
from vsd_search.corpora.counts import Corpora

if TYPE_CHECKING:
    from vsd.taggers.tagger import Tagger

MOST_ROWS = 1_000
LONGEST_QUERY = 8_000
LONGEST_TEXT = 50_000
FilePath = str | os.PathLike[str]
RowsOrFile = FilePath | Iterable[Mapping[str, Any]]


def _formats() -> str:
    from vsd_indexer.readers import FORMATS

    return f"One of: {', '.join(FORMATS)}."


# Which text.
Corpus = Annotated[Corpora, Option("A corpus to use; repeat it for several. Default: all of yours.", list[str])]
FILTER = Option(metavar="FILTER", over_http=(1, LONGEST_QUERY))
Where = Annotated[
    str | None, FILTER._replace(help="Use only the documents that match, as in 'party:Whig AND year:>=1840'.")
]
Against = Annotated[str | None, FILTER._replace(help="The documents to compare with. Default: the rest.")]
BY = Option("Give each row's distribution over one field or two.", list[str], metavar="FIELD")
By = Annotated[str | Sequence[str] | None, BY]
Bin = Annotated[str | int | float | None, Option("Group the values of --by: year, month, or a number such as 10.", str)]
TEXT = Option("One or more sentences.", is_argument=True, over_http=(0, LONGEST_TEXT))

# Which word, and which of its partners.
WORD = Option("A word, or a group such as immigrant,migrant.", is_argument=True, metavar="WORD")
Word = Annotated[str, Option(is_argument=True, metavar="WORD")]
Words = Annotated[str, WORD]
AnyWord = Annotated[str | None, WORD]
WordAs = Annotated[str | None, Option("The word, as this part of speech.", in_commands=False)]
WordClass = Annotated[
    Literal["verb", "noun", "adjective", "adverb"] | None,
    Option("verb, noun, adjective or adverb. Default: the word's commonest one.", str, PARTS_OF_SPEECH),
]
PARTS = Option("verb, noun, adjective, adverb or all. Default: verb.", str, (*PARTS_OF_SPEECH, "all"))
Parts = Annotated[str | None, PARTS]
Exact = Annotated[bool, Option("Take words as typed, never folding case or inflection.")]
Pronouns = Annotated[bool, Option("List personal pronouns too.")]
Rank = Annotated[str | None, Option("frequency, mi, lmi or logdice.", choices=tuple(MEASURES))]
Top = Annotated[int | None, Option("How many to take; 0 for all.", least=0, over_http=(0, MOST_ROWS))]
Shown = Annotated[int, Option("How many to show; 0 for all.", least=0, over_http=(0, MOST_ROWS))]
Relation = Annotated[str | None, Option("object, subject, indirect_object, prep_<word> or all.")]
MinCount = Annotated[int | None, Option("Leave out rarer records. Default: 3 for mi, else 1.", least=1)]

# Which senses.
MODEL = Option("A model from `vsd train`. Default: the built-in one.", str, names_file=True)
Model = Annotated[Union["Tagger", FilePath, None], MODEL]
INVENTORY = Option(
    "The senses: wordnet, propbank, or the file of your own dictionary. Default: wordnet.",
    str,
    choices=("wordnet", "propbank"),
    names_file=True,
)
Inventory = Annotated[RowsOrFile | None, INVENTORY]
Method = Annotated[str | None, Option("first-sense, lesk, extended-lesk, selectional or knowledge.", over_http=False)]
Encoder = Annotated[str | None, Option("builtin:small, or an ONNX encoder's hub name or folder.", names_file=True)]
Seed = Annotated[int | None, Option("The seed of every random choice.", least=0)]

# How files are read.
Workers = Annotated[int | None, Option("Processes to use. Default: one a core, up to 8.", least=0, over_http=False)]
Parser = Annotated[str | None, Option("builtin:en, or a spaCy pipeline's name or folder.", names_file=True)]
Format = Annotated[str | None, Option(_formats)]
TextField = Annotated[str | None, Option("A table's text column, by name or number.")]
Encoding = Annotated[str | None, Option("Needed only if it is not UTF-8, UTF-16 or Windows-1252.")]

# The settings that an operation can name, for its command to have an option for each.
SETTINGS = {
    "rank": Rank,
    "top": Top,
    "min_count": MinCount,
    "ddn_form": Annotated[str | None, Option("blended, or paper for the object's top neighbours alone.")],
    "parser": Parser,
    "encoder": Encoder,
    "seed": Seed,
    "workers": Workers,
}
TAGGING = ("parser", "encoder")
