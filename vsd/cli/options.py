"""The options that commands share, so that each means the same everywhere."""

import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from vsd.api.index import Index
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings, load_settings


def _shared(*names: str, help: str, **details: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Shared options", show_default=False, **details)


def _option(*names: str, help: str, **details: Any) -> Any:
    return Option(*names, help=help, show_default=False, **details)


def _hush(is_quiet: bool) -> bool:
    log.setLevel(logging.ERROR if is_quiet else logging.INFO)
    return is_quiet


IndexDir = Annotated[Path | None, _shared("--index", help="The index folder. Default: index_store.", metavar="DIR")]
Config = Annotated[Path | None, _shared("--config", help="The settings file. Default: config.yaml.", metavar="FILE")]
Json = Annotated[bool, _shared("--json", help="Print one JSON value.")]
Tsv = Annotated[bool, _shared("--tsv", help="Print tab-separated rows.")]
Quiet = Annotated[bool, _shared("--quiet", "-q", help="Print no messages but errors.", callback=_hush)]

Corpora = Annotated[
    list[str] | None, _option("--corpus", help="A corpus to use; repeat it for several. Default: all of yours.")
]
Where = Annotated[
    str | None, _option(help="Use only the documents that match, as in 'party:Whig AND year:>=1840'.", metavar="FILTER")
]
Against = Annotated[str | None, _option(help="The documents to compare with. Default: the rest.", metavar="FILTER")]
By = Annotated[str | None, _option(help="Give each row's distribution over a field.", metavar="FIELD")]
Bin = Annotated[str | None, _option(help="Group the values of --by: year, month, or a number such as 10.")]
Shown = Annotated[int, Option(help="How many to show; 0 for all.", min=0)]
Rank = Annotated[str | None, _option(help="frequency, mi, lmi or logdice.")]
Top = Annotated[int | None, _option(help="How many to take; 0 for all.", min=0)]
Relation = Annotated[str | None, _option(help="object, subject, indirect_object, prep_<word> or all.")]
MinCount = Annotated[int | None, _option(help="Leave out rarer records. Default: 3 for mi, else 1.", min=1)]
Exact = Annotated[bool, _option("--exact", help="Take words as typed, never folding case or inflection.")]
Pronouns = Annotated[bool, _option("--pronouns", help="List personal pronouns too.")]
Pos = Annotated[str | None, _option(help="verb or noun, where a word is both.")]
WordClass = Annotated[str | None, _option("--pos", help="verb, noun or adjective, where a word is several.")]

Workers = Annotated[int | None, _option(help="Processes to use. Default: one a core, up to 8.", min=0)]
ParserName = Annotated[str | None, _option("--parser", help="builtin:en, or a spaCy pipeline's name or folder.")]
Language = Annotated[str | None, _option(help="The text's language, such as en or de.")]
Format = Annotated[
    str | None,
    _option(
        help="text, markdown, subtitles, leipzig, sgml, tei, vertical, csv, tsv, xlsx, json, jsonl, parquet, html, "
        "docx, pdf, conllu, conll or docbin."
    ),
]
TextField = Annotated[str | None, _option(help="A table's text column, by name or number.")]
Encoding = Annotated[str | None, _option(help="Needed only if it is not UTF-8, UTF-16 or Windows-1252.")]

Data = Annotated[
    str, Argument(help="Your own rows, Senseval or all-words XML, OntoNotes, or `semcor`.", show_default=False)
]
Key = Annotated[Path | None, _option(help="The data's answers, if they are in a file of their own.")]
Verbs = Annotated[list[str] | None, _option(help="Use only these verbs, separated by commas.")]
Features = Annotated[str | None, _option(help="Some of: lexical,object,syntactic,wordnet,entities,ddn,encoder.")]
DdnForm = Annotated[str | None, _option(help="blended, or paper for the object's top neighbours alone.")]
EncoderName = Annotated[
    str | None, _option("--encoder", help="builtin:small, builtin:large, or an ONNX encoder's hub name or folder.")
]
Seed = Annotated[int | None, _option(help="The seed of every random choice.", min=0)]
ByDocument = Annotated[bool, _option("--by-document", help="Keep each document's instances in one fold.")]
ModelFile = Annotated[
    Path | None, _option("--model", help="A model from `vsd train`, or builtin:large. Default: builtin:small.")
]
Inventory = Annotated[
    str | None, _option(help="The senses: wordnet, propbank, or the file of your own dictionary. Default: wordnet.")
]
Senses = Annotated[bool, _option("--senses", help="Go by the verb's senses, tagging a sample of its uses.")]
Sample = Annotated[int | None, _option(help="How many of the verb's uses to tag; 0 for all. Default: 500.", min=0)]
Fallback = Annotated[bool, _option("--fallback", help="Give what your own senses leave out to the built-in model.")]
Method = Annotated[str | None, _option(help="first-sense, lesk, extended-lesk, selectional or knowledge.")]


def settings_of(config: Path | None, index: Path | None, **flags: Any) -> Settings:
    return load_settings(config).updated(index=index, **flags)


def index_of(config: Path | None, index: Path | None, **flags: Any) -> Index:
    return Index(settings=settings_of(config, index, **flags))
