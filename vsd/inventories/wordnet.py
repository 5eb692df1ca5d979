"""WordNet 3.0, through NLTK: the inventory, and the hierarchy and frames that the knowledge-based methods use."""

import re
import warnings
from bisect import bisect_left
from functools import cache
from io import BytesIO
from typing import Any

from vsd.inventories import corpora, tables
from vsd.inventories.inventory import Links, Sense
from vsd.inventories.wordnet_index import LemmaIndex

_POS_LETTERS = {"verb": "v", "noun": "n", "adjective": "a", "adverb": "r"}
_DATA_FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj", "s": "data.adj", "r": "data.adv"}
# A key is `lemma%type:file:number:head:number`, and its type is the part of speech.
_KEY = re.compile(r".+%([1-5]):(\d+):\d+(:.*)?")
_POS_OF_TYPE = {"1": "noun", "2": "verb", "3": "adjective", "4": "adverb", "5": "adjective"}
# The lexicographers' files of nouns and verbs, by their numbers.
_NOUN_FILES = """Tops act animal artifact attribute body cognition communication event feeling food group location
    motive object person phenomenon plant possession process quantity relation shape state substance time""".split()
_VERB_FILES = """body change cognition communication competition consumption contact creation emotion motion perception
    possession social stative weather""".split()
_SUPERSENSES = dict(enumerate([f"noun.{name}" for name in _NOUN_FILES] + [f"verb.{name}" for name in _VERB_FILES], 3))
# Where a gloss's examples began: an empty clause, a dash before an author, or a clause with a stray quotation mark.
_REMAINS_OF_EXAMPLES = re.compile(r'(?:;\s*[;,-]|;\s\s|;[^;]*").*')
_LOOSE_ENDS = re.compile(r"[\s;,:]*(?:\be\.g\.[\s;,:]*)?$")


