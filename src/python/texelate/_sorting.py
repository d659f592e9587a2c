"""Stable sorting, with NaN last, and searching."""

from typing import Literal

import numpy as np

from . import _core
from ._array import Array, Operand, asarray, leader, placed, promoted, together
from ._creation import full
from ._dtypes import WIDE
from ._elementwise import where
from ._errors import ArgumentError, ShapeError
from ._manipulation import moveaxis, take
from ._variant import variant

__all__ = ["argsort", "nonzero", "searchsorted", "sort", "top_k"]


def _sorted(name: str, x: Operand, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Array:
    rows = moveaxis(x, axis, -1)
    return moveaxis(rows._new(_core.sort(rows._handle, name == "argsort", bool(descending))), -1, axis)


sort = variant(_sorted, "sort", "The elements in order along an axis. The sort is always stable.")
argsort = variant(_sorted, "argsort", "The positions that put the elements in order along an axis.")


def top_k(x: Operand, k: int, /, *, largest: bool = True) -> tuple[Array, Array]:
    """The k largest (or smallest) elements along the last axis, best first, and their positions."""
    x = asarray(x)
    values, indices = _core.top_k(x._handle, k, largest)
    return x._new(values), x._new(indices)


def searchsorted(
    x1: Operand, x2: Operand, /, side: Literal["left", "right"] = "left", sorter: "Operand | None" = None
) -> Array:
    """For each element of x2, where it would go in the vector x1, which is sorted or which `sorter` sorts."""
    if side not in ("left", "right"):
        raise ArgumentError(f"searchsorted: side is 'left' or 'right', not {side!r}")
    x1 = leader(x1, x2)._operand(x1)
    if sorter is not None:
        order = placed(sorter, x1.device)
        if order.shape != x1.shape:
            raise ShapeError(f"searchsorted: a sorter of shape {order.shape} does not fit shape {x1.shape}")
        x1 = take(x1, order, 0)
    if x1.dtype.kind in "iu" and not isinstance(x2, Array):
        limits = np.iinfo(x1.dtype)
        if isinstance(x2, int | np.integer):
            nearest = min(max(int(x2), limits.min), limits.max)
            side = side if nearest == int(x2) else "left" if x2 < 0 else "right"
            x2 = x1._new(full((), nearest, dtype=x1.dtype, device=x1.device)._handle)
        elif (given := np.asanyarray(x2)).dtype == np.float64 and x1.dtype not in WIDE:
            # Rounding these to float32 could move them past an integer, so each becomes the integer with its place.
            whole = np.floor(given) if side == "right" else np.ceil(given)
            inside = np.nan_to_num(whole).clip(limits.min, limits.max).astype(x1.dtype)
            found = searchsorted(x1, asarray(inside, x1.dtype, device=x1.device), side)
            return where(whole < limits.min, 0, where(whole <= limits.max, found, x1.size))
    lead = leader(x1, x2)
    ordered, values = promoted(lead, together(x1, x2))
    return lead._new(_core.searchsorted(ordered, values, side == "right"))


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
