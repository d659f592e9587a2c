"""numpy's statistics, random permutations and integers, and the k nearest neighbours."""

import operator
from typing import Any

import numpy as np

from . import _core, _reductions
from ._arguments import axes_of, precise, refuse
from ._array import Array, Axes, Operand, asarray, converted, floats, integers, leader, together
from ._context import resolve
from ._creation import Device, Shape, Type, full
from ._dtypes import TO_CORE, float64, int32, number, requested
from ._errors import ArgumentError, ShapeError
from ._manipulation import take
from ._variant import variant

__all__ = [
    "average", "corrcoef", "cov", "histogram2d", "interp", "k_nearest", "median", "nanmedian", "nanpercentile",
    "nanquantile", "percentile", "quantile", "random_integers", "random_permutation",
]  # fmt: skip


def _quantile(
    name: str,
    /,
    a: Operand,
    q: Operand,
    axis: Axes = None,
    out: None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: None = None,
) -> Array:
    # overwrite_input only permits what never happens here.
    refuse(name, out=out, weights=weights)
    x, whole = asarray(a), 100 if name.endswith("percentile") else 1
    wanted = np.asarray(q, np.float64)
    if not np.all((wanted >= 0) & (wanted <= whole)):
        raise ArgumentError(f"{name}: q must be from 0 to {whole}, not {wanted}")
    shares = (wanted / whole).ravel().tolist()
    found = Array(
        _core.quantile(x._handle, shares, axes_of(x, axis), bool(keepdims), name.startswith("nan"), method), x.device
    )
    return found.reshape(wanted.shape + found.shape[1:])


def _median(
    name: str, /, a: Operand, axis: Axes = None, out: None = None, overwrite_input: bool = False, keepdims: bool = False
) -> Array:
    return _quantile(name, a, 0.5, axis, out, keepdims=keepdims)


quantile = variant(_quantile, "quantile", "The quantiles q, from 0 to 1, by any of numpy's methods. NaN gives NaN.")
nanquantile = variant(_quantile, "nanquantile", "The quantiles of what is not NaN.")
percentile = variant(_quantile, "percentile", "The percentiles q, from 0 to 100.")
nanpercentile = variant(_quantile, "nanpercentile", "The percentiles of what is not NaN.")
median = variant(_median, "median", "The median, along axes or by default over all of them. NaN gives NaN.")
nanmedian = variant(_median, "nanmedian", "The median of what is not NaN.")


def average(
    a: Operand, axis: Axes = None, weights: "Operand | None" = None, returned: bool = False, *, keepdims: bool = False
) -> Array | tuple[Array, Array]:
    """The weighted mean, and with `returned` the sum of the weights. Those have the shape of a or of the axes."""
    if weights is None:
        x = asarray(a)
        mean = _reductions.mean(x, axis, keepdims=keepdims)
        total = full(mean.shape, x.size / (mean.size or 1), dtype=mean.dtype, device=x.device)
    else:
        x, w = together(a, weights)
        mean, total = (
            Array(part, x.device) for part in _core.average(x._handle, w._handle, axes_of(x, axis), bool(keepdims))
        )
    return (mean, total) if returned else mean


def _covariances(
    m: Operand, others: list["Operand | None"], rowvar: bool, ddof: float, dtype: Type, correlates: bool
) -> Array:
    x = converted(m, dtype) if dtype is not None or others[0] is None else together(m, others[0])[0]
    y, fweights, aweights = (None if given is None else x._operand(given)._handle for given in others)
    found = Array(_core.cov(x._handle, y, bool(rowvar), ddof, fweights, aweights, correlates), x.device)
    return found if dtype is None else found.astype(dtype)


def cov(
    m: Operand,
    y: "Operand | None" = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: "Operand | None" = None,
    aweights: "Operand | None" = None,
    *,
    dtype: Type = None,
) -> Array:
    """The covariances of the rows, or without `rowvar` of the columns."""
    if ddof is not None and ddof != int(ddof):
        raise ArgumentError(f"cov: ddof is a whole number, not {ddof}")
    return _covariances(m, [y, fweights, aweights], rowvar, float(not bias if ddof is None else ddof), dtype, False)


