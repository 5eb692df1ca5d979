"""From a word as typed to the lemma and the part of speech whose uses are meant."""

from typing import NamedTuple

from vsd.datasets.instance import plain_lemma
from vsd.inventories import PARTS_OF_SPEECH, wordnet
from vsd.inventories.inventory import parts_meant
from vsd.taggers.tagger import Tagger
from vsd.usage.uses import Uses
from vsd_indexer.languages.lemmas import english_lemma, guessed_verb
from vsd_indexer.records.record import ROLES, Group, members
from vsd_indexer.support.errors import NotFoundError
from vsd_indexer.support.reporting import counted, log
from vsd_search.collocations.lookup import lemma_in, look_up, words_in
from vsd_search.corpora.counts import Counts

NO_NAMES = "Names get no sense. Try another --pos, or other documents."
# Another part of speech is worth a remark if it has so many uses, or a hundredth of the chosen one's.
NOTABLE = 20
# The tags under which an English word may be inflected.
_INFLECTED = {"noun": ("NNS",), "adjective": ("JJR", "JJS"), "adverb": ("RBR", "RBS")}


class Word(NamedTuple):
    lemma: str
    pos: str

    def is_known(self, tagger: Tagger | None) -> bool:
        """A verb's expression may have the senses of the plain verb."""
        lemmas = [*members(self.lemma), *(it.partition(" ")[0] for it in members(self.lemma) if self.pos == "verb")]
        return tagger is None or any(tagger.knows(lemma, self.pos) for lemma in lemmas)


def word_meant(counts: Counts, typed: str, pos: str | None, exact: bool, tagger: Tagger | None) -> Word:
    """With no `pos`, the commonest in the text of those that the tagger has. A message names the others."""
    parts = tagger.parts_asked(pos) if tagger and pos in PARTS_OF_SPEECH else parts_meant(pos)
    totals = {}
    for part in parts:
        words = sorted(_spellings(counts, typed, part, exact), key=lambda word: not word.is_known(tagger))
        for word in words:
            if (pos or _may_be(word, tagger)) and (total := Uses(counts.scope, *word).total):
                totals[word] = total
                break
    if not totals:
        if roles := [role for role in ROLES if role in parts]:
            look_up(counts, typed, None, exact, roles)  # Its error has suggestions.
        raise NotFoundError(f"There is no {pos or 'use of'} {typed!r} in {counts.label}. {NO_NAMES}")
    # "Building" is the noun, however common the verb "build" is.
    lemma = plain_lemma(typed)
    is_noun = Word(lemma, "noun") in totals
    best = max(totals, key=lambda word: (word.is_known(tagger), not is_noun or word.lemma == lemma, totals[word]))
    remarks = ""
    for other, total in totals.items():
        if other != best and total >= min(totals[best] / 100, NOTABLE):
            opening = f"--pos {other.pos} gives" if other.is_known(tagger) else "No senses cover"
            remarks += f" {opening} the {other.pos} {other.lemma!r}, with about {counted(total, 'use')}."
    if remarks or best.lemma != typed:
        instead = f" for {typed!r}" if best.lemma != typed else ""
        log.info("Showing the %s %r%s.%s", best.pos, best.lemma, instead, remarks)
    return best


def _spellings(counts: Counts, typed: str, pos: str, exact: bool) -> list[Word]:
    """The lemmas that a word may have in one part of speech, likeliest first."""
    if len(words := words_in(typed)) > 1:
        spellings = (_spellings(counts, word, pos, exact) for word in words)
        used = (next((it.lemma for it in own if Uses(counts.scope, *it).total), own[0].lemma) for own in spellings)
        return [Word(Group.of(used), pos)]
    lemma = plain_lemma(typed)
    lemmas = [lemma]
    if pos == "verb":  # The index has no records of *be*, or of an expression such as *take place*.
        head, space, rest = lemma.partition(" ")
        is_name = rest and not typed[1:].islower()
        guessed = "" if exact or is_name else guessed_verb(head) + space + rest
        lemmas = [lemma_in(counts, typed, "verb", exact) or "", lemma, guessed]
    elif not exact and counts.language in ("en", None):
        lemmas = [*(english_lemma(lemma, tag) for tag in _INFLECTED[pos]), lemma]
    return [Word(each, pos) for each in dict.fromkeys(lemmas) if each]


def _may_be(word: Word, tagger: Tagger | None) -> bool:
    """The text does not tell a compound's part of speech. The tagger or WordNet does, or else it is a noun."""
    if word.pos == "verb" or "".join(members(word.lemma)).isalpha() or (tagger and tagger.knows(*word)):
        return True
    return word.pos in ([pos for pos in PARTS_OF_SPEECH if wordnet.senses(word.lemma, pos)] or ["noun"])
