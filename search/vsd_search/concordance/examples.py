"""The sentences behind a count, good ones first."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, product, zip_longest

import numpy as np

from vsd_indexer.records.record import PRONOUNS, Record, Role, is_link, members
from vsd_indexer.store.counts.occurrences import Occurrences
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.manifest import Kind
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.texts.volumes import Spelling, Volume
from vsd_indexer.support.arrays import bounds_of, ranges, run_starts, sizes_of
from vsd_search.concordance.results import Example
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.scope import Selection

# A sentence of this many tokens is of ordinary length.
SHORTEST = 8
LONGEST = 30
LONGEST_ORDINARY_WORD = 13
# A sentence has a fault for each odd word, and for every two tokens too few or too many. A fragment has this many more.
UNFINISHED = 8
# With this many faults, a sentence is shown only after all the good ones.
FAULTS_OF_POOR = 6
SENTENCES_AT_ONCE = 200


@dataclass(frozen=True)
class Wanted:
    """A word's records: all of them, or those with one relation, or of a verb, those with one noun."""

    role: Role
    word: str
    relation: str | None
    noun: str | None

    @property
    def kind(self) -> Kind:
        return "grammar" if is_link(self.relation or "") else "records"


def examples(counts: Counts, wanted: Wanted, records: list[Record], top: int) -> list[Example]:
    """One for each occurrence that has its sentence, or the best `top` uses.

    `records` are those wanted, commonest first.
    """
    whole = (Selection(corpus, text) for corpus in counts.corpora if (text := corpus.text))
    streams = [_from_text(selection, wanted) for selection in (counts.selections if counts.where else whole)]
    if not counts.where:
        streams += [_from_samples(corpus, records) for corpus in counts.corpora if not corpus.state.has_text]
    found = _new_sentences_first(_in_turn(streams))
    return list(islice(_each_use_once(found, wanted.role), top) if top else found)


def _in_turn(streams: Iterable[Iterable[Example]]) -> Iterator[Example]:
    return filter(None, chain.from_iterable(zip_longest(*streams)))


def _new_sentences_first(found: Iterator[Example]) -> Iterator[Example]:
    seen = set()
    again = []
    for example in found:
        if example.text in seen:
            again.append(example)
        else:
            seen.add(example.text)
            yield example
    yield from again


def _each_use_once(found: Iterator[Example], role: Role) -> Iterator[Example]:
    """Drop further records of the same use: "We raised taxes" has one for its subject and one for its object."""
    shown = Counter[Hashable]()
    met = Counter[Example]()  # A short sentence may stand in a document several times.
    for example in found:
        use = example.file, example.document, example.text, example.verb_span if role == "verb" else example.noun_span
        met[example] += 1
        if met[example] > shown[use]:
            shown[use] += 1
            yield example


def _from_text(selection: Selection, wanted: Wanted) -> Iterator[Example]:
    """Nouns before pronouns, and good sentences before poor ones; then each document and record in turn."""
    text = selection.text
    found = Occurrences.of(selection.excerpts(), wanted.kind, (wanted.role, wanted.word))
    places = found.having(wanted.relation, noun=wanted.noun)
    faults = np.empty(len(places), int)
    for volume, among, _ in text.by_volume(found.paragraphs[places]):
        verbs = volume.first_tokens(wanted.kind, found.rows[places[among]])
        faults[among] = faults_of(volume, volume.owners("token", verbs))
    best_first = faults.argsort(kind="stable")
    places = places[best_first]
    is_pronoun = np.array([noun in PRONOUNS for noun in found.noun.values], bool)[found.noun.numbers[places]]
    grade = 2 * is_pronoun + (faults[best_first] >= FAULTS_OF_POOR)
    partners = found.noun if wanted.role == "verb" else found.verb
    pairs = partners.numbers[places].astype(int) * len(found.relation.values) + found.relation.numbers[places]
    _, records, frequencies = np.unique(pairs, return_inverse=True, return_counts=True)
    document_turns = _turns(text.documents(found.paragraphs[places]), grade)
    record_turns = _turns(records, grade * len(places) + document_turns)
    order = places[np.lexsort((-frequencies[records], record_turns, document_turns, grade))]
    for start in range(0, len(order), SENTENCES_AT_ONCE):
        yield from _examples(selection, found, wanted.kind, order[start : start + SENTENCES_AT_ONCE])


