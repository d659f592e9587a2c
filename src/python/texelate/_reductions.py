"""Reductions and running totals. All are lazy, and the expression that they reduce fuses into their first pass."""

from typing import Protocol

from . import _core
from ._array import Array, Axes, Int64Array, Operand, asarray, axis_of, integers, together
from ._creation import full
from ._dtypes import bool_, float32, int32
from ._errors import ShapeError
from ._manipulation import concat

__all__ = [
    "all", "any", "argmax", "argmin", "count_nonzero", "cumulative_prod", "cumulative_sum", "max", "mean", "min",
    "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "prod", "std", "sum", "var", "vecdot",
]  # fmt: skip


class Reduction(Protocol):
    def __call__(self, x: Operand, /, *, axis: Axes = None, keepdims: bool = False) -> Array: ...


def reduce(name: str, x: Operand, axis: Axes, keepdims: bool, skip_nan: bool = False, number: float = 0) -> Array:
    x, axes = asarray(x), None if axis is None else integers(axis)
    counts = name in ("argmin", "argmax", "count_nonzero")
    if (counts and axis is None) or (name in ("sum", "prod") and x.dtype != float32):
        fits = x.size < 2**31 and (counts or x.dtype == bool_)
        return Int64Array(_core.reduce_wide(name, x._handle, axes, bool(keepdims)), x.device, fits)
    return x._new(_core.reduce(name, x._handle, axes, bool(keepdims), skip_nan, float(number)))


def _reduction(name: str, doc: str) -> Reduction:
    def function(x: Operand, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
        return reduce(name.removeprefix("nan"), x, axis, keepdims, name.startswith("nan"))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{doc}, along axes or by default over all of them."
    return function


sum = _reduction("sum", "The sum, exact in int64 for integers")
prod = _reduction("prod", "The product, in int64 for integers")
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
    return a._new(_core.dot(a._handle, b._handle, axis))


def _running(name: str, x: Operand, axis: int | None, initial: int | None) -> Array:
    x = asarray(x)
    if axis is None and x.ndim != 1:
        raise ShapeError(f"a running total of shape {x.shape} needs an axis")
    along = axis_of(axis or 0, x.ndim)
    totals = x._new(_core.scan(name, (x.astype(int32) if x.dtype == bool_ else x)._handle, along))
    if initial is None:
        return totals
    first = full((*x.shape[:along], 1, *x.shape[along + 1 :]), initial, dtype=totals.dtype, device=x.device)
    return concat([first, totals], axis=along)


def cumulative_sum(x: Operand, /, *, axis: int | None = None, include_initial: bool = False) -> Array:
    """Running sums along an axis. Integers wrap at 32 bits."""
    return _running("add", x, axis, 0 if include_initial else None)


def cumulative_prod(x: Operand, /, *, axis: int | None = None, include_initial: bool = False) -> Array:
    """Running products along an axis. Integers wrap at 32 bits."""
    return _running("multiply", x, axis, 1 if include_initial else None)
