"""Which parser an addition uses, and which language it brings."""

import re

from vsd_indexer.parsing import ParserInfo, describe_parser, trusted_parser
from vsd_indexer.resources.table import BUILTIN_PARSER, PARSERS, PIPELINES
from vsd_indexer.support.errors import UsageError, VsdError


def choose_parser(
    name: str, stored: list[str] | None, asked: str | None, default: str, language: str | None
) -> ParserInfo:
    """`asked` (NAME or NAME==VERSION) beats the corpus's parser, which beats `default` or its like in `language`."""
    wanted, _, pinned = (asked or "").partition("==")
    stored_name, stored_version = stored or ("", "")
    if stored:
        if not asked and stored_name not in PARSERS and describe_parser(default).name == stored_name:
            wanted = default  # Setting it as the default is as good as naming it.
        wanted = trusted_parser(stored_name, wanted or None, f"The corpus {name!r}")
    parser = describe_parser(wanted or default)
    if not wanted and language and parser.language != language:
        parser = describe_parser(small_parser(language))
    if pinned and pinned != parser.version:
        raise UsageError(f"--parser asks for version {pinned}, but the one installed is {parser}.")
    if stored and stored_name == parser.name and stored_version != parser.version and not pinned:
        raise VsdError(
            f"The corpus {name!r} was parsed by {' '.join(stored)}, but version {parser.version} is installed, "
            f"whose counts would differ. Install the old one, or go on with --parser {parser.name}=={parser.version}"
        )
    if language and parser.language != language:
        raise UsageError(f"The parser {parser.name} is for {parser.language!r}, not {language!r}. Name another.")
    return parser


def small_parser(language: str) -> str:
    """The name of the smallest parser that vsd has or can download for a language."""
    if language == describe_parser(BUILTIN_PARSER).language:
        return BUILTIN_PARSER
    for name in PIPELINES:
        if name.startswith(f"{language}_") and name.endswith("_sm"):
            return name
    raise UsageError(f"vsd knows no parser for the language {language!r}. Install one, and name it with --parser.")


def language_code(given: str) -> str:
    """A language's code as spaCy spells it: "en" for "EN" or "en_GB"."""
    if not (match := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", given.lower())):
        raise UsageError(f"{given!r} is not a language code. Use one such as en or de.")
    return match[1]


def check_language(held: str | None, brought: str | None) -> None:
    """Refuse to bring a second language into an index. None is a language that is not known."""
    if held and brought and held != brought:
        raise VsdError(f"The index is in the language {held!r}, and cannot take {brought!r}. Use another --index.")
