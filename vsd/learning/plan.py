"""What a model is to be trained with, checked before any slow work."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

from vsd.datasets import Dataset
from vsd.features.cache import Cache, cached, index_cache, project_cache
from vsd.features.contexts import CachedParser, Context, contexts_of
from vsd.features.counts import counts_for_senses
from vsd.features.encoder import Encoder, open_encoder
from vsd.features.groups import GROUPS, Vectoriser
from vsd.features.neighbours import FORMS, Neighbours, dense_vectors
from vsd.features.vectors import Vector
from vsd.taggers.modelfile import FORMAT
from vsd.taggers.models import MOST_FAMILIAR, builtin_encoder, familiar_share, is_builtin
from vsd_indexer.languages.detection import check_text_language
from vsd_indexer.parsing import Parser, load_parser
from vsd_indexer.readers import naming_errors
from vsd_indexer.records.record import MODIFIER, OBJECT, SUBJECT
from vsd_indexer.resources.table import ENCODER
from vsd_indexer.store.counts.entries import Partners
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.support.errors import NotFoundError, UsageError, VsdError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.measures import Ranking
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.counts import Corpora, Counts, IndexReader, corpus_names
from vsd_search.corpora.scope import Scope

ENGLISH_DEFAULT = ("lexical", "syntactic", "ddn", "encoder")
OTHER_DEFAULT = ("lexical", "syntactic", "ddn")
LIBRARIES = ("vsd", "spacy", "scikit-learn", "numpy", "onnxruntime")


@dataclass(frozen=True)
class Plan:
    """The settings, parser, feature groups and counts to train with. There are `counts` only for the group `ddn`.

    `fell_back` means that the built-in counts are used for want of an index. `unlabelled` is the
    text whose untagged uses are to be learnt from too. `cache` is the project's, for the training rows.
    """

    settings: Settings
    parser: Parser
    groups: tuple[str, ...]
    counts: Counts | None
    fell_back: bool
    unlabelled: Scope | None
    cache: Cache | None

    @property
    def ranking(self) -> Ranking:
        """How each noun's neighbours are chosen."""
        search = self.settings.search
        return Ranking(search.rank, search.top, search.min_count)

    @property
    def row_parser(self) -> CachedParser:
        """For reading rows that leave their lemmas to the parser."""
        return CachedParser(self.parser, self.cache)

    def check_language(self, dataset: Dataset) -> None:
        """Raise an error if the data is plainly not in the parser's language, unless the user named the parser."""
        if not self.settings.named("parser"):
            with naming_errors(dataset.name):
                check_text_language(dataset.text_sample, self.parser.info.language)

    def fair_to(self, contexts: list[Context], most_familiar: float = MOST_FAMILIAR) -> "Plan":
        """The plan with an untuned encoder, if the default one has been taught the senses of these very sentences.

        It would make cross-validation promise too much, and a model lean on what will not carry over to new text.
        """
        if "encoder" not in self.groups or self.settings.named("encoder"):
            return self
        share = familiar_share(contexts)
        if share < most_familiar:
            return self
        log.info("The tuned encoder was trained on %.0f%% of these sentences, so an untuned one is used.", 100 * share)
        return replace(self, settings=self.settings.updated(encoder=ENCODER))

    def vectoriser(self, contexts: Iterable[Context] = ()) -> Vectoriser:
        """Work out the neighbours and open the encoder, as the groups need for such contexts, or for verbs."""
        has_nouns = any(context.pos == "noun" for context in contexts)
        neighbours = self._neighbours(self.counts, has_nouns) if self.counts else None
        encoder = None
        if "encoder" in self.groups:
            name = self.settings.vsd.encoder
            encoder = builtin_encoder() if is_builtin(name) else open_encoder(name)
        return Vectoriser(self.groups, neighbours, encoder, self.parser)

    def contexts(self, dataset: Dataset) -> list[Context]:
        """Parse the data, through the cache."""
        return contexts_of(dataset.instances, self.parser, self.cache)

    def vectors(
        self, vectoriser: Vectoriser, contexts: list[Context], corpora: Iterable[StoredCorpus] = ()
    ) -> list[Vector]:
        """Vectorise contexts, through the cache. If they are stored text, name their `corpora`."""
        return vectoriser.vectors(contexts, self._cache_for(corpora), self.settings.indexer.workers)

    def about(self, dataset: Dataset, encoder: Encoder | None) -> dict[str, Any]:
        """All that it takes to repeat a run."""
        chosen = self.settings.vsd
        return {
            "vsd_model_format": FORMAT,
            "features": list(self.groups),
            "language": self.parser.info.language,
            "parser": {"name": self.parser.info.name, "version": self.parser.info.version},
            "encoder": encoder and encoder.about,
            "counts": self.about_counts(),
            "data": {"name": dataset.name, "instances": len(dataset.instances), "fingerprint": dataset.fingerprint},
            "settings": {
                **asdict(self.ranking),
                "ddn_form": chosen.ddn_form,
                "ddn_nouns": chosen.ddn_nouns,
                "cost": chosen.cost,
            },
            "unlabelled": self.unlabelled is not None,
            "seed": chosen.seed,
            "versions": {library: version(library) for library in LIBRARIES},
        }

    def about_counts(self) -> dict[str, Any] | None:
        """The part of `about` that says which counts were used."""
        if self.counts is None:
            return None
        return {
            "corpora": self.counts.names,
            "where": self.counts.where,
            "words": self.counts.words,
            "fingerprint": self.counts.fingerprint,
            "fell_back": self.fell_back,
        }

    def _cache_for(self, corpora: Iterable[StoredCorpus]) -> Cache | None:
        return index_cache(corpora, self.settings.vsd.cache_megabytes) or self.cache

    def _neighbours(self, counts: Counts, has_nouns: bool) -> Neighbours:
        """They depend only on the counts and the settings, so they are kept in the cache."""
        chosen = self.settings.vsd
        kind = f"neighbours {version('vsd')} {self.ranking} {chosen.ddn_form} {chosen.ddn_nouns} {chosen.seed}"
        name = f"{counts.fingerprint} {sorted(counts.relations.items())} {has_nouns}"
        cache = self._cache_for(counts.corpora)
        made = partial(self._new_neighbours, counts, has_nouns)
        packed = cached(cache, kind, [name], lambda _: [made().packed()], "Finding neighbours")
        return Neighbours.unpacked(FORMS[chosen.ddn_form], packed[name])

    def _new_neighbours(self, counts: Counts, has_nouns: bool) -> Neighbours:
        from vsd_search.collocations.profiles import CountMatrix  # It loads SciPy.

        chosen = self.settings.vsd
        matrix = CountMatrix.of(counts).commonest(chosen.ddn_nouns)
        form = FORMS[chosen.ddn_form]
        vectors = dense_vectors(matrix, chosen.seed) if form.dense else None
        neighbours = Neighbours.of(matrix, form, self.ranking, vectors)
        if not len(neighbours.lists):
            raise VsdError(
                f"No object record is seen {self.ranking.least} times. Lower --min-count, or index more text."
            )
        return neighbours.with_partners(_partners(counts), self.ranking.top) if has_nouns else neighbours


