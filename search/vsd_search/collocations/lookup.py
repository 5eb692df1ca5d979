"""From a word as typed to the lemma that the index holds, in its commonest part of speech."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from vsd_indexer.languages.inflections import ENGLISH_PRONOUNS, base_forms, prefixed_spellings
from vsd_indexer.records.record import (
    ADVERBIAL,
    FRAME_PREFIXES,
    INDIRECT_OBJECT,
    LONGEST_WORD,
    MODIFIER,
    OBJECT,
    PATTERN,
    POSSESSOR,
    PREDICATE,
    ROLES,
    SUBJECT,
    Group,
    Role,
    members,
    pronoun_lemma,
    respelt,
)
from vsd_indexer.store.counts.entries import Entry
from vsd_indexer.store.manifest import Kind
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.reporting import log
from vsd_search.corpora.counts import Counts

WordClass = Literal["verb", "noun", "adjective", "adverb"]

WORD_CLASSES: tuple[WordClass, ...] = ("verb", "noun", "adjective", "adverb")
TAGS = {"verb": ("VERB", "AUX"), "noun": ("NOUN", "PROPN"), "adjective": ("ADJ",), "adverb": ("ADV",)}
SPELLINGS_SEARCHED = 30_000
NAMES_OFFERED = 3
LARGEST_GROUP = 200
_NOT_OF_ADJECTIVES = (OBJECT, SUBJECT, INDIRECT_OBJECT, POSSESSOR)
_FRAMES = tuple(FRAME_PREFIXES.values())


@dataclass(frozen=True)
class Match:
    """An indexed word. `others` are the other lemmas that the typed word could mean.

    A verb's or a noun's `entry` has its records. An adjective's or an adverb's has the words that it
    describes, and an adjective's its frames.
    """

    lemma: str
    pos: WordClass
    entry: Entry
    others: tuple[str, ...] = ()
    # About how often it occurs. That is worked out only for a word that has several parts of speech.
    uses: int = 1
    # The words of a group that are not there.
    missing: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        """The counts that its entry is from."""
        return "records" if self.pos in ROLES else "grammar"

    @property
    def role(self) -> Role:
        """An adjective or an adverb is the first word of its triples, so it is stored as a verb is."""
        return "noun" if self.pos == "noun" else "verb"


def look_up(
    counts: Counts, typed: str, pos: WordClass | None, exact: bool = False, among: Sequence[WordClass] = ROLES
) -> Match:
    """With no `pos`, the commonest of those `among`. A message names the others, and any change of spelling."""
    if pos is not None and pos not in among:
        raise UsageError(f"--pos cannot be {pos!r} here. Use one of: {', '.join(among)}.")
    word = _word(typed)
    match, *rivals = readings(counts, word, [pos] if pos else among, exact)
    rivals = [rival for rival in rivals if not _is_stray(rival.uses, match.uses)]
    sentences = []
    instead = f" for {word!r}" if match.lemma != word.replace(", ", ",") and match.lemma != word else ""
    if instead or match.others or rivals:
        figure = f", with about {match.uses:,} uses" if rivals else ""
        sentences.append(f"Showing the {match.pos} {match.lemma!r}{instead}{figure}.")
    if match.others:
        sentences.append(f"It also matches: {', '.join(match.others)}.")
    sentences += [f"--pos {it.pos} gives {it.lemma!r}, with about {it.uses:,}." for it in rivals]
    if sentences:
        log.info("%s", " ".join(sentences))
    if match.missing:
        log.warning("There is no %s %s in %s.", match.pos, " or ".join(map(repr, match.missing)), counts.label)
    return match


def classes_with(relation: str, pos: WordClass | None) -> Sequence[WordClass]:
    """The parts of speech to look `among`. If objects are asked for, "free" is not the adjective."""
    return ROLES if pos is None and relation in _NOT_OF_ADJECTIVES else WORD_CLASSES


def classes_in(counts: Counts, pos: WordClass | None, relation: str | None) -> Sequence[WordClass]:
    """The same for a look-up that needs the words that an adjective or an adverb describes, which only text has."""
    if pos is None and not counts.has_text:
        return ROLES
    return classes_with(relation or MODIFIER, pos)


def lemma_in(counts: Counts, typed: str, pos: WordClass, exact: bool) -> str | None:
    """What a word is counted as in one part of speech, if anything."""
    match = _match(counts, _word(typed), pos, exact)
    return match.lemma if match else None


def readings(counts: Counts, typed: str, among: Sequence[WordClass], exact: bool) -> list[Match]:
    """A word in each part of speech that it has, the commonest first. There is at least one."""
    word = _word(typed)
    matches = [match for pos in among if (match := _match(counts, word, pos, exact))]
    if not matches:
        raise _not_found(counts, word, among)
    if len(matches) == 1:
        return matches
    matches = [replace(match, uses=_uses(counts, match)) for match in matches]
    # "Building" is the noun, however common the verb "build" is.
    is_lemma = any(match.lemma == word.lower() for match in matches if match.pos in ROLES)
    return sorted(matches, key=lambda it: (len(it.missing), is_lemma and it.lemma != word.lower(), -it.uses))


def _uses(counts: Counts, match: Match) -> int:
    """About how often a word occurs in a part of speech. Records alone would count a verb once for each argument."""
    as_first = counts.grammar.entry("verb", match.lemma) if counts.has_frames else {}
    if match.pos == "verb":
        in_patterns = _total(as_first, PATTERN)
        if in_patterns and counts.has_text:
            return in_patterns
        # Counts that have no text have no patterns, though a corpus beside them may.
        return max(in_patterns, *(listed.total for listed in match.entry.values()))
    if counts.has_text and any(entry_of(counts, match.lemma, pos) for pos in ("adjective", "adverb")):
        return _tokens(counts, match) or 1
    if match.pos == "adjective":
        return size(match.entry)
    as_last = counts.grammar.entry("noun", match.lemma) if counts.has_frames else {}
    in_phrases = sum(listed.total for relation, listed in as_last.items() if relation.startswith(_FRAMES))
    return size(match.entry) + in_phrases + _total(as_first, POSSESSOR) + _total(as_first, MODIFIER) or 1


def _tokens(counts: Counts, match: Match) -> int:
    """The counts do not tell the noun of "signal box" from the adjective of "signal victory". The text does."""
    from vsd_search.concordance.hits import Hits
    from vsd_search.patterns.tree import And, Is, Pattern, Token

    test = And((Is("lemma", spellings=members(match.lemma)), Is("pos", spellings=TAGS[match.pos])))
    return Hits(counts.scope, Pattern((Token(test),))).total


def entry_of(counts: Counts, lemma: str, pos: WordClass) -> Entry:
    """The `entry` of a lemma's `Match`."""
    if pos in ("verb", "noun"):
        return counts.entry(pos, lemma)
    stored = counts.grammar.entry("verb", lemma) if counts.has_text else {}
    if pos == "adverb":
        return {relation: stored[relation] for relation in ADVERBIAL.values() if relation in stored}
    is_adjective = MODIFIER in stored and may_be_adjective(counts, lemma)
    described = {name: stored[name] for name in (MODIFIER, PREDICATE)[not is_adjective :] if name in stored}
    return frame_entry(counts, lemma, pos) | described


