"""What the estimators that train a self-organizing map share."""

from __future__ import annotations

import html
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _tables
from ._columns import Columns, Key
from ._context import Context, resolve
from ._display import Picture, ProgressBar, Report
from ._errors import ArgumentError
from ._estimator import Estimator, NotFittedError
from .linalg._products import Metric

Path = str | os.PathLike[str]
Self = TypeVar("Self", bound="MapEstimator")
ClusterMethod = Literal["kmeans", "average", "ward"]


class Places(NamedTuple):
    bmus: NDArray[np.int32]
    distances: NDArray[np.float32]
    quantization_error: float
    topographic_error: float
    notes: list[str]


@dataclass(repr=False, eq=False)
class MapEstimator(Estimator):
    """The parameters, attributes and methods that `SOM` describes."""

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
    scale: Literal["none", "zscore", "minmax", "robust"] = "none"
    init: Literal["pca", "sample"] | ArrayLike = "pca"
    clusters: int | None = None
    random_state: int | np.random.RandomState | np.random.Generator | None = None
    progress: bool | Callable[[str, int, int, float], object] | None = None
    device: Context | None = None
    cluster_method: ClusterMethod = "kmeans"
    max_clusters: int | None = None
    categorical: Sequence[Key] | None = None
    parse: Sequence[Key] | None = None
    transforms: str | Mapping[Key, str] | None = None
    column_weights: Mapping[Key, float] | None = None

    @property
    def cluster_profiles_(self) -> NDArray[np.float64]:
        """The (clusters, features) means of each cluster's rows, in the data's own units."""
        means: NDArray[np.float64] = self._fitted().profiles()
        return means.reshape(-1, len(self.features_))

    def predict_clusters(self, X: Any) -> NDArray[np.int32]:
        """The cluster of each row's node, or -1 for a row with no known value."""
        bmus = self._place(X).bmus
        return np.where(bmus < 0, -1, self.clusters_.reshape(-1)[bmus])

    def outlier_scores(self, X: Any) -> NDArray[np.float64]:
        """For each row, the share of the training rows that lie nearer to their nodes than it does to its own."""
        distances = self._map(X).distances
        if not self._has_distances:
            raise ArgumentError("this map was saved without its rows' distances; fit it again for outlier scores")
        shares: NDArray[np.float64] = self._model.outliers(distances)
        return shares

    def recluster(self: Self, clusters: int | None = None, *, method: ClusterMethod | None = None) -> Self:
        """Groups the nodes again, without training. By default it chooses the number, and keeps the method."""
        wanted = {"clusters": clusters, "cluster_method": method or self.cluster_method}
        settings = _plain(wanted | {"max_clusters": self.max_clusters})
        self._adopt(self._fitted().clustered(resolve(self.device)._handle, settings))
        self.set_params(**wanted)
        return self

    def quantization_error(self, X: Any) -> float:
        """The mean distance from a row to its node, in scaled units."""
        return self._map(X).quantization_error

    def topographic_error(self, X: Any) -> float:
        """The share of rows whose two nearest nodes are not adjacent."""
        return self._map(X).topographic_error

    def picture(self, name: str = "umatrix") -> Picture:
        """One of "umatrix", "labels", "prediction", "hits", "rows", "clusters", "profiles", "scores", "codes",
        "components" and "training"."""
        return Picture(name, self._fitted().picture(name), self._model.picture_svg(name))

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
    def load(cls: type[Self], folder: Path, *, device: Context | None = None) -> Self:
        """Reads a model folder, from `save` or from `texelate som train`."""
        som = cls(device=device)
        settings = som._adopt(_core.load_model(os.fspath(folder)))
        settings["sigma"] = settings.pop("sigma_start"), settings.pop("sigma_end")
        for name in "clusters", "max_clusters":
            settings[name] = settings[name] or None
        if settings["init"] == "codebook":
            settings["init"] = som.codebook_.copy()
        som.set_params(**settings)
        return som

    def _settings(self, columns: Columns) -> dict[str, Any]:
        settings = _plain(self.get_params(deep=False))
        steps = {"": self.transforms} if isinstance(self.transforms, str) else self.transforms or {}
        settings["transforms"] = [
            f"{columns.name_of(key)}={step}" if key != "" else step for key, step in steps.items()
        ]
        settings["column_weights"] = [
            (columns.name_of(key), float(w)) for key, w in (self.column_weights or {}).items()
        ]
        if self.sigma is not None:
            ends = np.asarray(self.sigma, float).reshape(-1).tolist()
            if len(ends) not in (1, 2):
                raise ArgumentError(f"sigma is a number or a pair, not {self.sigma!r}")
            settings["sigma_start"], settings["sigma_end"] = ends[0], ends[1] if ends[1:] else min(ends[0], 0.5)
        if not isinstance(self.init, str):
            settings.update(init="codebook", codebook=np.array(self.init, np.float32, order="C"))
        if isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            settings["random_state"] = int.from_bytes(self.random_state.bytes(4), "little")
        return settings

    def _train(
        self, X: Any, y: _tables.Coded | NDArray[np.float32] | None, weights: ArrayLike | None, *, target: str = ""
    ) -> None:
        """Trains on labels that only colour the pictures, or with a `target` on classes or numbers of that name."""
        columns = Columns.of(X, self.categorical, self.parse)
        name = target or "label"
        while name.casefold() in (known.casefold() for known in columns.names):
            name += "_"
        rows, notes = columns.rows(X, weights, {} if y is None else {name: y})
        for note in notes:
            warnings.warn(note, stacklevel=3)
        settings = self._settings(columns) | {"categorical": columns.categorical, "parse": columns.parse}
        settings |= {"label": name if isinstance(y, tuple) else "", "target": name if target else ""}
        wanted = self.progress is True or (self.progress is None and ProgressBar.is_watched())
        bar = ProgressBar(delay=0 if self.progress else 1)
        progress = self.progress if callable(self.progress) else bar if wanted else None
        model = None
        try:
            model = _core.train(resolve(self.device)._handle, settings, rows, progress)
        finally:
            bar.close(finished=model is not None)
        self._columns = columns
        self._adopt(model)

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        """Takes a trained model's parts as attributes, and returns its settings."""
        parts = model.describe()
        settings: dict[str, Any] = parts["settings"]
        shape = settings["rows"], settings["cols"]
        self._model = model
        self._distance: Metric = settings["distance"]
        if not hasattr(self, "_columns"):
            self._columns = Columns.of_model(parts)
        self.n_features_in_ = len(self._columns.names)
        vars(self).pop("feature_names_in_", None)
        if parts["named"]:
            self.feature_names_in_ = np.array(self._columns.names, object)
        self.features_: list[str] = parts["features"]
        self.categories_: dict[str, list[str]] = parts["categories"]
        self.codebook_: NDArray[np.float32] = parts["codebook"].reshape(*shape, -1)
        self.offsets_: NDArray[np.float32] = parts["offsets"]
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
        self.cluster_sizes_: NDArray[np.int64] = parts["sizes"]
        self.cluster_scores_: dict[int, tuple[float, float]] = parts["scores"]
        self._has_distances: bool = parts["has_distances"]
        self._adopt_target(parts)
        # `predict` and `save` use the model's own copy, so an edit here would be quietly ignored.
        for copied in self.codebook_, self.offsets_, self.scales_:
            copied.flags.writeable = False
        steps = {name: self._columns.keyed(parts[name]) or None for name in ("transforms", "column_weights")}
        lists = {"categorical": self._columns.categorical, "parse": self._columns.parse}
        return settings | steps | {k: list(self._columns.keyed(dict.fromkeys(v))) or None for k, v in lists.items()}

    def _adopt_target(self, parts: dict[str, Any]) -> None:
        """Takes what a supervised map has learned."""

    def _fitted(self) -> _core.Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit, or load")
        return self._model

    def _rows(self, X: Any) -> _core.Rows:
        self._fitted()
        return self._columns.new_rows(X, type(self).__name__)

    def _map(self, X: Any) -> Places:
        return Places(*self._fitted().map(resolve(self.device)._handle, self._rows(X)))

    def _place(self, X: Any) -> Places:
        """The same, with a warning if the rows lie far from the map or have categories that it does not know."""
        places = self._map(X)
        for note in places.notes:
            warnings.warn(note, stacklevel=3)
        return places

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
del MapEstimator.__dataclass_fields__


def _plain(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are given, with Python's own numbers."""
    for name in "rows", "cols", "clusters", "max_clusters":
        if settings.get(name) == 0:
            raise ArgumentError(f"{name} must be at least 1, or None")
    return {k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items() if v is not None}
