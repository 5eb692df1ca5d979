"""From sense-tagged data to a model."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vsd.api.index import Corpora, Index
from vsd.datasets import Data, Dataset, load_dataset
from vsd.features.contexts import contexts_of
from vsd.features.encoder import TUNED, open_encoder
from vsd.features.groups import GROUPS
from vsd.features.neighbours import FORMS, Neighbours, dense_vectors
from vsd.features.vectoriser import Describer
from vsd.learning.folds import by_lemma
from vsd.taggers import svm
from vsd.taggers.model import Model
from vsd.taggers.modelfile import FORMAT, Contents, check_replaceable
from vsd_indexer.languages.detection import check_text_language
from vsd_indexer.parsing import Parser, load_parser
from vsd_indexer.readers import naming_errors
from vsd_indexer.records.record import OBJECT
from vsd_indexer.resources.downloads import ENCODER
from vsd_indexer.support.errors import NotFoundError, UsageError, VsdError
from vsd_indexer.support.reporting import log, tracked
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.matrix import CountMatrix
from vsd_search.collocations.ranking import Ranking
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.counts import Counts

ENGLISH_DEFAULT = ("lexical", "syntactic", "ddn", "encoder")
OTHER_DEFAULT = ("lexical", "syntactic", "ddn")
LIBRARIES = ("vsd", "spacy", "scikit-learn", "numpy", "onnxruntime")
_SENSE_KEY = re.compile(r"(.+)%2:\d\d:\d\d::")


@dataclass(frozen=True)
class Plan:
    """What to train with, checked before any slow work. `fell_back` means that no one asked for the built-in counts."""

    settings: Settings
    parser: Parser
    groups: tuple[str, ...]
    counts: Counts | None
    fell_back: bool

    @property
    def ranking(self) -> Ranking:
        return Ranking(self.settings.search.rank, self.settings.search.top, self.settings.search.min_count)

    def check_language(self, dataset: Dataset) -> None:
        """Raise an error if the data is plainly not in the parser's language, unless the user named the parser."""
        if not self.settings.named("parser"):
            with naming_errors(dataset.name):
                check_text_language(dataset.text_sample, self.parser.info.language)

    def about_counts(self) -> dict[str, Any] | None:
        if self.counts is None:
            return None
        counts = self.counts
        return {
            "corpora": counts.names,
            "words": counts.words,
            "fingerprint": counts.fingerprint,
            "fell_back": self.fell_back,
        }

    def about(self, dataset: Dataset, describer: Describer) -> dict[str, Any]:
        """All that it takes to repeat a run."""
        chosen, encoder = self.settings.vsd, describer.encoder
        return {
            "vsd_model_format": FORMAT,
            "features": list(self.groups),
            "language": self.parser.info.language,
            "parser": {"name": self.parser.info.name, "version": self.parser.info.version},
            "encoder": encoder and {"name": encoder.name, "fingerprint": encoder.fingerprint},
            "counts": self.about_counts(),
            "data": {"name": dataset.name, "instances": len(dataset.instances), "fingerprint": dataset.fingerprint},
            "settings": {
                **asdict(self.ranking),
                "ddn_form": chosen.ddn_form,
                "ddn_nouns": chosen.ddn_nouns,
                "cost": chosen.cost,
            },
            "seed": chosen.seed,
            "versions": {library: version(library) for library in LIBRARIES},
        }

    def describer(self) -> Describer:
        chosen, neighbours, encoder = self.settings.vsd, None, None
        if self.counts:
            matrix, form = CountMatrix.of(self.counts).commonest(chosen.ddn_nouns), FORMS[chosen.ddn_form]
            neighbours = Neighbours.of(
                matrix, form, self.ranking, dense_vectors(matrix, chosen.seed) if form.dense else None
            )
            if not len(neighbours.lists):
                raise VsdError(
                    f"No object record is seen {self.ranking.least} times. Lower --min-count, or index more text."
                )
        if "encoder" in self.groups:
            encoder = open_encoder(chosen.encoder)
        return Describer(self.groups, lambda: self.parser, neighbours, encoder)


