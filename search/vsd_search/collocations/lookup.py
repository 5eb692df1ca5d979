"""From a word as typed to the lemma that the index holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.records.record import LONGEST_WORD, OBJECT, ROLES, SUBJECT, Role, respelt
from vsd_indexer.store.lists import Entry
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.reporting import log
from vsd_search.corpora.counts import Counts

SPELLINGS_SEARCHED = 30_000
NAMES_OFFERED = 3


@dataclass(frozen=True)
class Match:
    """`others` are the other indexed lemmas that the typed word could mean."""

    lemma: str
    role: Role
    entry: Entry
    others: tuple[str, ...] = ()


def look_up(counts: Counts, typed: str, role: Role | None, exact: bool = False) -> Match:
    """With no role, the one in which the word is commoner. A message says if it is not the word as typed."""
    return announced(typed, best_match(counts, typed, role, exact))


def best_match(counts: Counts, typed: str, role: Role | None, exact: bool) -> Match:
    """`look_up`, with no message."""
    if role not in (None, *ROLES):
        raise UsageError(f"A word is looked up as a verb or a noun, not as {role!r}.")
    word = _word(typed)
    matches = _matches(counts, word, [role] if role else ROLES, exact)
    return max(matches, key=lambda match: (match.lemma == word.lower(), size(match.entry)))


def look_up_verb_first(counts: Counts, typed: str, exact: bool) -> Match:
    """The verb, unless the word is so much commoner as a noun that the verb must be a parser's slip."""
    word = _word(typed)
    first, *others = _matches(counts, word, ROLES, exact)
    is_slip = bool(others) and _is_stray(size(first.entry), size(others[0].entry))
    return announced(word, others[0] if is_slip else first)


def _word(typed: str) -> str:
    if not isinstance(typed, str):
        raise TypeError(f"Give one word as a string, not a {type(typed).__name__}.")
    return respelt(typed)[: LONGEST_WORD + 1]


def _matches(counts: Counts, word: str, roles: Sequence[Role], exact: bool) -> list[Match]:
    matches = [match for role in roles if (match := _match(counts, word, role, exact))]
    if not matches:
        near = near_spellings(counts, word, roles)
        advice = f"Did you mean: {', '.join(near)}?" if near else "Check its spelling, or index more text."
        raise NotFoundError(f"{word!r} is not a {' or '.join(roles)} in {counts.label}. {advice}", near)
    return matches


def announced(typed: str, match: Match) -> Match:
    word = _word(typed)
    if match.lemma != word or match.others:
        instead = f" for {word!r}" if match.lemma != word else ""
        others = f" It also matches: {', '.join(match.others)}." if match.others else ""
        log.info("Showing the %s %r%s.%s", match.role, match.lemma, instead, others)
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
    """What was typed wins, then its lower-case form, unless it is so rare that it must be a parser's slip."""
    lower = word.lower().replace("_", " ") if role == "verb" else word.lower()
    entries = _entries(counts, role, [word] if exact else {word, *_other_spellings(counts, lower, role)})
    if not entries and not exact:
        entries = _entries(counts, role, _with_inner_capitals(counts, lower, role))
    is_name = role == "noun" and not exact and (not word.islower() or not any(map(str.islower, entries)))
    longer = _names_ending(counts, lower) if is_name else []
    if not entries:
        return Match(longer[0], role, counts.entry(role, longer[0]), tuple(longer[1:])) if longer else None
    sizes = {spelling: size(entry) for spelling, entry in entries.items()}
    commonest_first = sorted(sizes, key=lambda spelling: (-sizes[spelling], spelling))
    likely = [spelling for spelling in commonest_first if not _is_stray(sizes[spelling], max(sizes.values()))]
    lemma = next(spelling for spelling in (word, lower, *likely) if spelling in likely)
    others = [it for it in commonest_first if it != lemma and (it == word or not _is_stray(sizes[it], sizes[lemma]))]
    return Match(lemma, role, entries[lemma], (*others, *longer))


def _entries(counts: Counts, role: Role, spellings: Iterable[str]) -> dict[str, Entry]:
    return {spelling: entry for spelling in spellings if (entry := counts.entry(role, spelling))}


def _other_spellings(counts: Counts, lower: str, role: Role) -> set[str]:
    spellings = {lower, lower.capitalize(), lower.title(), lower.upper()} if role == "noun" else {lower}
    return spellings | base_forms(lower) if counts.language in ("en", None) else spellings


def _with_inner_capitals(counts: Counts, lower: str, role: Role) -> list[str]:
    """Such as "McDonald" and "iPhone"."""
    openings = {lower[:2].capitalize(), lower[:2].upper(), lower[:1] + lower[1:2].upper()} - {""}
    return [word for opening in openings for word in counts.lexicon(role, opening) if word.lower() == lower]


def _names_ending(counts: Counts, lower: str) -> list[str]:
    """The commonest whole names with this last word: "Tony Blair" for "blair"."""

    def by_last_word() -> dict[str, list[str]]:
        names = defaultdict(list)
        for noun in counts.totals("noun", SUBJECT).keys() | counts.totals("noun", OBJECT).keys():
            if " " in noun:
                names[noun.rpartition(" ")[2].lower()].append(noun)
        return names

    sizes = {name: size(counts.entry("noun", name)) for name in counts.cached("names", by_last_word).get(lower, ())}
    return sorted((name for name in sizes if sizes[name]), key=lambda name: (-sizes[name], name))[:NAMES_OFFERED]


def _is_stray(count: int, rival: int) -> bool:
    """Seen once against 20, 5 times against 500, or from 15 times on, 300 times less often."""
    return rival >= count * min(20 * count, 300)