def frame_entry(counts: Counts, word: str, pos: str) -> Entry:
    """The nouns of a noun's or an adjective's phrases, by relation."""
    stored = counts.grammar.entry("verb", word) if counts.has_frames else {}
    return {relation: listed for relation, listed in stored.items() if relation.startswith(FRAME_PREFIXES[pos])}


def size(entry: Entry) -> int:
    return sum(partners.total for partners in entry.values())


def completions(counts: Counts, prefix: str, top: int = 8) -> list[str]:
    """The commonest words that begin in this way."""

    def commonest_first() -> list[tuple[str, str]]:
        sizes = _sizes(counts, "verb") + _sizes(counts, "noun")
        return [(word.casefold(), word) for word, _ in sizes.most_common(4 * SPELLINGS_SEARCHED)]

    start = prefix.casefold()
    words = counts.cached("completions", commonest_first)
    return list(islice((word for folded, word in words if folded.startswith(start)), top))


def _total(entry: Entry, relation: str) -> int:
    return entry[relation].total if relation in entry else 0


def _word(typed: str) -> str:
    if not isinstance(typed, str):
        raise TypeError(f"Give one word as a string, not a {type(typed).__name__}.")
    return respelt(typed)[: (LONGEST_WORD + 1) * min(typed.count(",") + 1, LARGEST_GROUP + 1)]


