"""Reductions and running totals. All are lazy, and the expression that they reduce fuses into their first pass."""

import math
from collections.abc import Sequence

from numpy.typing import DTypeLike

from . import _core
from ._array import Array, Axes, Operand, asarray, converted, integers, leader, promoted, together
from ._creation import full
from ._dtypes import WIDE, bool_, float32, int32, requested, uint32
from ._elementwise import conj
from ._errors import ArgumentError, DTypeError, ShapeError
from ._manipulation import concat, permute_dims
from ._totals import Total
from ._variant import variant

__all__ = [
    "all", "any", "argmax", "argmin", "count_nonzero", "cumulative_prod", "cumulative_sum", "max", "mean", "min",
    "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "prod", "std", "sum", "tensordot", "var",
    "vecdot",
]  # fmt: skip


Type = DTypeLike | None

_COUNTS = ("argmin", "argmax", "count_nonzero")


def exact(name: str, x: Array, axis: Axes, keepdims: bool) -> Total:
    """A count, a position, or a sum or product of integers, in 64 bits."""
    axes = None if axis is None else integers(axis)
    if name in ("sum", "prod") and x.dtype in WIDE:
        return Total(_core.reduce(name, x._handle, axes, bool(keepdims), False, 0), x.device, frozen=True)
    whole, low = _core.reduce_wide(name, x._handle, axes, bool(keepdims))
    fits = x.size < 2**31 and (name not in ("sum", "prod") or x.dtype == bool_)
    return Total(whole, x._device, True, fits, Array(low, x._device) if fits else None)