def make_plan(
    settings: Settings, reader: IndexReader, corpus: Corpora, where: str | None = None, unlabelled: bool = False
) -> Plan:
    """Check the settings against the parser's language and the index, and fill in their defaults."""
    asked = settings.vsd.features
    _check_groups(asked)
    parser = load_parser(settings.indexer.parser, settings.indexer.gpu)
    language = parser.info.language
    groups = tuple(dict.fromkeys(asked or (ENGLISH_DEFAULT if language == "en" else OTHER_DEFAULT)))
    if language != "en":
        _refuse_english_groups(groups, settings, language)
        if not asked and not corpus and not _own_corpora(reader):
            log.info("Training without `ddn`, since there is no index of %r text in %s.", language, reader.folder)
            groups = tuple(group for group in groups if group != "ddn")
    if where is not None and "ddn" not in groups and not unlabelled:
        raise UsageError(
            "--where chooses the text that neighbours come from, so it needs the group `ddn` and an index."
        )
    counts = _usable_counts(reader, corpus, where, language) if "ddn" in groups else None
    fell_back = counts is not None and not corpus and counts.names == [BUILTIN]
    own_text = _own_text(reader, corpus, where) if unlabelled else None
    return Plan(settings, parser, groups, counts, fell_back, own_text, _cache_for_rows(settings, reader))


def _partners(counts: Counts) -> Iterator[tuple[str, str, Partners]]:
    """Each verb with its objects and with its subjects, and each modifier with its nouns."""
    for each, relations in ((counts, (OBJECT, SUBJECT)), (counts.grammar, (MODIFIER,))):
        for word, entry in each.entries("verb"):
            yield from ((relation, word, entry[relation]) for relation in relations if relation in entry)


def _cache_for_rows(settings: Settings, reader: IndexReader) -> Cache | None:
    if settings.vsd.cache_rows == "project":
        return project_cache(settings.vsd.cache_megabytes)
    return index_cache(_own_corpora(reader), settings.vsd.cache_megabytes)


def has_english_encoder(settings: Settings) -> bool:
    """Whether the encoder is one of vsd's own, which know no other language."""
    return settings.vsd.encoder == ENCODER or is_builtin(settings.vsd.encoder)


def _check_groups(asked: tuple[str, ...] | None) -> None:
    if asked == ():
        raise UsageError(f"No feature group is named. Use some of: {', '.join(GROUPS)}.")
    for group in asked or ():
        if group not in GROUPS:
            raise UsageError(f"There is no feature group {group!r}. Use some of: {', '.join(GROUPS)}.")


def _refuse_english_groups(groups: tuple[str, ...], settings: Settings, language: str) -> None:
    for group in groups:
        if group == "wordnet" or (group == "encoder" and has_english_encoder(settings)):
            raise UsageError(
                f"The group {group!r} is for English, and the parser is for {language!r}. Leave it out of --features."
            )


def _own_text(reader: IndexReader, corpus: Corpora, where: str | None) -> Scope:
    named = corpus_names(corpus)
    own = [name for name in named if name != BUILTIN]
    if not _own_corpora(reader) or (named and not own):
        raise UsageError("--unlabelled learns from the text in your index. Add some with `vsd index add`.")
    return reader.scope(reader.counts(own, where))


def _own_corpora(reader: IndexReader) -> list[StoredCorpus]:
    snapshot = reader.snapshot()
    return list(snapshot.corpora.values()) if snapshot else []


def _usable_counts(reader: IndexReader, corpus: Corpora, where: str | None, language: str) -> Counts:
    try:
        counts = counts_for_senses(reader, corpus, language, where)
    except NotFoundError as error:
        raise VsdError(f"The group `ddn` has no counts to draw on. {error}") from None
    if not counts.relations[OBJECT]:
        raise VsdError(
            f"The group `ddn` needs object records, and {counts.label} has none. "
            "Index some text with `vsd index add`, or leave `ddn` out of --features."
        )
    return counts
