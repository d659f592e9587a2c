"""Turning what an estimator is given into float32 rows, labels and weights.

Some messages keep scikit-learn's wording, which its checks and its users look for.
"""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, DTypeError, ShapeError


def names_of(table: Any) -> list[str]:
    """A data frame's column names if they are all text, and otherwise none."""
    names = list(getattr(table, "columns", ()))
    if not all(isinstance(name, str) for name in names):
        return []
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ArgumentError(f"X has more than one column named {repeated[0]!r}")
    return names


def rows_of(table: Any) -> NDArray[np.float32]:
    """A table as a row-major matrix, with NaN for each missing value."""
    if hasattr(table, "tocsr"):
        raise DTypeError("sparse data is not supported; pass X.toarray()")
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        for name, dtype in table.dtypes.items():
            if dtype.kind not in "biuf":
                raise DTypeError(
                    f"column {name!r} holds {dtype}, not numbers; drop it, or pass it as y to label the map"
                )
        table = table.to_numpy(np.float32, na_value=np.nan)
    values = np.asarray(np.ma.filled(table.astype(np.float32), np.nan) if np.ma.isMaskedArray(table) else table)
    if values.dtype.kind == "c":
        raise DTypeError("Complex data not supported")
    if values.dtype.kind not in "biufO":
        raise DTypeError(f"X holds {values.dtype}, not numbers")
    if values.ndim != 2:
        raise ShapeError(f"X must be a 2D array of rows, not shape {values.shape}. Reshape your data with X.reshape")
    for length, unit in zip(values.shape, ("sample", "feature"), strict=True):
        if length == 0:
            raise ShapeError(f"X has 0 {unit}(s) (shape={values.shape}) while a minimum of 1 is required.")
    rows: NDArray[np.float32] = np.require(values, np.float32, ["C", "A"])
    return rows


def weights_of(given: Any, count: int) -> NDArray[np.float32]:
    if given is None:
        return np.empty(0, np.float32)
    weights = np.asarray(given, np.float32)
    if weights.shape not in ((), (count,)):
        raise ShapeError(f"sample_weight has shape {weights.shape}, but X has {count} rows")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 0):
        raise ArgumentError("sample_weight must be finite and not negative, and the weights must not all be zero")
    return np.ascontiguousarray(np.broadcast_to(weights, count))


def labels_of(given: Any, count: int) -> tuple[NDArray[np.int32], list[str]]:
    """A number for each row's label, and the labels as text. A target of measurements or of many columns gives none."""
    none: tuple[NDArray[np.int32], list[str]] = np.empty(0, np.int32), []
    values = np.asarray(given)
    if values.ndim == 0 or values.size != len(values):
        return none
    if len(values) != count:
        raise ShapeError(f"y has {len(values)} labels, but X has {count} rows")
    values = values.reshape(-1)
    if values.dtype.kind == "f" and np.any(values % 1 > 0):
        return none
    if values.dtype.kind == "O":
        values = np.array([_label(value) for value in values])
    distinct, codes = np.unique(values, return_inverse=True)
    return codes.astype(np.int32), [_label(value) for value in distinct.tolist()]


def _label(value: Any) -> str:
    """A label as text, which is empty for a missing one."""
    if isinstance(value, float):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