def words_in(typed: str) -> list[str]:
    """Those of a group such as "immigrant,migrant", or else the one."""
    words = [word.strip() for word in typed.split(",") if word.strip()]
    if len(words) > LARGEST_GROUP:
        raise UsageError(f"A group has at most {LARGEST_GROUP} words.")
    return words or [typed]


def _not_found(counts: Counts, word: str, among: Sequence[WordClass]) -> NotFoundError:
    roles = [role for role in ROLES if role in among]
    if not roles:
        has_counts = counts.has_frames if "adjective" in among else counts.has_text
        advice = "Check its spelling, or index more text." if has_counts else "That needs every file's text."
        kind = "adjective with a noun" if "adjective" in among else "adverb that modifies a word"
        return NotFoundError(f"{word!r} is no {kind} in {counts.label}. {advice}")
    near = _near_spellings(counts, word, roles)
    advice = f"Did you mean: {', '.join(near)}?" if near else "Check its spelling, or index more text."
    return NotFoundError(f"{word!r} is not a {' or '.join(roles)} in {counts.label}. {advice}", near)


def _near_spellings(counts: Counts, word: str, roles: Sequence[Role]) -> list[str]:
    """The nearest first."""
    from difflib import get_close_matches

    common = (each for role in roles for each, _ in reversed(_sizes(counts, role).most_common(SPELLINGS_SEARCHED)))
    spellings = {each.casefold(): each for each in common}
    return [spellings[close] for close in get_close_matches(word.casefold(), spellings, 3, 0.72)]


def _sizes(counts: Counts, role: Role) -> Counter[str]:
    return sum((Counter(counts.totals(role, relation)) for relation in (OBJECT, SUBJECT)), Counter[str]())


def _match(counts: Counts, typed: str, pos: WordClass, exact: bool) -> Match | None:
    """A name may have a comma. Failing that, a comma makes a group, of those words that are there."""
    if (match := _one_match(counts, typed, pos, exact)) or "," not in typed:
        return match
    found = {word: _one_match(counts, word, pos, exact) for word in words_in(typed)}
    lemma = Group.of(match.lemma for match in found.values() if match)
    missing = tuple(word for word, match in found.items() if not match)
    return Match(lemma, pos, entry_of(counts, lemma, pos), missing=missing) if lemma else None


def _one_match(counts: Counts, word: str, pos: WordClass, exact: bool) -> Match | None:
    if pos in ("adjective", "adverb"):
        lemma = word if exact else word.lower()
        return Match(lemma, pos, entry) if (entry := entry_of(counts, lemma, pos)) else None
    if match := _in_records(counts, word, pos, exact):
        return match
    if pos == "verb":
        return None
    # A noun that is no verb's argument may still have frames.
    spellings = [word] if exact else [word.lower(), *sorted(_other_spellings(counts, word.lower(), pos))]
    return next((Match(noun, "noun", {}) for noun in spellings if frame_entry(counts, noun, "noun")), None)


def may_be_adjective(counts: Counts, modifier: str) -> bool:
    """A lexicon knows that the "tax" of "tax cut" is none."""
    from vsd_indexer.languages.lemmas import is_adjective

    is_listed = counts.language in ("en", None) and any(map(is_adjective, members(modifier)))
    return is_listed or not counts.entry("noun", modifier)


def _in_records(counts: Counts, word: str, role: Role, exact: bool) -> Match | None:
    """What was typed wins, then its lower-case form, unless it is so rare that it must be a parser's slip."""
    lower = word.lower().replace("_", " ") if role == "verb" else word.lower()
    if role == "noun" and not exact and (pronoun := pronoun_lemma(word)):
        for spelling in (pronoun, word):  # The "I" of "World War I" is not meant.
            if entry := counts.entry(role, spelling):
                return Match(spelling, role, entry)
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
    """Uninflected, with and without a prefix's hyphen, and for a noun with capitals: "American" for "americans"."""
    lemmas = {lower}
    if counts.language in ("en", None):
        # A verb is inflected at its first word ("picked up"), and a name at its last ("native americans").
        first, space, last = lower.rpartition(" ") if role == "noun" else ("", "", lower)
        if role == "verb" or not last.endswith(("ed", "ing")):
            lemmas |= {first + space + base for base in base_forms(last)}
        lemmas |= {spelling for lemma in lemmas for spelling in prefixed_spellings(lemma)}
    cases = (str,) if role == "verb" else (str, str.capitalize, str.title, str.upper)
    return {case(lemma) for lemma in lemmas for case in cases} - ENGLISH_PRONOUNS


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