def corrcoef(x: Operand, y: "Operand | None" = None, rowvar: bool = True, *, dtype: Type = None) -> Array:
    """Pearson's correlations of the rows, or without `rowvar` of the columns."""
    return _covariances(x, [y, None, None], rowvar, 1, dtype, True)


def interp(
    x: Operand,
    xp: Operand,
    fp: Operand,
    left: complex | None = None,
    right: complex | None = None,
    period: float | None = None,
) -> Array:
    """The line through the points (xp, fp) at each x. Without a period, xp must not decrease."""
    at, places, values = together(x, xp, fp)
    before, after = (None if end is None else number(end) for end in (left, right))
    lap = None if period is None else float(period)
    return Array(_core.interp(at._handle, places._handle, values._handle, before, after, lap), at.device)


def histogram2d(
    x: Operand,
    y: Operand,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: "Operand | None" = None,
) -> tuple[Array, Array, Array]:
    """The counts of the points in each bin, as int32, and the edges along x and along y.

    `bins` is a number or the edges, for both axes or as a pair. It waits for the GPU.
    """
    values = together(x, y)
    pair = bins if hasattr(bins, "__len__") and getattr(bins, "ndim", None) != 0 and len(bins) == 2 else (bins, bins)
    ranges = (None, None) if range is None else range
    if len(ranges) != 2:
        raise ShapeError(f"histogram2d: range has a pair of ends for each of two axes, not {range}")

    def edges_of(own: Array, given: Any, ends: Any) -> Array:
        if np.ndim(given):
            return precise(given, own.device, own.dtype == float64 or own.dtype.kind in "iu")
        limits = None if ends is None else (float(ends[0]), float(ends[1]))
        return Array(_core.histogram_edges(own._handle, operator.index(given), limits), own.device)

    across, down = map(edges_of, values, pair, ranges)
    amounts = None if weights is None else leader(*values)._operand(weights)._handle
    counts = _core.histogram2d(
        values[0]._handle, values[1]._handle, across._handle, down._handle, amounts, bool(density)
    )
    return Array(counts, across.device), across, down


def random_permutation(x: "int | Operand", /, axis: int = 0, *, seed: int, device: Device = None) -> Array:
    """The numbers below x in a random order, or an array shuffled along an axis. It depends on the seed alone."""
    if isinstance(x, int | np.integer):
        gpu = resolve(device)
        _core.resolve_axis("random_permutation", axis, 1)
        return Array(_core.random_permutation(gpu._handle, int(x), seed % 2**64), gpu)
    x = asarray(x, device=device)
    length = x.shape[_core.resolve_axis("random_permutation", axis, x.ndim)]
    return take(x, random_permutation(length, seed=seed, device=x.device), axis=axis)


def random_integers(
    low: int,
    high: int | None = None,
    size: Shape = (),
    dtype: Type = None,
    endpoint: bool = False,
    *,
    seed: int,
    device: Device = None,
) -> Array:
    """Integers from low to below high, or from 0 to below low, as numpy's `Generator.integers`; by default int32."""
    gpu = resolve(device)
    first, end = (0, operator.index(low)) if high is None else (operator.index(low), operator.index(high))
    end += bool(endpoint)
    if first < -(2**63) or end >= 2**63 or first >= end:
        raise ArgumentError(f"random_integers: the range from {first} to below {end} is empty, or passes int64's")
    return Array(
        _core.random_integers(gpu._handle, first, end, integers(size), seed % 2**64, TO_CORE[requested(dtype, int32)]),
        gpu,
    )


def k_nearest(queries: Operand, points: Operand, k: int, /, *, metric: str = "euclidean") -> tuple[Array, Array]:
    """For each row of `queries`, the k nearest rows of `points` and the distances to them, the nearest first.

    The metric is euclidean, cosine, manhattan or chebyshev. The matrix of all distances is never stored.
    """
    a, b = floats(queries, points)
    index, distance = _core.k_nearest(a._handle, b._handle, operator.index(k), metric)
    return Array(index, a.device), Array(distance, a.device)
