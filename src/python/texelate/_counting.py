"""Distinct values and counts in bins. Each waits for the GPU, to learn the size of its result or to check its input."""

import operator
from typing import Any

import numpy as np

from . import _core, _reductions
from ._array import Array, Operand, asarray, together
from ._creation import zeros
from ._dtypes import float32, int32
from ._elementwise import isnan, minimum, where
from ._errors import ArgumentError, DTypeError, ShapeError
from ._manipulation import concat, diff, scatter_add
from ._sorting import argsort, nonzero, searchsorted, sort

__all__ = ["bincount", "histogram", "unique"]


def unique(
    x: Operand, /, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> Array | tuple[Array, ...]:
    """The distinct elements in order, with one NaN for all.

    On request, a tuple that adds where each first occurs, each element's place among them, and how often each occurs.
    """
    x = asarray(x)
    flat = x.reshape(-1).evaluate()
    order = argsort(flat).evaluate() if return_index or return_inverse else None
    ranked = (sort(flat) if order is None else flat[order]).evaluate()
    differs = ranked[1:] != ranked[:-1]
    if x.dtype == float32:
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


def bincount(x: Operand, /, weights: "Operand | None" = None, minlength: int = 0) -> Array:
    """How often each number from 0 up occurs in a vector, or the float32 sums of their weights."""
    x = asarray(x).evaluate()
    if x.ndim != 1:
        raise ShapeError(f"bincount: needs a vector, not shape {x.shape}")
    if x.dtype == float32 and x.size:
        raise DTypeError("bincount: needs integers, not float32")
    if minlength < 0:
        raise ArgumentError(f"bincount: minlength is {minlength}, and cannot be negative")
    if x.size and (least := int(_reductions.min(x))) < 0:
        raise ArgumentError(f"bincount: {least} is negative")
    length = max(int(_reductions.max(x)) + 1 if x.size else 0, minlength)
    amounts = None if weights is None else _weights_of("bincount", x, weights)
    totals = zeros(length, dtype=int32 if amounts is None else float32, device=x.device)
    return scatter_add(totals, x.astype(int32), 1 if amounts is None else amounts) if x.size else totals


def histogram(
    x: Operand,
    /,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    density: bool = False,
    weights: "Operand | None" = None,
) -> tuple[Array, Array]:
    """The counts in a number of equal bins, or between given edges, and the float32 edges.

    Only the last bin includes its upper edge. NaN and values outside the edges are left out.
    """
    x = asarray(x)
    if isinstance(bins, str):
        raise ArgumentError(f"histogram: bins is a number or the edges; the rule {bins!r} is not supported")
    if np.ndim(bins) == 0:
        found, limits = _core.histogram(x._handle, operator.index(bins), range)
    else:
        found, limits = _core.histogram_between(x._handle, np.asarray(bins, np.float32).tolist())
    counts, edges = (asarray(part, device=x.device) for part in (found, limits))
    if weights is not None:
        place = minimum(searchsorted(edges, x, side="right") - 1, counts.size - 1)
        spare = counts.size  # A bin for what is left out.
        place = where((x >= edges[0]) & (x <= edges[-1]), place, spare)
        counts = scatter_add(zeros(spare + 1, device=x.device), place, _weights_of("histogram", x, weights))[:spare]
    if density:
        counts = counts / diff(edges) / _reductions.sum(counts)
    return counts, edges


def _weights_of(name: str, x: Array, weights: Operand) -> Array:
    given = together(x, weights)[1]
    if given.shape != x.shape:
        raise ShapeError(f"{name}: values of shape {x.shape} cannot have weights of shape {given.shape}")
    return given.astype(float32)
