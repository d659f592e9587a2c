"""The self-organizing map as a scikit-learn estimator."""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _tables
from ._array import Array, asarray
from ._columns import plain_rows
from ._context import resolve
from ._elementwise import isnan, where
from ._errors import ArgumentError
from ._estimator import Transformer
from ._map import MapEstimator
from ._reductions import all as all_of
from ._reductions import reduce
from .linalg._products import Metric, pairwise_distances, vector_norm


class SOM(Transformer, MapEstimator):
    """A batch self-organizing map, trained on the GPU. NaN is a missing value.

    Parameters
    ----------
    rows, cols : the size of the map; by default about 5 sqrt(samples) nodes, and at most 4,096.
    epochs : passes over the data.
    sigma : the kernel's width as (first epoch, last epoch), or the first alone. By default it falls from a quarter of
        the longer side to 0.5.
    grid, toroid : the lattice, and whether opposite edges join.
    kernel, cooling : the neighbourhood, and how sigma falls.
    distance : how a row finds its node.
    scale : per-column scaling, which the model keeps and applies to new rows.
    categorical : columns of which each value becomes a feature. A data frame's categorical columns always do.
    parse : columns of percentages, money, dates or words for true and false, to be read as numbers.
    transforms : "log1p" or "arcsinh:COFACTOR" for every number column, or a dict of those by column.
    column_weights : a dict of how many columns each counts as. Columns go by name, or in an array by index.
    init : "pca", "sample", or a (rows, cols, features) codebook in the data's units.
    clusters, cluster_method : how many groups to make of the nodes (by default it chooses), and how.
    max_clusters : each number of clusters up to this one is scored.
    random_state : picks the rows for init="sample"; nothing else is random. None means 0.
    progress : whether to draw a bar; by default one appears after a second in a terminal or a notebook. A function is
        called with (stage, epoch, epochs, share done), and may raise to stop the run.
    device : the Context to work in. It is not pickled.

    Attributes
    ----------
    codebook_ : the (rows, cols, features) nodes, in the data's own units.
    features_, categories_ : the names of those features, and the values of each categorical column.
    bmus_ : each training row's node, as row * cols + col, or -1 for a row with no known value.
    umatrix_, hits_, clusters_, node_labels_ : for each node, the mean distance to those adjacent, its number of rows,
        its cluster, and its majority label (None without labels). A row counts as often as its weight says.
    cluster_profiles_, cluster_sizes_ : the (clusters, features) means of each cluster's rows, and their number.
    cluster_scores_ : for each number of clusters, its Davies-Bouldin index and the share of variance explained.
    node_weights_ : the sum of the weights at each node, which `hits_` rounds (None without weights).
    quantization_error_, topographic_error_, history_ : the fit, and the quantization error after 0, 1, ... epochs.
    train_seconds_ : how long the epochs took; 0 for a model that was loaded.
    notes_ : remarks on the data.
    """

    def fit(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> SOM:
        """Trains the map. Classes in `y` label the pictures, and play no part in training."""
        self._train(X, _tables.labels_of(y), sample_weight)
        return self

    def fit_predict(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> NDArray[np.int32]:
        """Trains the map, and returns each row's node."""
        return self.fit(X, y, sample_weight).bmus_.copy()

    def fit_transform(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> NDArray[np.float32]:
        """Trains the map, and returns each row's distance to every node."""
        return self.fit(X, y, sample_weight).transform(X)

    def predict(self, X: Any) -> NDArray[np.int32]:
        """Each row's nearest node, as row * cols + col, or -1 for a row with no known value.

        It warns if the rows lie much further from the map than the training rows did, as rows in other units do.
        """
        return self._place(X).bmus

    def predict_labels(self, X: Any) -> NDArray[np.str_]:
        """The majority label of each row's node as text, which is empty where there is none."""
        bmus = self.predict(X)
        if self.node_labels_ is None:
            raise ArgumentError("this map has no labels; pass y to fit")
        return np.where(bmus < 0, "", self.node_labels_.reshape(-1)[bmus])

    def transform(self, X: Any) -> NDArray[np.float32]:
        """The (samples, nodes) distances from each row to every node, in scaled units."""
        rows, gpu, width = self._rows(X), resolve(self.device), len(self.features_)
        values = self._model.scaled(gpu._handle, rows).reshape(-1, width)
        codebook = plain_rows(self.codebook_.reshape(-1, width), self.features_)
        nodes = asarray(self._model.scaled(gpu._handle, codebook).reshape(-1, width), device=gpu)
        distances = np.empty((len(values), len(nodes)), np.float32)
        step = max(2**24 // max(nodes.shape), 1)
        for first in range(0, len(values), step):
            part = values[first : first + step]
            if np.isinf(part).any():
                raise ArgumentError(f"row {first + np.isinf(part).any(axis=1).argmax()} holds an infinite value")
            measure = _distances_with_gaps if np.isnan(part).any() else pairwise_distances
            distances[first : first + step] = measure(asarray(part, device=gpu), nodes, metric=self._distance)
        nearest = distances.min(axis=1)
        placed = nearest[~np.isnan(nearest)]
        if placed.size and (note := self._model.misfit_note(float(placed.mean(dtype=np.float64)))):
            warnings.warn(note, stacklevel=2)
        return distances

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the quantization error, so that more is better."""
        return -self.quantization_error(X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        self._fitted()
        return np.array([f"som{node}" for node in range(self.hits_.size)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _distances_with_gaps(rows: Array, nodes: Array, /, *, metric: Metric) -> Array:
    """Distances over the columns that each row knows, and NaN for a row that knows none."""
    missing = isnan(rows)
    if metric == "cosine":
        # Lengths are taken over the known columns only, and without squares, which could leave float32's range.
        lengths = vector_norm(where(missing[:, None], 0, nodes), axis=-1)
        filled = where(missing, 0, rows)
        own = vector_norm(filled, axis=1, keepdims=True)
        distances = where((lengths > 0) & (own > 0), 1 - where(own > 0, filled / own, 0) @ nodes.T / lengths, 1)
    else:
        order = {"euclidean": 2, "manhattan": 1, "chebyshev": math.inf}[metric]
        distances = reduce("norm", rows[:, None] - nodes, axis=-1, keepdims=False, skip_nan=True, number=order)
    return where(all_of(missing, axis=1, keepdims=True), math.nan, distances)
