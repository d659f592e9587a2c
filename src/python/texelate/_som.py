"""The self-organizing map as a scikit-learn estimator."""

from __future__ import annotations

import html
import math
import os
import warnings
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _tables
from ._array import Array, asarray
from ._context import Context, resolve
from ._display import Picture, ProgressBar, Report
from ._elementwise import isnan, where
from ._errors import ArgumentError, ShapeError
from ._estimator import Estimator, NotFittedError
from ._reductions import all as all_of
from ._reductions import reduce
from .linalg._products import Metric, pairwise_distances, vector_norm

Path = str | os.PathLike[str]


@dataclass(repr=False, eq=False)
class SOM(Estimator):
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
    init : "pca", "sample", or a (rows, cols, features) codebook in the data's units.
    clusters : how many groups k-means makes of the nodes; by default it chooses.
    random_state : picks the rows for init="sample"; nothing else is random. None means 0.
    progress : whether to draw a bar; by default one appears after a second in a terminal or a notebook. A function is
        called with (stage, epoch, epochs, share done), and may raise to stop the run.
    device : the Context to work in. It is not pickled.

    Attributes
    ----------
    codebook_ : the (rows, cols, features) nodes, in the data's own units.
    bmus_ : each training row's node, as row * cols + col, or -1 for a row with no known value.
    umatrix_, hits_, clusters_, node_labels_ : for each node, the mean distance to those adjacent, its number of rows,
        its cluster, and its majority label (None without labels). A row counts as often as its weight says.
    node_weights_ : the sum of the weights at each node, which `hits_` rounds (None without weights).
    quantization_error_, topographic_error_, history_ : the fit, and the quantization error after 0, 1, ... epochs.
    train_seconds_ : how long the epochs took; 0 for a model that was loaded.
    notes_ : remarks on the data.
    """

    rows: int | None = None
    cols: int | None = None
    _: KW_ONLY
    epochs: int = 10
    sigma: float | tuple[float, float] | None = None
    grid: Literal["rect", "hex"] = "rect"
    toroid: bool = False
    kernel: Literal["gaussian", "cut-gaussian", "bubble"] = "gaussian"
    cooling: Literal["linear", "exponential"] = "linear"
    distance: Metric = "euclidean"
    scale: Literal["none", "zscore", "minmax"] = "none"
    init: Literal["pca", "sample"] | ArrayLike = "pca"
    clusters: int | None = None
    random_state: int | np.random.RandomState | np.random.Generator | None = None
    progress: bool | Callable[[str, int, int, float], object] | None = None
    device: Context | None = None

    def fit(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> SOM:
        """Trains the map. Classes in `y` label the pictures, and play no part in training."""
        values, names = _tables.rows_of(X), _tables.names_of(X)
        weights = _tables.weights_of(sample_weight, len(values))
        codes, labels = _tables.labels_of(y, len(values))
        notes = _tables.lost_digits(X, names)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        wanted = self.progress is True or (self.progress is None and ProgressBar.is_watched())
        bar = ProgressBar(delay=0 if self.progress else 1)
        progress = self.progress if callable(self.progress) else bar if wanted else None
        model = None
        try:
            model = _core.train(
                resolve(self.device)._handle, self._settings(), values, names, weights, codes, labels, notes, progress
            )
        finally:
            bar.close(finished=model is not None)
        self._adopt(model)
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
        bmus, error, _ = self._map(X)
        self._warn_of_misfit(error)
        return bmus

    def predict_labels(self, X: Any) -> NDArray[np.str_]:
        """The majority label of each row's node as text, which is empty where there is none."""
        bmus = self.predict(X)
        if self.node_labels_ is None:
            raise ArgumentError("this map has no labels; pass y to fit")
        return np.where(bmus < 0, "", self.node_labels_.reshape(-1)[bmus])

    def transform(self, X: Any) -> NDArray[np.float32]:
        """The (samples, nodes) distances from each row to every node, in scaled units."""
        values = self._rows(X)
        gpu = resolve(self.device)

        def scaled(part: NDArray[np.float32]) -> Array:
            return ((asarray(part, device=gpu) - self._origins) / self.scales_).evaluate()

        nodes = scaled(self.codebook_.reshape(-1, self.n_features_in_))
        distances = np.empty((len(values), len(nodes)), np.float32)
        step = max(2**24 // max(nodes.shape), 1)
        for first in range(0, len(values), step):
            part = values[first : first + step]
            if np.isinf(part).any():
                raise ArgumentError(f"row {first + np.isinf(part).any(axis=1).argmax()} holds an infinite value")
            measure = _distances_with_gaps if np.isnan(part).any() else pairwise_distances
            distances[first : first + step] = measure(scaled(part), nodes, metric=self._distance)
        nearest = distances.min(axis=1)
        if (placed := nearest[~np.isnan(nearest)]).size:
            self._warn_of_misfit(float(placed.mean(dtype=np.float64)))
        return distances

    def quantization_error(self, X: Any) -> float:
        """The mean distance from a row to its node, in scaled units."""
        return self._map(X)[1]

    def topographic_error(self, X: Any) -> float:
        """The share of rows whose two nearest nodes are not adjacent."""
        return self._map(X)[2]

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the quantization error, so that more is better."""
        return -self.quantization_error(X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        self._fitted()
        return np.array([f"som{node}" for node in range(self.hits_.size)], object)

    def picture(self, name: str = "umatrix") -> Picture:
        """One of "umatrix", "labels", "hits", "clusters", "components" and "training"."""
        return Picture(name, self._fitted().picture(name))

    def report(self) -> Report:
        """A web page with every picture, the settings and each node's details."""
        return Report(self._fitted().report())

    def save(self, folder: Path) -> None:
        """Writes the model folder that the texelate command reads."""
        self._fitted().save(os.fspath(folder))

    def export(self, path: Path) -> None:
        """Writes another tool's file, chosen by the ending: .wts, .cod, .bm or .umx."""
        self._fitted().export(os.fspath(path))

    @classmethod
    def load(cls, folder: Path, *, device: Context | None = None) -> SOM:
        """Reads a model folder, from `save` or from `texelate som train`."""
        som = cls(device=device)
        settings = som._adopt(_core.load_model(os.fspath(folder)))
        settings["sigma"] = settings.pop("sigma_start"), settings.pop("sigma_end")
        settings["clusters"] = settings["clusters"] or None
        if settings["init"] == "codebook":
            settings["init"] = som.codebook_.copy()
        som.set_params(**settings)
        return som

    def _settings(self) -> dict[str, Any]:
        settings = {name: value for name, value in self.get_params(deep=False).items() if value is not None}
        for name in "rows", "cols", "clusters":
            if settings.get(name) == 0:
                raise ArgumentError(f"{name} must be at least 1, or None")
        if self.sigma is not None:
            ends = np.asarray(self.sigma, float).reshape(-1).tolist()
            if len(ends) not in (1, 2):
                raise ArgumentError(f"sigma is a number or a pair, not {self.sigma!r}")
            settings["sigma_start"], settings["sigma_end"] = ends[0], ends[1] if ends[1:] else min(ends[0], 0.5)
        if not isinstance(self.init, str):
            settings.update(init="codebook", codebook=np.array(self.init, np.float32, order="C"))
        if isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            settings["random_state"] = int.from_bytes(self.random_state.bytes(4), "little")
        return {name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()}

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        """Takes a trained model's parts as attributes, and returns its settings."""
        parts = model.describe()
        settings: dict[str, Any] = parts["settings"]
        shape = settings["rows"], settings["cols"]
        self._model = model
        self._distance: Metric = settings["distance"]
        self.n_features_in_ = len(parts["features"])
        vars(self).pop("feature_names_in_", None)
        if parts["named"]:
            self.feature_names_in_ = np.array(parts["features"], object)
        self.codebook_: NDArray[np.float32] = parts["codebook"].reshape(*shape, -1)
        self.offsets_: NDArray[np.float32] = parts["offsets"]
        self._origins: NDArray[np.float32] = parts["origins"]
        self.scales_: NDArray[np.float32] = parts["scales"]
        self.bmus_: NDArray[np.int32] = parts["bmus"]
        self.umatrix_: NDArray[np.float32] = parts["umatrix"].reshape(shape)
        self.hits_: NDArray[np.int64] = parts["hits"].reshape(shape)
        self.node_weights_: NDArray[np.float64] | None = (
            parts["weights"].reshape(shape) if parts["weights"].size else None
        )
        self.clusters_: NDArray[np.int32] = parts["clusters"].reshape(shape)
        self.node_labels_: NDArray[np.str_] | None = np.reshape(parts["labels"], shape) if parts["labels"] else None
        self.quantization_error_: float = parts["errors"][0]
        self.topographic_error_: float = parts["errors"][1]
        self.history_: NDArray[np.float64] = parts["history"]
        self.train_seconds_: float = parts["train_seconds"]
        self.notes_: list[str] = parts["notes"]
        # `predict` and `save` use the model's own copy, so an edit here would be quietly ignored.
        for copied in self.codebook_, self.offsets_, self.scales_:
            copied.flags.writeable = False
        return settings

    def _fitted(self) -> _core.Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this SOM is not fitted yet; call fit, or SOM.load")
        return self._model

    def _rows(self, X: Any) -> NDArray[np.float32]:
        """New rows in the model's columns, which are found by name where both sides have names."""
        self._fitted()
        if hasattr(self, "feature_names_in_") and (names := set(_tables.names_of(X))):
            if missing := [name for name in self.feature_names_in_ if name not in names]:
                raise ShapeError(f"the map needs a column {missing[0]!r}, which X lacks")
            X = X[list(self.feature_names_in_)]
        values = _tables.rows_of(X)
        if values.shape[1] != self.n_features_in_:
            raise ShapeError(
                f"X has {values.shape[1]} features, but SOM is expecting {self.n_features_in_} features as input"
            )
        return values

    def _map(self, X: Any) -> tuple[NDArray[np.int32], float, float]:
        return self._fitted().map(resolve(self.device)._handle, self._rows(X))

    def _warn_of_misfit(self, error: float) -> None:
        if note := self._model.misfit_note(error):
            warnings.warn(note, stacklevel=3)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if not name.endswith("_")} | {"device": None}
        if "_model" in state:
            state["_model"] = self._model.serialize()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_model" in state:
            self._adopt(_core.deserialize_model(state["_model"]))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        shown = {"text/plain": repr(self)}
        if self.__sklearn_is_fitted__():
            errors = (
                f"Quantization error {self.quantization_error_:.4g}, topographic error {self.topographic_error_:.3g}"
            )
            text = "".join(f"<p>{html.escape(line)}</p>" for line in (repr(self), errors, *self.notes_))
            shown["text/html"] = text + self.picture("umatrix" if self.node_labels_ is None else "labels")._tag()
        return shown


# Only the constructor is wanted. `dataclasses.asdict` and pandas would take a map for a record of its parameters.
del SOM.__dataclass_fields__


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