class WordNet:
    """The `Inventory` of WordNet's senses, whose keys are like `prepare%2:36:01::`."""

    name = "WordNet"

    def is_key(self, label: str) -> bool:
        return bool(_KEY.fullmatch(label))

    def lemma_of(self, key: str) -> str:
        return key.partition("%")[0]

    def sense(self, key: str) -> Sense | None:
        match = _KEY.fullmatch(key)
        listed = senses(self.lemma_of(key), _POS_OF_TYPE[match[1]]) if match else ()
        return next((sense for sense in listed if sense.key == key), None)

    def links(self, key: str) -> Links:
        """A noun has only its supersense. They come from a table that ships, so WordNet itself is not loaded."""
        match = _KEY.fullmatch(key)
        ili, roleset, classes = tables.read("links").get(key, (None, None, ()))
        supersense = _SUPERSENSES.get(int(match[2])) if match else None
        return Links(roleset, verbnet=list(classes), supersense=supersense, ili=ili)

    def senses(self, lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
        return senses(lemma, pos)

    def base_forms(self, word: str, pos: str) -> list[str]:
        return base_forms(word, pos)

    def verbs(self) -> list[str]:
        return sorted(reader().all_lemma_names("v"))


WORDNET = WordNet()


def sense_key(lemma: str, lexical_sense: str) -> str:
    """The key of a sense that SemCor gives in two parts, such as `prepare` and `2:36:01::`."""
    return f"{lemma}%{lexical_sense}"


def tidy_gloss(definition: str) -> str:
    """A definition without what NLTK leaves of the examples that it takes out: "act; ; - Shakespeare" is "act"."""
    return _LOOSE_ENDS.sub("", _REMAINS_OF_EXAMPLES.sub("", definition))


@cache
def senses(lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
    """A lemma's senses in WordNet's order, commonest first. `pos` may also be "adjective" or "adverb"."""
    found: dict[str, Sense] = {}
    for entry in reader().lemmas(lemma.replace(" ", "_"), _POS_LETTERS[pos]):
        meaning = entry.synset()
        sense = Sense(
            key=entry.key(),
            gloss=tidy_gloss(meaning.definition()),
            synset=meaning.name(),
            # A quotation mark that is not closed makes "examples" of the semicolons between the real ones.
            examples=tuple(filter(None, (example.strip("; ") for example in meaning.examples()))),
            synonyms=tuple(name for name in meaning.lemma_names() if name != entry.name()),
            count=_counts().get(entry.key(), 0),
        )
        found.setdefault(sense.synset, sense)
    return tuple(found.values())


def base_forms(word: str, pos: str) -> list[str]:
    """WordNet's lemmas that a word may be a form of."""
    return list(reader()._morphy(word.lower(), _POS_LETTERS[pos]))


@cache
def synset(name: str) -> Any:
    """NLTK's object for a synset such as `cook.v.02`."""
    return reader().synset(name)


@cache
def hypernyms(name: str) -> frozenset[str]:
    """A synset and all above it."""
    parents = synset(name).hypernyms() + synset(name).instance_hypernyms()
    return frozenset({name}).union(*(hypernyms(parent.name()) for parent in parents))


@cache
def sentence_frames(sense: Sense) -> tuple[str, ...]:
    """A verb sense's frames, such as "Somebody give somebody something"."""
    entry = next(entry for entry in synset(sense.synset).lemmas() if entry.key() == sense.key)
    # NLTK fills the lemma into "Something is ----ing", which would give "slideing".
    return tuple(text.replace(f" is {entry.name()}ing", f" is {entry.name()}-ing") for text in entry.frame_strings())


def verb_links(verb: str) -> dict[str, set[str]]:
    """The verbs that are opposite to any sense of a verb, those that one entails, and those that one causes."""
    meanings = [synset(sense.synset) for sense in senses(verb)]
    linked = {
        "opposite": [other.synset() for it in meanings for entry in it.lemmas() for other in entry.antonyms()],
        "entailed": [other for it in meanings for other in it.entailments()],
        "caused": [other for it in meanings for other in it.causes()],
    }
    return {
        link: {name.replace("_", " ") for other in others for name in other.lemma_names()}
        for link, others in linked.items()
    }


def noun_synset_count() -> int:
    """How many noun synsets there are. `noun_number` numbers them from 0."""
    return len(_noun_offsets())


@cache
def noun_number(name: str) -> int:
    """A noun synset's place among them all."""
    return bisect_left(_noun_offsets(), synset(name).offset())


def numbered_noun(number: int) -> str:
    """The name of the synset with that `noun_number`."""
    return reader().synset_from_pos_and_offset("n", _noun_offsets()[number]).name()


def all_glosses() -> list[str]:
    """Every gloss with its examples, read straight from the data files: twenty times as fast as synset by synset."""
    files = dict.fromkeys(_DATA_FILES.values())
    return [gloss for file in files for gloss in re.findall(r"\| (.*)", _content(file).decode())]


@cache
def reader() -> Any:
    """NLTK's reader of WordNet, made safe to share."""
    with corpora.opened("wordnet"):
        return _reader()


@cache
def _reader() -> Any:
    from nltk.corpus.reader import WordNetCorpusReader
    from nltk.data import SeekableUnicodeStreamReader

    class SharedWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the slow mapping between versions, which only the multilingual data needs."""

        def _scan_satellites(self) -> None:
            """Only NLTK's own index needs them."""

        def _load_lemma_pos_offset_map(self) -> None:
            self._lemma_pos_offset_map = LemmaIndex(_content)

        def _data_file(self, pos: str) -> Any:
            """A stream for each read. NLTK keeps one open, whose position threads and forked processes would share."""
            return SeekableUnicodeStreamReader(BytesIO(_content(_DATA_FILES[pos])), "utf-8")

    with warnings.catch_warnings(action="ignore"):  # That the multilingual data is missing.
        return SharedWordNet(_root(), None)


def _root() -> Any:
    """Where WordNet is. Asking NLTK's own reader would make it load, which is slow and needs the multilingual data."""
    from nltk.data import find

    try:
        return find("corpora/wordnet")
    except LookupError:
        return find("corpora/wordnet.zip/wordnet/")


@cache
def _content(file: str) -> bytes:
    with corpora.opened("wordnet"), _root().join(file).open() as stream:
        return stream.read()


@cache
def _noun_offsets() -> list[int]:
    return list(map(int, re.findall(rb"\n(\d{8}) ", _content(_DATA_FILES["n"]))))


@cache
def _counts() -> dict[str, int]:
    """How often SemCor has each sense, by WordNet's own tally."""
    rows = (line.split() for line in _content("index.sense").decode().splitlines() if not line.endswith(" 0"))
    return {key: int(count) for key, _, _, count in rows}
