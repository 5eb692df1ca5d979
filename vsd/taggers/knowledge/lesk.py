"""Lesk's overlap of glosses, and its extension to related senses. Words are lemmas, weighted by their rarity."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from math import log

from vsd.datasets.instance import POS_OF_TAG
from vsd.features.contexts import Context
from vsd.inventories.wordnet import PARTS_OF_SPEECH, Pointer, Synset, base_forms, column, named, synset_counts
from vsd.taggers.knowledge.preferences import Meanings
from vsd_indexer.support.errors import UsageError

Bag = dict[str, float]

RELATIONS: dict[str, tuple[Pointer, ...]] = {
    "hypernyms": ("hypernyms", "instance of"),
    "hyponyms": ("hyponyms",),
    "parts": ("parts", "wholes"),
    "derivations": ("derivations",),
    "similar": ("verb group", "see also", "entailments", "causes", "topics"),
}
# A related synset's gloss counts half at one step away, and a quarter at two.
RELATED_WEIGHT = 0.5
# The glosses of a word in the context count half as much as the word.
GLOSS_WEIGHT = 0.5
# A bag's overlap is divided by its length to this power, so that big bags do not always win.
LENGTH_POWER = 0.25

_WORD = re.compile(r"[a-z]{2,}")
_FUNCTION_WORDS = frozenset(
    """an the and or but of to in on at by for with from as into is are was were be been being has have had do does
    did it its he his him she her they them their we our us you your me my this that these those which who what
    when where not no so than then there can will would something someone somebody usually especially etc any
    some one""".split()
)


def check_relations(relations: Iterable[str]) -> None:
    """Refuse a name that is not one of `RELATIONS`."""
    for name in relations:
        if name not in RELATIONS:
            raise UsageError(f"There is no WordNet relation {name!r} for Lesk. Use some of: {', '.join(RELATIONS)}.")


def overlap(sense: Bag, context: Bag, target: str) -> dict[str, float]:
    """What each shared word adds to a sense's score. The target itself is no evidence."""
    length = sum(weight**2 for weight in sense.values()) ** LENGTH_POWER
    own = {*re.split("[ _]", target), _lemma(target)}
    shared = sorted((sense.keys() & context.keys()) - own)
    return {word: sense[word] * context[word] / length for word in shared}


@lru_cache(20_000)
def sense_bag(synset: str, relations: tuple[str, ...], depth: int) -> Bag:
    """A synset's gloss, examples and synonyms, and with less weight those of synsets up to `depth` steps away."""
    bag: Bag = {}
    pointers = [pointer for relation in relations for pointer in RELATIONS[relation]]
    level = {named(synset)}
    seen = set(level)
    for step in range(depth + 1):
        for word in {word for each in level for word in _gloss_words(each, True)} - bag.keys():
            bag[word] = RELATED_WEIGHT**step * _rarity(word)
        if step < depth:
            level = {other for each in level for other in each.related(*pointers)} - seen
            seen |= level
    return dict(sorted(bag.items()))


def context_bag(
    context: Context, names: dict[int, Meanings], verbs_of: Callable[[str], list[str]], glosses: bool
) -> Bag:
    """The sentence's open-class words, and with `glosses` their senses' definitions.

    A name stands for its class's words and for the verbs that it takes in the index.
    """
    bag: Bag = defaultdict(float)
    for token, word in context.sentence.open_words.items():
        if token == context.token or word in _FUNCTION_WORDS:
            continue
        words = dict.fromkeys(_lemmas(word), 1.0)
        if context.parse.pos[token] == "PROPN":
            senses = list(names.get(token, ()))
            words |= dict.fromkeys(_lemmas(" ".join(verbs_of(context.parse.words[token]))), GLOSS_WEIGHT)
        else:
            senses = list(synset_counts(word, POS_OF_TAG[context.parse.pos[token]])) if glosses else []
        for synset in senses:
            for each in _gloss_words(synset, False):
                words[each] = min(words.get(each, 0) + GLOSS_WEIGHT / len(senses) ** 0.5, 1)
        for each, weight in words.items():
            bag[each] += weight * _rarity(each)
    return bag


@cache
def _gloss_words(synset: Synset, with_examples: bool) -> tuple[str, ...]:
    examples = synset.examples if with_examples else []
    return _lemmas(" ".join([*synset.words, synset.definition, *examples]))


def _lemmas(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_lemma, content_words(text))))


def content_words(text: str) -> list[str]:
    """A text's words in lower case, without function words."""
    return [word for word in _WORD.findall(text.lower()) if word not in _FUNCTION_WORDS]


@cache
def _lemma(word: str) -> str:
    """Glosses are not tagged, so a form has one lemma whatever its part of speech: "burning" and "burned" meet."""
    return next((forms[0] for pos in ("verb", "noun") if (forms := base_forms(word, pos))), word)


def _rarity(word: str) -> float:
    """Inverse document frequency, over all of WordNet's glosses."""
    glosses, counts = _gloss_counts()
    return log(glosses / (counts[word] + 1))


@cache
def _gloss_counts() -> tuple[int, Counter[str]]:
    """The number of glosses, and in how many each lemma occurs."""
    glosses = [gloss for pos in PARTS_OF_SPEECH for gloss in column(pos, "glosses")]
    forms = Counter[str]()
    for gloss in glosses:
        forms.update(set(_WORD.findall(gloss.lower())))
    counts = Counter[str]()
    for form, count in forms.items():
        counts[_lemma(form)] += count
    return len(glosses), counts