def _turns(groups: np.ndarray, priorities: np.ndarray) -> np.ndarray:
    """Each row's place in its group, by priority and then by position: groups a, b, a, a give 0, 0, 1, 2."""
    order = np.lexsort((priorities, groups))
    starts = run_starts(groups[order])
    turns = np.empty(len(groups), int)
    turns[order] = np.arange(len(groups)) - starts.repeat(np.diff(starts, append=len(groups)))
    return turns


def faults_of(volume: Volume, sentences: np.ndarray) -> np.ndarray:
    """How far each sentence is from a whole one of ordinary length and words."""
    starts = volume.bounds("token")[sentences]
    sizes = volume.bounds("token")[sentences + 1] - starts
    tokens = ranges(starts, sizes)
    bounds = bounds_of(sizes)
    words = volume.attribute("word", tokens).pruned()
    is_odd = _is_any(volume.attribute("pos", tokens), ("NUM", "PROPN", "SYM", "X"))
    is_odd |= _is_any(words, '"()[]/:;')
    is_odd |= sizes_of(list(words.values))[words.numbers] > LONGEST_ORDINARY_WORD
    opens_well = np.array(list(map(_opens_well, words[bounds[:-1]].tolist())))
    ends_well = _is_any(words[bounds[1:] - 1], '.!?"')
    off_length = np.maximum(SHORTEST - sizes, 0) + np.maximum(sizes - LONGEST, 0)
    odd_words = np.add.reduceat(is_odd, bounds[:-1], dtype=int)
    return odd_words + (off_length + 1) // 2 + UNFINISHED * ~(opens_well & ends_well)


def _opens_well(word: str) -> bool:
    return word == '"' or (word[:1].isalnum() and not word[:1].islower())


def _is_any(column: Coded, values: Iterable[str]) -> np.ndarray:
    return np.isin(column.numbers, [number for value in values for number in column.spelt(value)])


def _examples(selection: Selection, found: Occurrences, kind: Kind, places: np.ndarray) -> list[Example]:
    text = selection.text
    made: dict[int, tuple[str, tuple[int, int], tuple[int, int]]] = {}
    for volume, among, _ in text.by_volume(found.paragraphs[places]):
        rows = found.rows[places[among]]
        verb = volume.first_tokens(kind, rows)
        noun = verb + volume.numbers(f"{kind}.distance", rows)
        sentences = volume.owners("token", verb)
        spelling = Spelling(volume, *volume.bounds("token")[[sentences, sentences + 1]])
        texts = map(str.rstrip, spelling.texts())
        spans = spelling.characters(verb, verb + 1), spelling.characters(noun, noun + 1)
        made |= zip(among.tolist(), zip(texts, *spans, strict=True), strict=True)
    documents = text.documents(found.paragraphs[places])
    verbs, relations, nouns = (column[places].tolist() for column in (found.verb, found.relation, found.noun))
    files = selection.files(documents)
    ids = text.ids(documents)
    corpus = selection.corpus.name
    return [
        Example(sentence, verbs[at], relations[at], nouns[at], verb_span, noun_span, corpus, files[at], ids[at])
        for at, (sentence, verb_span, noun_span) in sorted(made.items())
    ]


def _from_samples(corpus: StoredCorpus, records: list[Record]) -> Iterator[Example]:
    """The sentences of files that have no full text: a few for each record in each chunk."""
    keys = [key for it in records for key in product(members(it.verb), [it.relation], members(it.noun))]
    keys.sort(key=lambda key: key[2] in PRONOUNS)
    later: list[Example] = []
    for file, samples in corpus.samples(keys):
        for key in filter(samples.__contains__, keys):
            first, *rest = (
                Example(it.text, *key, it.verb, it.noun, corpus.name, file, it.document) for it in samples[key]
            )
            yield first
            later += rest
    yield from later