def reduce(name: str, x: Operand, axis: Axes, keepdims: bool, skip_nan: bool = False, number: float = 0) -> Array:
    # The commonest case needs none of the rules below, which take a good part of a short reduction's time.
    if type(x) is Array and axis is None and name not in _COUNTS and x._handle.is_float32():
        return Array(_core.reduce(name, x._handle, None, bool(keepdims), skip_nan, float(number)), x._device)
    x = asarray(x)
    if isinstance(x, Total) and name in ("mean", "var", "std", "norm"):
        if name == "mean":
            total = sum(x, axis, keepdims=keepdims)
            return total / (x.size // (total.size or 1))
        # A spread does not change when the least element is taken away, and then rounding does it no harm.
        x = (x if name == "norm" or not x.size else x - min(x, axis, keepdims=True)).astype(float32)
    counts = name in _COUNTS
    if (counts and axis is None) or (name in ("sum", "prod") and x.dtype.kind in "biu"):
        total = exact(name, x, axis, keepdims)
        return total if counts or x.dtype not in WIDE or isinstance(x, Total) else total.astype(total.dtype)
    axes = None if axis is None else integers(axis)
    return x._new(_core.reduce(name, x._handle, axes, bool(keepdims), skip_nan, float(number)))


def _reduction(name: str, x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return reduce(name.removeprefix("nan"), x, axis, keepdims, name.startswith("nan"))


def _typed(name: str, x: Operand, /, axis: Axes = None, dtype: Type = None, *, keepdims: bool = False) -> Array:
    if dtype is None:
        return reduce(name.removeprefix("nan"), x, axis, keepdims, name.startswith("nan"))
    return _typed(name, converted(x, dtype), axis, keepdims=keepdims).astype(dtype)


def _spread(
    name: str,
    x: Operand,
    /,
    axis: Axes = None,
    dtype: Type = None,
    *,
    correction: float = 0,
    ddof: float = 0,
    keepdims: bool = False,
) -> Array:
    if correction and ddof:
        raise ArgumentError(f"{name}: correction and ddof mean the same; give only one")
    if dtype is not None and requested(dtype).kind not in "fc":
        raise DTypeError(f"{name}: works in a floating type, not {requested(dtype)}")
    skip_nan = name.startswith("nan")
    return reduce(name.removeprefix("nan"), converted(x, dtype), axis, keepdims, skip_nan, correction or ddof)


_ALONG = ", along axes or by default over all of them."
sum = variant(_typed, "sum", "The sum, exact in int64 for integers" + _ALONG)
prod = variant(_typed, "prod", "The product, in 64 bits for integers" + _ALONG)
mean = variant(_typed, "mean", "The mean" + _ALONG)
min = variant(_reduction, "min", "The least element, or NaN if there is one" + _ALONG)
max = variant(_reduction, "max", "The greatest element, or NaN if there is one" + _ALONG)
argmin = variant(_reduction, "argmin", "The position of the first least element or NaN" + _ALONG)
argmax = variant(_reduction, "argmax", "The position of the first greatest element or NaN" + _ALONG)
any = variant(_reduction, "any", "Whether any element is non-zero" + _ALONG)
all = variant(_reduction, "all", "Whether every element is non-zero" + _ALONG)
count_nonzero = variant(_reduction, "count_nonzero", "The number of non-zero elements" + _ALONG)
nansum = variant(_typed, "nansum", "The sum without NaN" + _ALONG)
nanprod = variant(_typed, "nanprod", "The product without NaN" + _ALONG)
nanmean = variant(_typed, "nanmean", "The mean without NaN" + _ALONG)
nanmin = variant(_reduction, "nanmin", "The least element that is not NaN" + _ALONG)
nanmax = variant(_reduction, "nanmax", "The greatest element that is not NaN" + _ALONG)
var = variant(_spread, "var", "The variance; the divisor is the count less `correction`, which numpy calls `ddof`.")
std = variant(_spread, "std", "The standard deviation.")
nanvar = variant(_spread, "nanvar", "The variance without NaN.")
nanstd = variant(_spread, "nanstd", "The standard deviation without NaN.")


def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The sum of conj(x1) * x2 along an axis; the others broadcast."""
    a, b = together(x1, x2)
    lead = leader(a, b)
    left, right = promoted(lead, (conj(a), b))
    return lead._new(_core.dot(left, right, axis))


def tensordot(x1: Operand, x2: Operand, /, axes: int | tuple[Sequence[int], Sequence[int]] = 2) -> Array:
    """The sums of products over pairs of axes; a number pairs the last of x1 with the first of x2."""
    a, b = together(x1, x2)
    if isinstance(axes, int) and axes < 0:
        raise ArgumentError(f"tensordot: cannot pair {axes} axes")
    paired = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    left, right = (
        [_core.resolve_axis("tensordot", i, x.ndim) for i in integers(own)]
        for x, own in zip((a, b), paired, strict=True)
    )
    lengths = [a.shape[i] for i in left]
    if lengths != [b.shape[i] for i in right]:
        raise ShapeError(f"tensordot: shapes {a.shape} and {b.shape} do not fit together along axes {axes}")
    a = permute_dims(a, [i for i in range(a.ndim) if i not in left] + left)
    b = permute_dims(b, right + [i for i in range(b.ndim) if i not in right])
    rows, columns, inner = a.shape[: a.ndim - len(left)], b.shape[len(right) :], math.prod(lengths)
    lead = leader(a, b)
    matrices = a.reshape(math.prod(rows), inner), b.reshape(inner, math.prod(columns))
    return lead._new(_core.matrix_product(*promoted(lead, matrices))).reshape(rows + columns)


def _running(
    name: str, x: Operand, /, axis: int | None = None, dtype: Type = None, *, include_initial: bool = False
) -> Array:
    x = converted(x, dtype)
    if axis is None and x.ndim != 1:
        raise ShapeError(f"a running total of shape {x.shape} needs an axis")
    along = _core.resolve_axis(name, axis or 0, x.ndim)
    operation, initial = ("add", 0) if name == "cumulative_sum" else ("multiply", 1)
    terms = x.astype(uint32 if x.dtype.kind == "u" else int32) if x.dtype.itemsize < 4 else x
    totals = x._new(_core.scan(operation, terms._handle, along))
    if include_initial:
        first = full((*x.shape[:along], 1, *x.shape[along + 1 :]), initial, dtype=totals.dtype, device=x.device)
        totals = concat([x._new(first._handle), totals], axis=along)
    return totals if dtype is None else totals.astype(dtype)


_WRAPS = " Integers of up to 32 bits wrap at 32, unless `dtype` is wider."
cumulative_sum = variant(_running, "cumulative_sum", "Running sums along an axis." + _WRAPS)
cumulative_prod = variant(_running, "cumulative_prod", "Running products along an axis." + _WRAPS)
