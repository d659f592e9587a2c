"""Reductions and running totals. All are lazy, and the expression that they reduce fuses into their first pass."""

from . import _core
from ._array import Array, Axes, Operand, asarray, integers, together, variant
from ._creation import full
from ._dtypes import bool_, float32, int32, uint32
from ._errors import ShapeError
from ._int64 import Halves, Int64Array, halves_of, unwrapped
from ._manipulation import concat

__all__ = [
    "all", "any", "argmax", "argmin", "count_nonzero", "cumulative_prod", "cumulative_sum", "max", "mean", "min",
    "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "prod", "std", "sum", "var", "vecdot",
]  # fmt: skip


def reduce(name: str, x: Operand, axis: Axes, keepdims: bool, skip_nan: bool = False, number: float = 0) -> Array:
    x, axes = asarray(x), None if axis is None else integers(axis)
    if isinstance(x, Int64Array) and not x._fits:
        if name == "sum":
            lows, highs = (halves_of(sum(half, axis=axis, keepdims=keepdims), None) for half in halves_of(x, None))
            return Int64Array(Halves(lows.low, lows.high + highs.low), frozen=True)
        if name == "mean":
            total = sum(x, axis=axis, keepdims=keepdims)
            return total / (x.size // (total.size or 1))
        if name in ("any", "all", "count_nonzero", "norm"):
            x = x.astype(float32)
    counts = name in ("argmin", "argmax", "count_nonzero")
    if (counts and axis is None) or (name in ("sum", "prod") and x.dtype != float32):
        fits = x.size < 2**31 and (counts or x.dtype == bool_)
        low, high = _core.reduce_wide(name, x._handle, axes, bool(keepdims))
        unsigned = name == "prod" and x.dtype == uint32
        return Int64Array(
            Halves(Array(low, x.device), Array(high, x.device)), fits=fits, unsigned=unsigned, frozen=True
        )
    return x._new(_core.reduce(name, x._handle, axes, bool(keepdims), skip_nan, float(number)))


def _reduction(name: str, x: Operand, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return reduce(name.removeprefix("nan"), x, axis, keepdims, name.startswith("nan"))


def _spread(name: str, x: Operand, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    return reduce(name.removeprefix("nan"), x, axis, keepdims, name.startswith("nan"), correction)


_ALONG = ", along axes or by default over all of them."
sum = variant(_reduction, "sum", "The sum, exact in int64 for integers" + _ALONG)
prod = variant(_reduction, "prod", "The product, in 64 bits for integers" + _ALONG)
mean = variant(_reduction, "mean", "The mean" + _ALONG)
min = variant(_reduction, "min", "The least element, or NaN if there is one" + _ALONG)
max = variant(_reduction, "max", "The greatest element, or NaN if there is one" + _ALONG)
argmin = variant(_reduction, "argmin", "The position of the first least element or NaN" + _ALONG)
argmax = variant(_reduction, "argmax", "The position of the first greatest element or NaN" + _ALONG)
any = variant(_reduction, "any", "Whether any element is non-zero" + _ALONG)
all = variant(_reduction, "all", "Whether every element is non-zero" + _ALONG)
count_nonzero = variant(_reduction, "count_nonzero", "The number of non-zero elements" + _ALONG)
nansum = variant(_reduction, "nansum", "The sum without NaN" + _ALONG)
nanprod = variant(_reduction, "nanprod", "The product without NaN" + _ALONG)
nanmean = variant(_reduction, "nanmean", "The mean without NaN" + _ALONG)
nanmin = variant(_reduction, "nanmin", "The least element that is not NaN" + _ALONG)
nanmax = variant(_reduction, "nanmax", "The greatest element that is not NaN" + _ALONG)
var = variant(_spread, "var", "The variance; the divisor is the count less `correction`.")
std = variant(_spread, "std", "The standard deviation.")
nanvar = variant(_spread, "nanvar", "The variance without NaN.")
nanstd = variant(_spread, "nanstd", "The standard deviation without NaN.")


def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The sum of x1 * x2 along an axis; the others broadcast."""
    a, b = together(x1, x2)
    if not isinstance(a, Int64Array) and not isinstance(b, Int64Array):
        return a._new(_core.dot(a._handle, b._handle, axis))
    vecdot(a.astype(float32), b.astype(float32), axis=axis)  # This only checks the shapes.
    return +sum(a * b, axis=axis)


def _running(name: str, x: Operand, /, *, axis: int | None = None, include_initial: bool = False) -> Array:
    x = asarray(x)
    if axis is None and x.ndim != 1:
        raise ShapeError(f"a running total of shape {x.shape} needs an axis")
    along = _core.resolve_axis(name, axis or 0, x.ndim)
    operation, initial = ("add", 0) if name == "cumulative_sum" else ("multiply", 1)
    if isinstance(x, Int64Array) and operation == "add":
        low, high = halves_of(x, None)
        lows = _running(name, low, axis=along)
        totals: Array = Int64Array(Halves(lows, _running(name, high + (lows < low), axis=along)))
    else:
        totals = x._new(_core.scan(operation, (x.astype(int32) if x.dtype == bool_ else x)._handle, along))
        if isinstance(x, Int64Array):
            totals = unwrapped(name, totals, _running(name, x.astype(float32), axis=along))
    if not include_initial:
        return totals
    dtype = int32 if isinstance(totals, Int64Array) else totals.dtype
    first = full((*x.shape[:along], 1, *x.shape[along + 1 :]), initial, dtype=dtype, device=x.device)
    return concat([first, totals], axis=along)


_WRAPS = " int32 and uint32 wrap at 32 bits."
cumulative_sum = variant(_running, "cumulative_sum", "Running sums along an axis." + _WRAPS)
cumulative_prod = variant(_running, "cumulative_prod", "Running products along an axis." + _WRAPS)
