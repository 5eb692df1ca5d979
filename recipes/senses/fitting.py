"""Fitting the weights of the built-in model's signals, on text that its encoder has not seen."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from recipes import choices
from recipes.choices import Choices
from recipes.senses import sources
from vsd.datasets import Instance, load_dataset
from vsd.features.cache import project_cache
from vsd.features.contexts import Context, contexts_of, mark_of
from vsd.inventories import PARTS_OF_SPEECH, PROPBANK, WORDNET
from vsd.inventories.inventory import Dictionary, Entry
from vsd.taggers import dictionary
from vsd.taggers.dictionary import DictionaryScorer
from vsd.taggers.expressions import READING_SIGNALS
from vsd.taggers.glosses import SIGNALS, GlossScorer
from vsd.taggers.scorer import Contents, Options
from vsd.taggers.words import marked_word
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.support.reporting import log
from vsd_indexer.support.spreadsheets import marked

# How many instances of a large set are used, and the most of one word in a trial dictionary.
MOST = 2_500
MOST_A_WORD = 50
# These weights are set, and not fitted. The sets have too few idioms with a possessive, which are seldom meant
# literally. A sense's count is worth 0.03 on the news and over 0.1 on SemCor, which most of the counts are from.
SET_WEIGHTS = {"personal": 3.0, "count": 0.07}

Tagged = list[tuple[Instance, Context]]


@dataclass(frozen=True)
class Sets:
    """The development sets, Senseval-2's training set, and verbs that have another dictionary's senses."""

    news: dict[str, Tagged]
    semcor: Tagged
    senseval: Tagged
    foreign: Tagged

    @classmethod
    def of(cls, data: Path, development: dict[str, list[Instance]], taught: set[int]) -> "Sets":
        """Senseval-2 has the keys of WordNet 1.7, most of which 3.0 has kept. `taught` has training's marks."""
        folder = data / "senses" / "senseval2"
        senseval = load_dataset(folder / "train.xml.gz", folder / "train.key", DEFAULT_PARSER, "all").instances
        kept = [replace(it, lemma=WORDNET.lemma_of(it.senses[0])) for it in senseval if WORDNET.sense(it.senses[0])]
        foreign = load_dataset(data / "senses" / "noad-verbs.jsonl.xz", None, DEFAULT_PARSER).instances
        return cls(
            {name: _tagged(development[name]) for name in ("news verbs", "news words")},
            _tagged([instance for instance in development["SemCor"] if instance.lemma != "be"]),
            _tagged(_some_words(kept)),
            _tagged(_some_words([it for it in foreign if mark_of(it.text, it.start) not in taught])),
        )


def choices_of(model: GlossScorer, tagged: Tagged) -> Choices:
    """The model's signals for each sense that each target may have."""
    known = [(instance, context, readings) for instance, context in tagged if (readings := model.readings(context))]
    options = Options(load_parser(DEFAULT_PARSER), project_cache(1_000), threads=0)
    vectors = model.features([context for _, context, _ in known], options)
    signals = [model.signals(own, vector, options) for (_, _, own), vector in zip(known, vectors, strict=True)]
    right = [[choice.sense in instance.senses for choice in model.choices(own)] for instance, _, own in known]
    return Choices.of(signals, right)


def as_marked(model: GlossScorer, tagged: Tagged) -> Tagged:
    """As if a user had marked each word, and given neither its lemma nor its part of speech."""
    words = (marked_word(context.sentence, context.tokens, model, PARTS_OF_SPEECH) for _, context in tagged)
    return [(it, replace(word, document=it.document)) for (it, _), word in zip(tagged, words, strict=True)]


