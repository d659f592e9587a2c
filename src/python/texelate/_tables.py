"""Turning what an estimator is given into float32 rows, labels and weights.

Some messages keep scikit-learn's wording, which its checks and its users look for.
"""

import warnings
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, DTypeError, ShapeError

# A column of text: a number for each row, and the text for each number.
Coded = tuple[NDArray[np.int32], list[str]]

# The share of a column's standard deviation from which rounding is worth a note.
_NOTED_LOSS = 1e-3


def names_of(table: Any) -> list[str]:
    """A data frame's column names if they are all text, and otherwise none."""
    names = list(getattr(table, "columns", ()))
    if not all(isinstance(name, str) for name in names):
        return []
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ArgumentError(f"X has more than one column named {repeated[0]!r}")
    return names


def is_frame(table: Any) -> bool:
    return hasattr(table, "iloc") and hasattr(table, "columns")


def rows_of(table: Any) -> NDArray[np.float32]:
    """A table as a row-major matrix, with NaN for each missing value."""
    if hasattr(table, "tocsr"):
        raise DTypeError("sparse data is not supported; pass X.toarray()")
    if is_frame(table):
        for name, dtype in table.dtypes.items():
            if dtype.kind not in "biuf":
                raise DTypeError(
                    f"column {name!r} holds {dtype}, not numbers; drop it, list it in categorical= or parse=, or pass "
                    "it as y to label the map"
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


def lost_digits(table: Any, names: list[str]) -> list[str]:
    """A note on the columns of a valid table that float32 rounds by much beside their spread, such as time stamps."""
    frame = is_frame(table)
    cells: Any = table.iloc if frame else table if np.ma.isMaskedArray(table) else np.asarray(table)
    if not frame and np.can_cast(cells.dtype, np.float32):
        return []

    def losses(rows: slice, columns: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        part = cells[rows, columns]
        exact = part.to_numpy(np.float64, na_value=np.nan) if frame else np.ma.filled(part.astype(np.float64), np.nan)
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore", RuntimeWarning)  # A column may have no values.
            errors = np.nanmax(abs(exact - exact.astype(np.float32)), axis=0)
            return errors, np.nanstd(exact - np.nanmin(exact, axis=0), axis=0)

    # A few rows rule out most columns, so that only the suspects are read whole.
    errors, spreads = losses(slice(None, None, len(table if frame else cells) // 256 + 1), slice(None))
    found = []
    for column in np.flatnonzero(errors > 0.1 * _NOTED_LOSS * spreads).tolist():
        (error,), (spread,) = losses(slice(None), [column])
        if error > _NOTED_LOSS * spread > 0:
            found.append((repr(names[column]) if names else str(column), error, spread))
    if not found:
        return []
    name, error, spread = found[0]
    others = f" (and of {len(found) - 1} more)" if found[1:] else ""
    return [
        f"rounding to float32 loses digits of column {name}{others}: its values change by up to {error:.2g}, beside a "
        f"spread of {spread:.2g}; subtract an offset from them first"
    ]


def weights_of(given: Any, count: int) -> NDArray[np.float32]:
    if given is None:
        return np.empty(0, np.float32)
    weights = np.asarray(given, np.float32)
    if weights.shape not in ((), (count,)):
        raise ShapeError(f"sample_weight has shape {weights.shape}, but X has {count} rows")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 0):
        raise ArgumentError(
            "sample_weight must be finite and not negative, and the weights must not all be zero in float32"
        )
    return np.ascontiguousarray(np.broadcast_to(weights, count))


def labels_of(given: Any) -> Coded | None:
    """Labels for the pictures. A target of measurements or of many columns gives none."""
    values = np.asarray(given)
    if np.ma.is_masked(given):
        values = np.where(given.mask, np.array(None), values) if values.dtype.kind != "f" else given.filled(np.nan)
    if values.ndim == 0 or values.size != len(values) or (values.dtype.kind == "f" and np.any(values % 1 > 0)):
        return None
    return coded(values.reshape(-1))


def coded(column: Any) -> Coded:
    """A column as text, which is empty for a missing value."""
    if hasattr(column, "cat"):
        words = ["", *map(label_text, column.cat.categories)]
        return column.cat.codes.to_numpy(np.int32) + 1, words
    values = np.asarray(column)
    if values.dtype.kind == "O":
        values = np.array([label_text(value) for value in values])
    distinct, codes = np.unique(values, return_inverse=True)
    return codes.astype(np.int32), [label_text(value) for value in distinct]


def label_text(value: Any) -> str:
    """A label as text, which is empty for a missing one."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
