"""numpy's names for what the array API standard calls otherwise or lacks, and its methods on arrays."""

from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import DTypeLike

from . import _reductions
from ._array import Array, Operand, asarray, converted, leader, together
from ._context import Context
from ._elementwise import conj, isfinite, isnan
from ._errors import ShapeError
from ._manipulation import concat

__all__ = ["allclose", "array", "concatenate", "cumprod", "cumsum", "dot", "isclose", "ravel"]


def array(obj: Operand, /, dtype: DTypeLike | None = None, *, device: Context | None = None) -> Array:
    """`asarray`, but always a new array."""
    return asarray(obj, dtype, device=device, copy=True)


def concatenate(arrays: Sequence[Operand], /, axis: int | None = 0) -> Array:
    """The arrays joined along an existing axis, or with None, flattened and joined."""
    return concat(arrays, axis=axis)


def ravel(x: Operand, /) -> Array:
    """The elements as a vector."""
    return asarray(x).reshape(-1)


def cumsum(x: Operand, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """Running sums along an axis, or by default of the flattened array."""
    x = converted(x, dtype)
    return _reductions.cumulative_sum(ravel(x) if axis is None else x, axis, dtype)


def cumprod(x: Operand, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """Running products along an axis, or by default of the flattened array."""
    x = converted(x, dtype)
    return _reductions.cumulative_prod(ravel(x) if axis is None else x, axis, dtype)


def dot(x1: Operand, x2: Operand, /) -> Array:
    """The sums of products over the last axis of x1 and the last but one of x2. Integers stay integers."""
    a, b = together(x1, x2)
    if a.ndim == 0 or b.ndim == 0:
        return a * b
    along = max(b.ndim - 2, 0)
    if a.shape[-1] != b.shape[along]:
        raise ShapeError(f"dot: shapes {a.shape} and {b.shape} do not fit together")
    if a.ndim == b.ndim == 1:
        return _reductions.vecdot(conj(a), b)
    return _reductions.tensordot(a, b, ([-1], [along]))


def isclose(x1: Operand, x2: Operand, /, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Array:
    """Where |x1 - x2| is at most atol + rtol |x2|, in a floating type. An infinity is close only to itself."""
    a, b = together(x1, x2)
    dtype = leader(a, b)._common([a, b, 0.0])
    a, b = a.astype(dtype), b.astype(dtype)
    close = ((abs(a - b) <= atol + rtol * abs(b)) & isfinite(b)) | (a == b)
    return close | (isnan(a) & isnan(b)) if equal_nan else close


def allclose(x1: Operand, x2: Operand, /, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere."""
    return bool(_reductions.all(isclose(x1, x2, rtol, atol, equal_nan)))


def _add_method(name: str, function: Callable[..., Array]) -> None:
    def method(self: Array, *arguments: Any, **keywords: Any) -> Any:
        # numpy's functions call an object's method of their name, and always pass `out`. They work on the host.
        if "out" in keywords:
            return getattr(self.to_numpy(), name)(*arguments, **keywords)
        return function(self, *arguments, **keywords)

    method.__name__, method.__doc__ = name, function.__doc__
    setattr(Array, name, method)


def _add_methods() -> None:
    for name in "all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "std", "sum", "var":
        _add_method(name, getattr(_reductions, name))
    for function in conj, cumprod, cumsum, dot:
        _add_method(function.__name__, function)


_add_methods()
