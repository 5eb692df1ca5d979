"""WordNet 3.0: its synsets, and its lemmas' senses as an inventory, from the table that `recipes/wordnet.py` makes.

The table is a zip file with a folder for each part of speech. Each file in it is a column, which is unpacked when it
is first wanted. A column has a line for each lemma or for each synset, and spaces part the values on a line:

    lemmas     buy                   in alphabetical order
    senses     11010 11376 ...       the numbers of its synsets, commonest first
    counts     102 2 ...             how often SemCor has each

    words      buy purchase
    glosses    obtain by ...
    names      v.01                  the synset is `buy.v.01`
    keys       2:40:00:: 2:40:00::   the first word's key is `buy%2:40:00::`
    frames     2,8,16 2,8,16         lines of `frame texts`, counted from 1
    hypernyms  v+15                  the verbs' synset 15 lines on; each kind of `Pointer` has such a column

`exceptions` has the irregular forms, and `all/files` the names of the lexicographers' files.
"""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from vsd.inventories import tables
from vsd.inventories.inventory import PARTS_OF_SPEECH, Inventory, Links, Sense
from vsd.inventories.propbank import PROPBANK
from vsd_indexer.support.compression import zipfile

TABLE = tables.FOLDER / "wordnet.zip"
# An adjective that is a "satellite" of another has the letter s.
POS_OF_LETTER = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
# A key is `lemma%type:file:number:head:number`, and its type is the part of speech.
_KEY = re.compile(r".+%([1-5]):(\d+):\d+(:.*)?")
_SYNSET = re.compile(r".+\.([nvasr])\.\d\d")
_POS_OF_TYPE = {"1": "noun", "2": "verb", "3": "adjective", "4": "adverb", "5": "adjective"}

Pointer = Literal[
    "hypernyms",
    "instance of",
    "hyponyms",
    "parts",
    "wholes",
    "similar",
    "verb group",
    "see also",
    "entailments",
    "causes",
    "topics",
    "antonyms",
    "derivations",
    "pertainyms",
]
_VERB_LINKS: dict[str, Pointer] = {"opposite": "antonyms", "entailed": "entailments", "caused": "causes"}

# The endings that WordNet takes off a word, and what each may stand for.
_ENDINGS = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adjective": "er: est: er:e est:e",
    "adverb": "",
}
_SUBSTITUTIONS = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _ENDINGS.items()}
_EXAMPLE = re.compile(r'"([^"]*)"')
# Where a gloss's examples began: an empty clause, a dash before an author, or a clause with a stray quotation mark.
_REMAINS_OF_EXAMPLES = re.compile(r'(?:;\s*[;,-]|;\s\s|;[^;]*").*')
_LOOSE_ENDS = re.compile(r"[\s;,:]*(?:\be\.g\.[\s;,:]*)?$")


class Synset(NamedTuple):
    """A meaning that some words share. Each part of speech numbers its synsets from 0."""

    pos: str
    number: int

    @property
    def name(self) -> str:
        """As in `cook.v.02`, which is the second sense of its first word."""
        return f"{self.words[0].lower()}.{self._line('names')}"

    @property
    def words(self) -> list[str]:
        """With their capitals, and with underscores for spaces."""
        return self._line("words").split()

    @property
    def keys(self) -> list[str]:
        """The key of each word's sense."""
        return [f"{word.lower()}%{rest}" for word, rest in zip(self.words, self._line("keys").split(), strict=True)]

    @property
    def definition(self) -> str:
        """The gloss without its examples."""
        return _EXAMPLE.sub("", self._line("glosses")).strip("; ")

    @property
    def examples(self) -> list[str]:
        return _EXAMPLE.findall(self._line("glosses"))

    @property
    def frames(self) -> list[list[int]]:
        """For each word of a verb's synset, the numbers of its sentence frames."""
        return [list(map(int, listed.split(","))) for listed in self._line("frames").split()]

    def related(self, *pointers: Pointer) -> list["Synset"]:
        """The synsets that this one points to, or that any of its words does."""
        targets = (target for pointer in pointers for target in self._line(pointer).split())
        return [Synset(POS_OF_LETTER[target[0]], self.number + int(target[1:])) for target in targets]

    def _line(self, name: str) -> str:
        return column(self.pos, name)[self.number]


@cache
def column(pos: str, name: str) -> list[str]:
    """A column's lines, which callers must not change."""
    with zipfile.ZipFile(TABLE) as table:
        return table.read(f"{pos}/{name}").decode().split("\n")


def all_synsets(pos: str) -> list[Synset]:
    return [Synset(pos, number) for number in range(len(column(pos, "names")))]


def synset_counts(lemma: str, pos: str) -> dict[Synset, int]:
    """A lemma's synsets, commonest first, each with how often SemCor has the lemma in that sense."""
    place = _place(lemma.lower().replace(" ", "_"), pos)
    if place is None:
        return {}
    numbers = column(pos, "senses")[place].split()
    counts = column(pos, "counts")[place].split()
    return {Synset(pos, int(number)): int(count) for number, count in zip(numbers, counts, strict=True)}