def make_plan(settings: Settings, index: Index | str | os.PathLike[str] | None, corpus: Corpora) -> Plan:
    asked = settings.vsd.features
    for group in asked or ():
        if group not in GROUPS:
            raise UsageError(f"There is no feature group {group!r}. Use some of: {', '.join(GROUPS)}.")
    if asked == ():
        raise UsageError(f"No feature group is named. Use some of: {', '.join(GROUPS)}.")
    index = index if isinstance(index, Index) else Index(index, settings)
    parser = load_parser(settings.indexer.parser, settings.indexer.gpu)
    language = parser.info.language
    groups = tuple(dict.fromkeys(asked or (ENGLISH_DEFAULT if language == "en" else OTHER_DEFAULT)))
    if language != "en":
        for group in {"wordnet", *["encoder"] * (settings.named("encoder") in (None, ENCODER, TUNED))} & set(groups):
            raise UsageError(
                f"The group {group!r} is for English, and the parser is for {language!r}. Leave it out of --features."
            )
        if not asked and not corpus and not index.corpora():
            log.info("Training without `ddn`, since there is no index of %r text in %s.", language, index.path)
            groups = tuple(group for group in groups if group != "ddn")
    counts = _usable_counts(index, corpus, language) if "ddn" in groups else None
    return Plan(settings, parser, groups, counts, bool(counts and not corpus and counts.names == [BUILTIN]))


def train(
    data: Data,
    *,
    key: str | os.PathLike[str] | None = None,
    features: str | Sequence[str] | None = None,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    verbs: Iterable[str] | None = None,
    output: str | os.PathLike[str] | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Model:
    """Train one linear SVM for each verb, and save the model if there is an `output`.

    `options` are settings by name, such as `rank`, `top`, `parser` or `seed`.
    """
    plan = make_plan((settings or Settings()).updated(features=features, **options), index, corpus)
    if output is not None:
        check_replaceable(Path(output), plan.about_counts())
    model = train_on(load_dataset(data, key, plan.settings.indexer.parser).only(verbs), plan)
    if output is not None:
        model.save(output)
    return model


def train_on(dataset: Dataset, plan: Plan) -> Model:
    plan.check_language(dataset)
    settings, describer = plan.settings, plan.describer()
    contexts = contexts_of(dataset.instances, plan.parser, settings.vsd.cache_megabytes)
    vectors = describer.vectors(contexts, settings.vsd.cache_megabytes, settings.indexer.workers)
    classifiers = {
        verb: svm.fit(
            [vectors[number] for number in numbers],
            [dataset.instances[number].senses for number in numbers],
            settings.vsd.cost,
            settings.vsd.seed,
        )
        for verb, numbers in tracked(by_lemma(dataset.instances).items(), "Training")
    }
    senses = [sense for classifier in classifiers.values() for sense in classifier.senses]
    glosses = _glosses(senses) if plan.parser.info.language == "en" else {}
    encoder = describer.encoder
    contents = Contents(
        plan.about(dataset, describer), classifiers, describer.neighbours, glosses, encoder.adapter if encoder else b""
    )
    return Model(contents, settings.indexer.parser, encoder.name if encoder else None)


def _usable_counts(index: Index, corpus: Corpora, language: str) -> Counts:
    advice = "Index some text with `vsd index add`, or leave `ddn` out of --features."
    try:
        counts = index.counts(corpus)
    except NotFoundError as error:
        raise VsdError(f"The group `ddn` has no counts to draw on. {error}") from None
    if counts.language not in (None, language):
        raise VsdError(
            f"The counts of {', '.join(counts.names)} are for {counts.language!r}, not {language!r}. {advice}"
        )
    if not counts.relations[OBJECT]:
        raise VsdError(f"The group `ddn` needs object records, and {', '.join(counts.names)} has none. {advice}")
    return counts


def _glosses(senses: list[str]) -> dict[str, list[str]]:
    """WordNet is opened only if some sense is one of its keys."""
    lemmas = sorted({match[1] for sense in senses if (match := _SENSE_KEY.fullmatch(sense))})
    if not lemmas:
        return {}
    from vsd.inventories import wordnet

    wanted = set(senses)
    return {it.key: [it.synset, it.gloss] for lemma in lemmas for it in wordnet.senses(lemma) if it.key in wanted}
