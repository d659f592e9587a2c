"""Stable sorting, with NaN last, and searching."""

from typing import Literal

import numpy as np

from . import _core
from ._array import Array, Operand, asarray, promoted, together, variant
from ._dtypes import int32, uint32
from ._elementwise import where
from ._errors import ArgumentError, ShapeError
from ._manipulation import moveaxis

__all__ = ["argsort", "nonzero", "searchsorted", "sort", "top_k"]


def _sorted(name: str, x: Operand, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    rows = moveaxis(x, axis, -1)
    return moveaxis(rows._new(_core.sort(rows._handle, name == "argsort", bool(descending))), -1, axis)


sort = variant(_sorted, "sort", "The elements in order along an axis. The sort is always stable.")
argsort = variant(_sorted, "argsort", "The positions that put the elements in order along an axis.")


def top_k(x: Operand, k: int, /, *, largest: bool = True) -> tuple[Array, Array]:
    """The k largest (or smallest) elements along the last axis, best first, and their positions."""
    x = asarray(x)
    values, indices = _core.top_k(x._handle, k, largest)
    return x._new(values), x._new(indices)


def searchsorted(x1: Operand, x2: Operand, /, *, side: Literal["left", "right"] = "left") -> Array:
    """For each element of x2, where it would go in the sorted vector x1."""
    if side not in ("left", "right"):
        raise ArgumentError(f"searchsorted: side is 'left' or 'right', not {side!r}")
    if not isinstance(x2, Array) and (given := np.asanyarray(x2)).dtype == np.float64:
        x1 = asarray(x1)
        if x1.dtype in (int32, uint32):
            # Rounding these to float32 could move them past an integer, so each becomes the integer with its place.
            whole, limits = np.floor(given) if side == "right" else np.ceil(given), np.iinfo(x1.dtype)
            inside = np.nan_to_num(whole).clip(limits.min, limits.max).astype(x1.dtype)
            found = searchsorted(x1, inside, side=side)
            return where(whole < limits.min, 0, where(whole <= limits.max, found, x1.size))
    a, b = together(x1, x2)
    ordered, values = promoted((a, b), a.device)
    return a._new(_core.searchsorted(ordered, values, side == "right"))


def nonzero(x: Operand, /) -> tuple[Array, ...]:
    """The positions of the non-zero elements, as one array for each axis. It waits for the GPU."""
    x = asarray(x)
    if x.ndim == 0:
        raise ShapeError("nonzero: the array has no axes")
    rest = x._new(_core.flatnonzero(x._handle))
    positions = []
    for length in x.shape[:0:-1]:
        positions.append(rest % length)
        rest = rest // length
    return (rest, *reversed(positions))
