"""Reductions and running totals. All are lazy, and the expression that they reduce fuses into their first pass."""

from typing import Protocol

from . import _core
from ._array import Array, Axes, Operand, asarray, axis_of, integers, together
from ._creation import full
from ._dtypes import bool_, float32, int32, uint32
from ._errors import ShapeError
from ._int64 import Halves, Int64Array, halves_of, unwrapped
from ._manipulation import concat

__all__ = [
    "all", "any", "argmax", "argmin", "count_nonzero", "cumulative_prod", "cumulative_sum", "max", "mean", "min",
    "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "prod", "std", "sum", "var", "vecdot",
]  # fmt: skip


class Reduction(Protocol):
    def __call__(self, x: Operand, /, *, axis: Axes = None, keepdims: bool = False) -> Array: ...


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
        low, high = _core.reduce_wide(name, x._handle, axes, bool(keepdims)).halves()
        unsigned = name == "prod" and x.dtype == uint32
        return Int64Array(
            Halves(Array(low, x.device), Array(high, x.device)), fits=fits, unsigned=unsigned, frozen=True
        )
    return x._new(_core.reduce(name, x._handle, axes, bool(keepdims), skip_nan, float(number)))


def _reduction(name: str, doc: str) -> Reduction:
    def function(x: Operand, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
        return reduce(name.removeprefix("nan"), x, axis, keepdims, name.startswith("nan"))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{doc}, along axes or by default over all of them."
    return function


sum = _reduction("sum", "The sum, exact in int64 for integers")
prod = _reduction("prod", "The product, in 64 bits for integers")
mean = _reduction("mean", "The mean")
min = _reduction("min", "The least element, or NaN if there is one")
max = _reduction("max", "The greatest element, or NaN if there is one")
argmin = _reduction("argmin", "The position of the first least element or NaN")
argmax = _reduction("argmax", "The position of the first greatest element or NaN")
any = _reduction("any", "Whether any element is non-zero")
all = _reduction("all", "Whether every element is non-zero")
count_nonzero = _reduction("count_nonzero", "The number of non-zero elements")
nansum = _reduction("nansum", "The sum without NaN")
nanprod = _reduction("nanprod", "The product without NaN")
nanmean = _reduction("nanmean", "The mean without NaN")
nanmin = _reduction("nanmin", "The least element that is not NaN")
nanmax = _reduction("nanmax", "The greatest element that is not NaN")


def var(x: Operand, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    """The variance; the divisor is the count less `correction`."""
    return reduce("var", x, axis, keepdims, False, correction)


def std(x: Operand, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    """The standard deviation."""
    return reduce("std", x, axis, keepdims, False, correction)


def nanvar(x: Operand, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    """The variance without NaN."""
    return reduce("var", x, axis, keepdims, True, correction)


def nanstd(x: Operand, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    """The standard deviation without NaN."""
    return reduce("std", x, axis, keepdims, True, correction)


def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The sum of x1 * x2 along an axis; the others broadcast."""
    a, b = together(x1, x2)
    if not isinstance(a, Int64Array) and not isinstance(b, Int64Array):
        return a._new(_core.dot(a._handle, b._handle, axis))
    vecdot(a.astype(float32), b.astype(float32), axis=axis)  # This only checks the shapes.
    return +sum(a * b, axis=axis)


def _running(name: str, x: Operand, axis: int | None, initial: int | None) -> Array:
    x = asarray(x)
    if axis is None and x.ndim != 1:
        raise ShapeError(f"a running total of shape {x.shape} needs an axis")
    along = axis_of(axis or 0, x.ndim)
    if isinstance(x, Int64Array) and name == "add":
        low, high = halves_of(x, None)
        lows = _running(name, low, along, None)
        totals: Array = Int64Array(Halves(lows, _running(name, high + (lows < low), along, None)))
    else:
        totals = x._new(_core.scan(name, (x.astype(int32) if x.dtype == bool_ else x)._handle, along))
        if isinstance(x, Int64Array):
            totals = unwrapped("cumulative_prod", totals, _running(name, x.astype(float32), along, None))
    if initial is None:
        return totals
    dtype = int32 if isinstance(totals, Int64Array) else totals.dtype
    first = full((*x.shape[:along], 1, *x.shape[along + 1 :]), initial, dtype=dtype, device=x.device)
    return concat([first, totals], axis=along)


def cumulative_sum(x: Operand, /, *, axis: int | None = None, include_initial: bool = False) -> Array:
    """Running sums along an axis. int32 and uint32 wrap at 32 bits."""
    return _running("add", x, axis, 0 if include_initial else None)


def cumulative_prod(x: Operand, /, *, axis: int | None = None, include_initial: bool = False) -> Array:
    """Running products along an axis. int32 and uint32 wrap at 32 bits."""
    return _running("multiply", x, axis, 1 if include_initial else None)
