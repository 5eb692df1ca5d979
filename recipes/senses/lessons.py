"""Instances as the network takes them: pieces, and for each word the meanings that it must choose among."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from recipes.senses.meanings import row_of
from recipes.senses.network import batches_of
from vsd.datasets import Instance
from vsd.features.pieces import Pieces
from vsd.inventories import PARTS_OF_SPEECH, PROPBANK, WORDNET, Inventory
from vsd.taggers.expressions import Expressions

# An instance of a sense that has more than this many counts for less, by the square root of their number.
PLENTY = 30
LEAST_WORTH = 0.15
# The least and the most pieces that are kept on each side of a sentence's targets.
MARGINS = (10, 26)
_WORD = re.compile(r"\w+|[^\w\s]")


class Question(NamedTuple):
    """The rows of a word's meanings in one inventory, of the right ones, and of those in other parts of speech."""

    candidates: tuple[int, ...]
    right: tuple[int, ...]
    rivals: tuple[int, ...]
    is_roleset: bool
    worth: float


class Lesson(NamedTuple):
    """One input for the network, and a question on each of its `places`."""

    ids: list[int]
    places: list[slice]
    questions: list[Question]


Batch = list[Lesson]


def lessons_of(sources: dict[str, list[Instance]], pieces: Pieces) -> dict[str, list[Lesson]]:
    """A text's instances share one lesson. One in which no word has a choice is left out."""
    counts = Counter(instance.senses[0] for instances in sources.values() for instance in instances)
    lessons = defaultdict(list)
    for name, instances in sources.items():
        by_text = defaultdict(list)
        for instance in instances:
            worth = min(max((PLENTY / counts[instance.senses[0]]) ** 0.5, LEAST_WORTH), 1)
            if question := _question(instance, worth):
                by_text[instance.text].append(((instance.start, instance.end), question))
        for text, asked in by_text.items():
            for window in pieces.windows(text, [span for span, _ in asked]):
                questions = [asked[number][1] for number in window.targets]
                if any(len(question.candidates) > 1 for question in questions):
                    lessons[name].append(Lesson(window.ids, list(window.targets.values()), questions))
    return dict(lessons)


def one_pass(lessons: dict[str, list[Lesson]], diet: dict[str, tuple[float, float]], seed: int) -> list[Batch]:
    """Batches in random order. `diet` has each source's share that is taken, and what its labels count for.

    A lesson whose questions are worth little is taken seldom, and then counts for more.
    """
    chooser = random.Random(seed)
    chosen = []
    for name, (share, weight) in diet.items():
        for lesson in lessons[name]:
            chance = min(sum(it.worth for it in lesson.questions if len(it.candidates) > 1), 1) ** 0.5
            if chooser.random() < share * chance:
                questions = [it._replace(worth=it.worth * weight / chance) for it in lesson.questions]
                chosen.append(_cut(lesson._replace(questions=questions), chooser.randint(*MARGINS)))
    chooser.shuffle(chosen)
    return list(batches_of(chosen))


def _cut(lesson: Lesson, margin: int) -> Lesson:
    """Without the pieces that are far from every target."""
    opening, *ids, closing = lesson.ids
    start = max(min(place.start for place in lesson.places) - 1 - margin, 0)
    stop = max(place.stop for place in lesson.places) - 1 + margin
    places = [slice(place.start - start, place.stop - start) for place in lesson.places]
    return Lesson([opening, *ids[start:stop], closing], places, lesson.questions)


def _question(instance: Instance, worth: float) -> Question | None:
    """A verb may be the plain verb or any expression that it begins."""
    inventory = WORDNET if WORDNET.is_key(instance.senses[0]) else PROPBANK
    lemmas = [instance.lemma]
    if instance.pos == "verb":
        verb = re.split("[ _]", instance.lemma)[0]
        following = _WORD.findall(instance.text[instance.end : instance.end + 120])
        lemmas += [verb, *_expressions(inventory).found(verb, following)]
    right = _distinct(row_of(sense) for sense in map(inventory.sense, instance.senses) if sense)
    candidates = _distinct([*(row for lemma in lemmas for row in _rows(inventory, lemma, instance.pos)), *right])
    word = instance.text[instance.start : instance.end].lower()
    rivals = _rivals(word, instance.pos) if inventory is WORDNET else ()
    return Question(candidates, right, rivals, inventory is PROPBANK, worth) if right else None


@cache
def _rows(inventory: Inventory, lemma: str, pos: str) -> tuple[int, ...]:
    return _distinct(map(row_of, inventory.senses(lemma, pos)))


@cache
def _rivals(word: str, pos: str) -> tuple[int, ...]:
    others = [other for other in PARTS_OF_SPEECH if other != pos]
    return _distinct(
        row for it in others for lemma in WORDNET.base_forms(word, it) for row in _rows(WORDNET, lemma, it)
    )


def _distinct(rows: Iterable[int | None]) -> tuple[int, ...]:
    return tuple(row for row in dict.fromkeys(rows) if row is not None)


@cache
def _expressions(inventory: Inventory) -> Expressions:
    return Expressions([verb.replace("_", " ") for verb in inventory.lemmas("verb")])
