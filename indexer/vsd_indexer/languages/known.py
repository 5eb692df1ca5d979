"""Every language that has a table, and the table that applies to a parse."""

from collections.abc import Iterable, Mapping
from typing import Any

from vsd_indexer.languages.english import ENGLISH
from vsd_indexer.languages.german import GERMAN
from vsd_indexer.languages.others import OTHER_LANGUAGES
from vsd_indexer.languages.table import Language, Names

LANGUAGES = {"en": ENGLISH, "de": GERMAN, **OTHER_LANGUAGES}


def _combined(languages: Iterable[Language]) -> Language:
    """The words and tags of all the languages, and the habits of none."""
    entries: dict[str, Any] = {}
    for name in Language._fields:
        values = [getattr(language, name) for language in languages]
        if isinstance(values[0], frozenset):
            entries[name] = frozenset().union(*values)
        elif isinstance(values[0], Names):
            entries[name] = Names(*(frozenset().union(*lists) for lists in zip(*values, strict=True)))
        elif isinstance(values[0], tuple):
            entries[name] = sum(values, ())
        elif isinstance(values[0], Mapping):
            entries[name] = {key: entry for value in values for key, entry in value.items()}
    return Language(**entries)


ANY_LANGUAGE = _combined(LANGUAGES.values())


def language_of_tags(tags: list[str]) -> Language:
    """A parsed file does not name its language, but its verbs' tags may. If they do not, all the tables apply."""
    for language in (ENGLISH, GERMAN):
        if not language.verb_tags.isdisjoint(tags):
            return language
    return ANY_LANGUAGE
