"""Estimators that answer with a row's nearest node: its class, its number, or its values in place of missing ones."""

from __future__ import annotations

import warnings
from functools import partialmethod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _tables
from ._columns import column_of, parsed_numbers
from ._errors import ArgumentError, ShapeError
from ._estimator import Classifier, ConversionWarning, Regressor, Transformer
from ._map import MapEstimator


def _target_of(y: Any, estimator: object) -> tuple[NDArray[Any], str]:
    """A target as one column, and its name. The messages keep scikit-learn's wording."""
    if y is None:
        raise ArgumentError(f"{type(estimator).__name__} requires y to be passed, but the target y is None")
    values = np.asarray(y)
    if values.ndim == 2 and values.shape[1] == 1:
        warnings.warn("A column-vector y was passed when a 1d array was expected", ConversionWarning, stacklevel=3)
        values = values[:, 0]
    if values.ndim != 1:
        raise ShapeError(f"y should be a 1d array, got an array of shape {values.shape} instead")
    if values.dtype.kind == "c":
        raise ArgumentError("Complex data not supported")
    name = getattr(y, "name", None)
    return values, name if isinstance(name, str) and name else "target"


class _Supervised(MapEstimator):
    def _adopt_target(self, parts: dict[str, Any]) -> None:
        if not parts["target"] or bool(parts["classes"]) != isinstance(self, SOMClassifier):
            raise ArgumentError(f"this map was not trained with a target for {type(self).__name__}")
        self._answers: NDArray[np.float64] = parts["predictions"].astype(np.float64).reshape(self.hits_.size, -1)

    def _answers_for(self, X: Any) -> NDArray[np.float64]:
        """Each row's node's share of each class, or its number. A row with no known value gets the mean."""
        bmus = self._place(X).bmus
        mean = np.average(self._answers, axis=0, weights=self.hits_.reshape(-1))
        answers: NDArray[np.float64] = np.vstack([self._answers, mean])[bmus]
        return answers


class SOMClassifier(Classifier, _Supervised):
    """A map that learns classes beside the features, and predicts those of a row's nearest node.

    It has `SOM`'s parameters and attributes, and `classes_`. In `column_weights`, y goes by its name or by "target".
    """

    def fit(self, X: Any, y: Any) -> SOMClassifier:
        """Trains the map on the rows and their classes."""
        values, name = _target_of(y, self)
        if values.dtype.kind == "f" and np.any(np.isfinite(values) & (values != np.floor(values))):
            raise ArgumentError("Unknown label type: y is continuous; SOMRegressor predicts numbers")
        codes, words = _tables.coded(values)
        if "" in words or (values.dtype.kind == "f" and np.isinf(values).any()):
            raise ArgumentError("Input y contains NaN, infinity or an empty class; leave those rows out")
        previous = getattr(self, "_classes", None)
        self._classes: NDArray[Any] | None = np.unique(values)
        try:
            self._train(X, (codes, words), None, target=name)
        except BaseException:
            self._classes = previous
            raise
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likeliest class, in the type that `fit` was given."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[likeliest]
        return labels

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The share of each of `classes_` at each row's node."""
        shares = self._answers_for(X)
        shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows whose class is predicted right."""
        right = self.predict(X) == _target_of(y, self)[0]
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight, float)))

    def _adopt_target(self, parts: dict[str, Any]) -> None:
        super()._adopt_target(parts)
        given = getattr(self, "_classes", None)  # A model folder has the classes only as text.
        self.classes_: NDArray[Any] = np.array(parts["classes"]) if given is None else given
        self._answers = self._answers[:, [parts["classes"].index(_tables.label_text(c)) for c in self.classes_]]


class SOMRegressor(Regressor, _Supervised):
    """A map that learns a number beside the features, and predicts that of a row's nearest node.

    It has `SOM`'s parameters and attributes. In `transforms` and `column_weights`, y goes by its name or by "target".
    """

    def fit(self, X: Any, y: Any) -> SOMRegressor:
        """Trains the map on the rows and their numbers."""
        values, name = _target_of(y, self)
        numbers = values.astype(np.float32)
        if not np.isfinite(numbers).all():
            raise ArgumentError("Input y contains NaN, infinity or a value too large for float32; leave those rows out")
        self._train(X, numbers, None, target=name)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Each row's number."""
        return self._answers_for(X)[:, 0]

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """R squared: the share of the variance of y that the predictions explain."""
        truth = _target_of(y, self)[0].astype(np.float64)
        weights = None if sample_weight is None else np.asarray(sample_weight, float)
        error = np.average((truth - self.predict(X)) ** 2, weights=weights)
        variance = np.average((truth - np.average(truth, weights=weights)) ** 2, weights=weights)
        return float(1 - error / variance) if variance > 0 else float(error == 0)


class SOMImputer(Transformer, MapEstimator):
    """Fills in each missing value from the row's nearest node, found by the values that are known.

    It has `SOM`'s parameters and attributes, but scales by "zscore" unless told otherwise: without scaling, the widest
    column alone would choose the node. A row with no known value gets the mean of the nodes.
    """

    if not TYPE_CHECKING:
        __init__ = partialmethod(MapEstimator.__init__, scale="zscore")

    def fit(self, X: Any, y: Any = None) -> SOMImputer:
        """Trains the map, on rows that may have missing values themselves."""
        self._train(X, None, None)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[Any]:
        """Trains the map, and fills in the same rows."""
        return self.fit(X).transform(X)

    def transform(self, X: Any) -> NDArray[Any]:
        """The fitted columns with nothing missing. Known values stay as they are; with categories, they are objects."""
        bmus = self._place(X).bmus
        nodes = self.codebook_.reshape(self.hits_.size, -1)
        nodes = np.vstack([nodes, np.average(nodes, axis=0, weights=self.hits_.reshape(-1))])
        table = (
            X if _tables.is_frame(X) else np.ma.filled(X.astype(float), np.nan) if np.ma.is_masked(X) else np.asarray(X)
        )
        filled = []
        features = {name: i for i, name in enumerate(self.features_)}
        for name, place in zip(self._columns.names, self._columns.places_in(table, type(self).__name__), strict=True):
            column = column_of(table, place)
            if known := self.categories_.get(name):
                codes, words = _tables.coded(column)
                values, missing = np.array(column, object), (np.array(words) == "")[codes]
                # The node's category comes in the column's own type, if the column has it.
                own = {words[code]: values[row] for code, row in zip(*np.unique(codes, return_index=True), strict=True)}
                likeliest = nodes[:, [features[f"{name}={word}"] for word in known]].argmax(axis=1)
                answers = np.array([own.get(word, word) for word in known], object)[likeliest]
            else:
                values = parsed_numbers(column, name)[0] if name in self._columns.parse else _floats(column)
                missing, answers = np.isnan(values), nodes[:, features[name]]
            values[missing] = answers[bmus[missing]]
            filled.append(values)
        return np.column_stack(filled)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        self._fitted()
        default = self._columns.names if self._columns.named else [f"x{i}" for i in range(self.n_features_in_)]
        return np.array(default if input_features is None else input_features, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _floats(column: Any) -> NDArray[np.floating[Any]]:
    """A copy of a column of numbers, in float32 only if it is that already."""
    dtype = np.float32 if column.dtype == np.float32 else np.float64
    return np.array(column.to_numpy(dtype, na_value=np.nan) if hasattr(column, "iloc") else column, dtype)