def sense_weights(contents: Contents, sets: Sets) -> dict[str, float]:
    """Senses' counts are mostly SemCor's, so they are weighed on the news alone. WordNet's order adds nothing to them.

    The news has few idioms and no lemmas such as "arms", so the other signals are weighed on SemCor too. The common
    scale of all, which sets the confidence, is fitted on people's labels.
    """
    model = GlossScorer(contents)
    news = {name: choices_of(model, as_marked(model, tagged)) for name, tagged in sets.news.items()}
    every = news | {"SemCor": choices_of(model, as_marked(model, sets.semcor))}
    used = [SIGNALS.index(name) for name in ("nearness", "count", *READING_SIGNALS) if name != "personal"]
    # The first column joins nearness and count. Each of the others picks out one of the `READING_SIGNALS`.
    mixing = np.eye(len(SIGNALS))[:, used[1:]]
    mixing[used[:2], 0] = choices.fit([each.only(used) for each in news.values()])[:2]
    weights = mixing @ choices.fit([replace(each, signals=each.signals @ mixing) for each in every.values()])
    log.info("From marked words: %s", choices.accuracies(every, weights))
    annotated = [choices_of(model, tagged) for tagged in (sets.semcor, sets.senseval)]
    scale = choices.fit([replace(each, signals=each.signals @ weights[:, None]) for each in annotated])
    return dict(zip(SIGNALS, (weights * scale).round(3).tolist(), strict=True)) | SET_WEIGHTS


def roleset_scale(contents: Contents, data: Path) -> float:
    """It sets only the confidence, and changes no answer. All other rolesets were taught, so it needs EWT's set."""
    rolesets = choices_of(GlossScorer(contents, PROPBANK), _tagged(sources.propbank(data, "ewt-dev")))
    weights = np.array([contents.about["weights"][name] for name in SIGNALS])
    return round(choices.fit([replace(rolesets, signals=rolesets.signals @ weights[:, None])]).item(), 3)


def dictionary_weights(contents: Contents, sets: Sets) -> dict[str, float]:
    """Fitted on trial dictionaries. Only Senseval's senses have glosses. The `READING_SIGNALS` keep their weights."""
    trials = {}
    for name, tagged, sizes in (
        ("glosses", sets.senseval, (0,)),
        ("glosses and examples", sets.senseval, (0, 0, 1, 2, 5)),
        ("an example or two", sets.foreign, (1, 2)),
        ("five examples", sets.foreign, (5,)),
    ):
        entries, tested = trial_dictionary(tagged, sizes)
        model = DictionaryScorer(contents, Dictionary("", entries))
        trials[name] = choices_of(model, tested).only(list(range(len(dictionary.SIGNALS))))
    weights = choices.fit(list(trials.values()))
    log.info("Dictionaries: %s", choices.accuracies(trials, weights))
    own = dict(zip(dictionary.SIGNALS, weights.round(3).tolist(), strict=True))
    return own | {name: contents.about["weights"][name] for name in READING_SIGNALS}


def trial_dictionary(tagged: Tagged, sizes: tuple[int, ...]) -> tuple[list[Entry], Tagged]:
    """The senses, commonest first, each with one of some numbers of examples; and the instances left."""
    chooser = random.Random(0)
    by_sense = defaultdict(list)
    for instance, context in tagged:
        by_sense[instance.lemma.replace("_", " "), instance.pos, instance.senses[0]].append((instance, context))
    entries = []
    tested = []
    for (lemma, pos, key), own in sorted(
        by_sense.items(), key=lambda pair: (_place_in_wordnet(*pair[0]), -len(pair[1]))
    ):
        size = chooser.choice(sizes)
        examples = [marked(*context.target) for _, context in own[:size]]
        entries.append(Entry(lemma, key, getattr(WORDNET.sense(key), "gloss", ""), examples, [], pos))
        tested += own[size:]
    return entries, tested


def _place_in_wordnet(lemma: str, pos: str, key: str) -> int:
    keys = [sense.key for sense in WORDNET.senses(lemma, pos)]
    return keys.index(key) if key in keys else 0


def _some_words(instances: list[Instance]) -> list[Instance]:
    """`MOST` instances, of random words."""
    chooser = random.Random(0)
    by_word = defaultdict(list)
    for instance in chooser.sample(instances, len(instances)):
        by_word[instance.item].append(instance)
    return [instance for own in by_word.values() for instance in own[:MOST_A_WORD]][:MOST]


def _tagged(instances: list[Instance]) -> Tagged:
    return list(zip(instances, contexts_of(instances, load_parser(DEFAULT_PARSER), project_cache(1_000)), strict=True))
