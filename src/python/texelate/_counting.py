"""Distinct values and counts in bins. Each waits for the GPU, to learn the size of its result or to check its input."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _reductions
from ._array import Array, Operand, asarray, leader, promoted, together
from ._creation import zeros
from ._dtypes import NUMBERS, WIDE, float64, int32
from ._elementwise import equal, isnan, minimum, where
from ._errors import ArgumentError, DTypeError, ShapeError
from ._manipulation import concat, diff, scatter_add
from ._sorting import argsort, nonzero, searchsorted, sort

__all__ = ["bincount", "histogram", "isin", "unique"]


def unique(
    x: Operand,
    /,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    equal_nan: bool = True,
) -> Array | tuple[Array, ...]:
    """The distinct elements in order. With `equal_nan`, one NaN stands for all.

    On request, a tuple that adds where each first occurs, each element's place among them, and how often each occurs.
    """
    x = asarray(x)
    flat = x.reshape(-1).evaluate()
    order = argsort(flat).evaluate() if return_index or return_inverse else None
    ranked = (sort(flat) if order is None else flat[order]).evaluate()
    differs = ranked[1:] != ranked[:-1]
    if equal_nan and x.dtype.kind in "fc":
        differs = differs & ~isnan(ranked[:-1])
    is_first = concat([asarray([True] * min(x.size, 1), dtype=bool, device=x.device), differs]).evaluate()
    [firsts] = nonzero(is_first)
    results = [ranked[firsts]]
    if order is not None and return_index:
        results.append(order[firsts])
    if order is not None and return_inverse:
        places = _reductions.cumulative_sum(is_first) - 1
        results.append(places[argsort(order)].reshape(x.shape))
    if return_counts:
        results.append(diff(firsts, append=x.size))
    return tuple(results) if len(results) > 1 else results[0]


def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Array:
    """Whether each element of x1 is among those of x2."""
    if isinstance(x1, NUMBERS) or isinstance(x2, NUMBERS):
        found = _reductions.any(equal(x1, x2)) if isinstance(x1, NUMBERS) else equal(x1, x2)
    else:
        lead = leader(x1, x2)
        wanted, pool = map(lead._new, promoted(lead, (x1, x2)))
        if pool.size == 0:
            found = zeros(wanted.shape, dtype=bool, device=lead.device)
        else:
            ranked = sort(pool.reshape(-1)).evaluate()
            places = _core.searchsorted(ranked._handle, wanted._handle, False)
            found = ranked._new(_core.take(ranked._handle, places, 0)) == wanted
    return ~found if invert else found


def bincount(x: Operand, /, weights: "Operand | None" = None, minlength: int = 0) -> Array:
    """How often each number from 0 up occurs in a vector, or the sums of their weights."""
    x = asarray(x).evaluate()
    if x.ndim != 1:
        raise ShapeError(f"bincount: needs a vector, not shape {x.shape}")
    if x.dtype.kind in "fc" and x.size:
        raise DTypeError(f"bincount: needs integers, not {x.dtype}")
    if minlength < 0:
        raise ArgumentError(f"bincount: minlength is {minlength}, and cannot be negative")
    if x.size and (least := int(_reductions.min(x))) < 0:
        raise ArgumentError(f"bincount: {least} is negative")
    length = max(int(_reductions.max(x)) + 1 if x.size else 0, minlength)
    amounts = None if weights is None else _weights_of("bincount", x, weights)
    totals = zeros(length, dtype=int32 if amounts is None else amounts.dtype, device=x.device)
    return scatter_add(totals, x.astype(int32), 1 if amounts is None else amounts) if x.size else totals


def histogram(
    x: Operand,
    /,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    density: bool = False,
    weights: "Operand | None" = None,
) -> tuple[Array, Array]:
    """The counts in a number of equal bins, or between given edges, and the edges: float64 for a 64-bit array.

    Only the last bin includes its upper edge. NaN and values outside the edges are left out.
    """
    x = asarray(x)
    if isinstance(bins, str):
        raise ArgumentError(f"histogram: bins is a number or the edges; the rule {bins!r} is not supported")
    if x.dtype.kind == "c":
        raise DTypeError(f"histogram: needs real numbers, not {x.dtype}")
    if x.dtype in WIDE and not x._is_basic():
        edges = asarray(_double_edges(x, bins, range), float64, device=x.device)
        counts = x._new(_core.histogram_counts(x._handle, edges._handle))._fitted(int32)
    else:
        x = x._fitted(int32) if x.dtype in WIDE else x
        if np.ndim(bins) == 0:
            found, limits = _core.histogram(x._handle, operator.index(bins), range)
        else:
            found, limits = _core.histogram_between(x._handle, np.asarray(bins, np.float32).tolist())
        counts, edges = (asarray(part, device=x.device) for part in (found, limits))
    if weights is not None:
        counts = _binned(x, edges, _weights_of("histogram", x, weights))
    if density:
        counts = counts / diff(edges) / _reductions.sum(counts)
    return counts, edges


def _double_edges(x: Array, bins: Any, ends: tuple[float, float] | None) -> NDArray[Any]:
    if ends is None and np.ndim(bins) == 0:
        ends = (float(_reductions.min(x)), float(_reductions.max(x))) if x.size else (0, 1)
    try:
        return np.histogram_bin_edges(np.empty(0), bins, ends)
    except ValueError as error:
        raise ArgumentError(f"histogram: {error}") from None


def _binned(x: Array, edges: Array, weights: Array) -> Array:
    """The sums of the weights between the edges."""
    spare = edges.size - 1  # A bin for what is left out.
    place = minimum(searchsorted(edges, x, side="right") - 1, spare - 1)
    place = where((x >= edges[0]) & (x <= edges[-1]), place, spare)
    return scatter_add(zeros(spare + 1, dtype=weights.dtype, device=x.device), place, weights)[:spare]


def _weights_of(name: str, x: Array, weights: Operand) -> Array:
    given = together(x, weights)[1]
    if given.shape != x.shape:
        raise ShapeError(f"{name}: values of shape {x.shape} cannot have weights of shape {given.shape}")
    return given.astype(given._common([given, 0.0]))