@cache
def named(name: str) -> Synset:
    """The synset with a name that WordNet has, such as `cook.v.02`."""
    lemma, letter, order = name.rsplit(".", 2)
    return list(synset_counts(lemma, POS_OF_LETTER[letter]))[int(order) - 1]


@cache
def ancestors(synset: Synset) -> frozenset[Synset]:
    """A synset and all above it."""
    return frozenset({synset}).union(*map(ancestors, synset.related("hypernyms", "instance of")))


def base_forms(word: str, pos: str) -> list[str]:
    """The lemmas that a word may be a form of: "axes" gives the nouns "ax" and "axis"."""
    word = word.lower()
    regular = (word.removesuffix(ending) + base for ending, base in _SUBSTITUTIONS[pos] if word.endswith(ending))
    forms = dict.fromkeys([word, *_irregular(pos).get(word, regular)])
    return [form for form in forms if _place(form, pos) is not None]


@cache
def _irregular(pos: str) -> dict[str, list[str]]:
    return {form: bases for form, *bases in map(str.split, column(pos, "exceptions"))}


def _place(lemma: str, pos: str) -> int | None:
    lemmas = column(pos, "lemmas")
    place = bisect_left(lemmas, lemma)
    return place if place < len(lemmas) and lemmas[place] == lemma else None


class WordNet(Inventory):
    """The `Inventory` of WordNet's senses, whose keys are like `prepare%2:36:01::`."""

    name = "WordNet"
    parts_of_speech = PARTS_OF_SPEECH

    def is_key(self, label: str) -> bool:
        return bool(_KEY.fullmatch(label))

    def lemma_of(self, key: str) -> str:
        return key.partition("%")[0]

    def sense(self, key: str) -> Sense | None:
        listed = senses(self.lemma_of(key), pos) if self.is_key(key) and (pos := pos_of(key)) else ()
        return next((sense for sense in listed if sense.key == key), None)

    def links(self, key: str) -> Links:
        """Any sense but a verb's has only its supersense, which is its lexicographers' file."""
        match = _KEY.fullmatch(key)
        ili, roleset, classes = tables.read("links").get(key, (None, None, ()))
        files = column("all", "files")
        supersense = files[int(match[2])] if match and int(match[2]) < len(files) else None
        return Links(roleset, PROPBANK.links(roleset).roles if roleset else {}, list(classes), supersense, ili)

    def senses(self, lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
        return senses(lemma, pos)

    def base_forms(self, word: str, pos: str) -> list[str]:
        return base_forms(word, pos)

    def lemmas(self, pos: str) -> list[str]:
        return list(column(pos, "lemmas"))


WORDNET = WordNet()


def pos_of(name: str) -> str | None:
    """The part of speech of a key or of a synset's name. Anything else has none."""
    if match := _KEY.fullmatch(name):
        return _POS_OF_TYPE[match[1]]
    return POS_OF_LETTER[match[1]] if (match := _SYNSET.fullmatch(name)) else None


def tidy_gloss(definition: str) -> str:
    """A definition without what its examples leave behind: "act; ; - Shakespeare" is "act"."""
    return _LOOSE_ENDS.sub("", _REMAINS_OF_EXAMPLES.sub("", definition))


@lru_cache(50_000)
def senses(lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
    """A lemma's senses in WordNet's order, commonest first."""
    return tuple(_sense(lemma, synset, count) for synset, count in synset_counts(lemma, pos).items())


def senses_named(name: str) -> list[Sense]:
    """The sense with a key, which may lack the colons at its end; or each word's sense in a synset."""
    name = name.lower()
    if sense := WORDNET.sense(name) or WORDNET.sense(f"{name}::"):
        return [sense]
    pos = pos_of(name)
    synsets = [each for each in synset_counts(name.rsplit(".", 2)[0], pos) if each.name == name] if pos else []
    return [sense for synset in synsets for sense in map(WORDNET.sense, synset.keys) if sense]


def _sense(lemma: str, synset: Synset, count: int) -> Sense:
    words = synset.words
    place = [word.lower() for word in words].index(lemma.lower().replace(" ", "_"))
    return Sense(
        key=synset.keys[place],
        gloss=tidy_gloss(synset.definition),
        synset=synset.name,
        # A quotation mark that is not closed makes "examples" of the semicolons between the real ones.
        examples=tuple(filter(None, (example.strip("; ") for example in synset.examples))),
        synonyms=tuple(word for word in words if word != words[place]),
        count=count,
    )


@cache
def hypernyms(name: str) -> frozenset[str]:
    """The names of a synset and of all above it."""
    return frozenset(synset.name for synset in ancestors(named(name)))


@cache
def sentence_frames(sense: Sense) -> tuple[str, ...]:
    """A verb sense's frames, such as "Somebody give somebody something"."""
    synset = named(sense.synset)
    place = synset.keys.index(sense.key)
    texts = column("verb", "frame texts")
    return tuple(texts[number - 1].format(synset.words[place]) for number in synset.frames[place])


def verb_links(verb: str) -> dict[str, set[str]]:
    """The verbs that are opposite to any sense of a verb, those that one entails, and those that one causes."""
    own = synset_counts(verb, "verb")
    return {
        link: {word.replace("_", " ") for synset in own for other in synset.related(pointer) for word in other.words}
        for link, pointer in _VERB_LINKS.items()
    }
