"""The faces for scikit-learn. Both take sentences with the verb marked like [[this]], or rows as `vsd.train` does."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from vsd.api.index import Index
from vsd.api.learning import train
from vsd.datasets.rows import instances_of_rows, rows_of_dicts
from vsd.features.cache import PROJECT_FOLDER, Cache
from vsd.features.contexts import Context, contexts_of
from vsd.features.neighbours import Neighbours
from vsd.learning.plan import make_plan
from vsd_indexer.readers.document import is_missing
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.settings import Settings
from vsd_search.corpora.counts import Corpora


class _TextEstimator(BaseEstimator):
    """Declares its input as `CountVectorizer` does."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class SenseClassifier(ClassifierMixin, _TextEstimator):
    """`vsd.train` as an estimator: one SVM for each verb. An option left as None has its default.

    It always answers. A verb that it was not fitted on gets the commonest label. `model_` is the fitted `vsd.Model`.
    """

    features: str | tuple[str, ...] | None = None
    cost: float = 1.0
    rank: str | None = None
    top: int | None = None
    index: str | os.PathLike[str] | None = None
    corpus: Corpora = None
    where: str | None = None
    unlabelled: bool = False
    parser: str | None = None
    encoder: str | None = None
    seed: int = 0

    def fit(self, X: Any, y: Any) -> Self:
        """Labels may be of any type that sorts."""
        rows = _rows(X)
        check_consistent_length(rows, y)
        if any(map(is_missing, np.ravel(y).tolist())):
            raise InputError("Some labels are missing. Leave those rows out.")
        self.classes_, numbers, counts = np.unique(np.ravel(y), return_inverse=True, return_counts=True)
        self._prior = counts / counts.sum()
        labelled = [row | {"sense": str(number)} for row, number in zip(rows, numbers, strict=True)]
        self.model_ = train(labelled, **self.get_params()).with_options(abstains=False)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """A row for each sentence, and a column for each of `classes_`."""
        check_is_fitted(self)
        decisions = self.model_.with_options(cache=_fitting_cache()).decide(_contexts(X, self.model_.parser))
        confidences = np.zeros((len(decisions), len(self.classes_)))
        for row, decision in zip(confidences, decisions, strict=True):
            for sense, confidence in decision.ranked or enumerate(self._prior):
                row[int(sense)] = confidence
        return confidences / confidences.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest label of each sentence."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


@dataclass(kw_only=True, eq=False, repr=False)
class NeighborVectorizer(TransformerMixin, _TextEstimator):
    """The paper's features: a column for each verb, with 1 if it is among the `top` that take the sentence's object.

    The columns come from the counts, so fitting needs no sentences, and sees nothing of a test set.
    """

    rank: str = "frequency"
    top: int = 50
    min_count: int | None = None
    index: str | os.PathLike[str] | None = None
    corpus: Corpora = None
    where: str | None = None
    parser: str | None = None

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Work out each noun's neighbours."""
        options = {name: value for name, value in self.get_params().items() if name not in ("corpus", "where")}
        settings = Settings().updated(features="ddn", ddn_form="paper", **options)
        plan = make_plan(settings, Index(settings=settings).reader, self.corpus, self.where)
        neighbours = plan.vectoriser().neighbours
        assert neighbours
        self.neighbours_: Neighbours = neighbours
        self._parser = plan.parser
        return self

    def transform(self, X: Any) -> sparse.csr_matrix:
        """A row for each sentence. One whose verb has no known object is all zeros."""
        check_is_fitted(self)
        columns = [self.neighbours_.of_objects(context) for context in _contexts(X, self._parser)]
        bounds = np.cumsum([0, *map(len, columns)])
        cells = np.ones(bounds[-1]), np.concatenate([np.empty(0, int), *columns]), bounds
        return sparse.csr_matrix(cells, (len(columns), len(self.neighbours_.verbs)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The verb of each column."""
        check_is_fitted(self)
        return np.array(self.neighbours_.verbs, object)


def _rows(given: Any) -> list[dict[str, Any]]:
    """From strings, dicts, a data frame, or the one column that a `ColumnTransformer` hands on."""
    if isinstance(given, str):
        raise TypeError("Give a list of sentences, not one string.")
    if len(getattr(given, "shape", ())) == 2 and given.shape[1] == 1:
        given = np.asarray(given)[:, 0]
    if not hasattr(given, "columns"):
        given = [item if isinstance(item, Mapping) else {"text": item} for item in given]
    return [row.values for row in rows_of_dicts(given, "X", "`text`")]


def _fitting_cache() -> Cache:
    """In a cross-validation, another fold's `fit` has met most sentences. Predicting reads that and writes nothing."""
    return Cache(Path(PROJECT_FOLDER).absolute(), megabytes=0)


def _contexts(given: Any, parser: Any) -> list[Context]:
    rows = [row | {"sense": "any"} for row in _rows(given)]
    return contexts_of(list(instances_of_rows(rows, parser)), parser, _fitting_cache())
