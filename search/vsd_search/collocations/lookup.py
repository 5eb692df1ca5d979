"""From a word as typed to the lemma that the index holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.records.record import LONGEST_WORD, OBJECT, ROLES, SUBJECT, Role, respelt
from vsd_indexer.store.lists import Entry
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.reporting import log
from vsd_search.corpora.counts import Counts

SPELLINGS_SEARCHED = 30_000


@dataclass(frozen=True)
class Match:
    """`others` are the other indexed lemmas that the typed word could mean."""

    lemma: str
    role: Role
    entry: Entry
    others: tuple[str, ...] = ()


def look_up(counts: Counts, typed: str, role: Role | None, exact: bool = False) -> Match:
    """With no role, the one in which the word is commoner."""
    if not isinstance(typed, str):
        raise TypeError(f"Give one word as a string, not a {type(typed).__name__}.")
    if role not in (None, *ROLES):
        raise UsageError(f"A word is looked up as a verb or a noun, not as {role!r}.")
    word = respelt(typed)[: LONGEST_WORD + 1]
    roles = [role] if role else ROLES
    matches = [match for each in roles if (match := _match(counts, word, each, exact))]
    if not matches:
        near = near_spellings(counts, word, roles)
        advice = f"Did you mean: {', '.join(near)}?" if near else "Check its spelling, or index more text."
        raise NotFoundError(f"{word!r} is not a {' or '.join(roles)} in {', '.join(counts.names)}. {advice}")
    match = max(matches, key=lambda match: (match.lemma == word.lower(), size(match.entry)))
    if match.lemma != word or match.others:
        others = f" It also matches: {', '.join(match.others)}." if match.others else ""
        log.info("Showing the %s %r%s.%s", match.role, match.lemma, f" for {word!r}" * (match.lemma != word), others)
    return match


def size(entry: Entry) -> int:
    return sum(partners.total for partners in entry.values())


def completions(counts: Counts, prefix: str, top: int = 8) -> list[str]:
    """The commonest words that begin in this way."""

    def commonest_first() -> list[tuple[str, str]]:
        sizes = _sizes(counts, "verb") + _sizes(counts, "noun")
        return [(word.casefold(), word) for word, _ in sizes.most_common(4 * SPELLINGS_SEARCHED)]

    start = prefix.casefold()
    return list(
        islice(
            (word for folded, word in counts.cached("completions", commonest_first) if folded.startswith(start)), top
        )
    )


def near_spellings(counts: Counts, word: str, roles: Sequence[Role]) -> list[str]:
    """The nearest first."""
    from difflib import get_close_matches

    common = (each for role in roles for each, _ in reversed(_sizes(counts, role).most_common(SPELLINGS_SEARCHED)))
    spellings = {each.casefold(): each for each in common}
    return [spellings[close] for close in get_close_matches(word.casefold(), spellings, 3, 0.72)]


def _sizes(counts: Counts, role: Role) -> Counter[str]:
    return sum((Counter(counts.totals(role, relation)) for relation in (OBJECT, SUBJECT)), Counter[str]())


def _match(counts: Counts, word: str, role: Role, exact: bool) -> Match | None:
    own = counts.entry(role, word)
    if exact:
        return Match(word, role, own) if own else None
    lower = word.lower().replace("_", " ") if role == "verb" else word.lower()
    spellings = {lower, lower.capitalize(), lower.upper()} if role == "noun" else {lower}
    if counts.language in ("en", None):
        spellings |= base_forms(lower)
    found = {spelling: entry for spelling in sorted(spellings - {word}) if (entry := counts.entry(role, spelling))}
    if not own and not found and lower:  # Capitals inside a word, as in "McDonald".
        openings = {lower[:2].capitalize(), lower[:2].upper(), lower[0] + lower[1:2].upper()}
        starts = set().union(*(counts.lexicon(role, opening) for opening in openings))
        found = {
            each: entry for each in sorted(starts) if each.lower() == lower and (entry := counts.entry(role, each))
        }
    ranked = sorted(found, key=lambda spelling: -size(found[spelling]))
    # What was typed wins, and next its lower-case form, unless it is so much rarer that it must be a parser's slip.
    found |= {word: own} if own else {}
    for preferred in (lower, word):
        if preferred in found and not (ranked and _is_stray(size(found[preferred]), size(found[ranked[0]]))):
            ranked.insert(0, preferred)
    if not ranked:
        return None
    others = dict.fromkeys(each for each in (*ranked, word) if each in found and each != ranked[0])
    worth_naming = (each for each in others if each == word or not _is_stray(size(found[each]), size(found[ranked[0]])))
    return Match(ranked[0], role, found[ranked[0]], tuple(worth_naming))


def _is_stray(count: int, rival: int) -> bool:
    """Seen once against 20, 5 times against 500, or from 15 times on, 300 times less often."""
    return rival >= count * min(20 * count, 300)
