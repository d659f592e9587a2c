"""The functions of arrays whose result the standard gives another type or form than `texelate` does."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .. import _core, _counting, _elementwise, _manipulation, _reductions, _sorting
from .._array import Array, Axes, Operand, together
from .._creation import Type
from .._dtypes import NUMBERS, NumpyType, common, int64, number, uint64
from .._errors import IndexingError, ShapeError
from .._variant import variant
from ._creation import asarray, chosen, full

__all__ = [
    "argmax", "argmin", "argsort", "broadcast_arrays", "clip", "count_nonzero", "cumulative_prod", "cumulative_sum",
    "expand_dims", "matmul", "nonzero", "prod", "reshape", "searchsorted", "sum", "unique_all", "unique_counts",
    "unique_inverse", "unique_values", "vecdot", "where",
]  # fmt: skip


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """The arrays in the shape that they all broadcast to."""
    return tuple(_manipulation.broadcast_arrays(*arrays))


def expand_dims(x: Array, /, axis: int | Sequence[int] = 0) -> Array:
    """The array with a new axis of length 1, or several."""
    try:
        return _manipulation.expand_dims(x, axis)
    except ShapeError as error:
        raise IndexingError(str(error)) from None


def reshape(x: Array, /, shape: int | Sequence[int], *, copy: bool | None = None) -> Array:
    """The same elements in another shape. Whatever `copy` says, none is copied, and the result is not a view."""
    return asarray(x).reshape(shape)


def clip(x: Array, /, min: "Operand | None" = None, max: "Operand | None" = None) -> Array:
    """Each element brought into [min, max], in the type of x."""
    x = asarray(x)
    return _elementwise.clip(x, min, max).astype(x.dtype)


def where(condition: Array, x1: Operand, x2: Operand, /) -> Array:
    """Elements of x1 where the condition holds, and of x2 elsewhere."""
    if isinstance(x1, NUMBERS) and isinstance(x2, NUMBERS):
        x1 = full((), number(x1), dtype=chosen(None, x1, x2), device=asarray(condition).device)
    return _elementwise.where(condition, x1, x2)


def accumulator(x: Array, dtype: Type) -> NumpyType:
    """The type of a sum or a product."""
    return chosen(dtype) if dtype is not None else {"b": int64, "i": int64, "u": uint64}.get(x.dtype.kind, x.dtype)


def _total(name: str, x: Array, /, *, axis: Axes = None, dtype: Type = None, keepdims: bool = False) -> Array:
    x = asarray(x)
    terms = x if dtype is None else x.astype(chosen(dtype))
    return _reductions.reduce(name, terms, axis, keepdims).astype(accumulator(x, dtype))


def _running(
    name: str, x: Array, /, *, axis: int | None = None, dtype: Type = None, include_initial: bool = False
) -> Array:
    x = asarray(x)
    running = _reductions.cumulative_sum if name == "cumulative_sum" else _reductions.cumulative_prod
    return running(x, axis, accumulator(x, dtype), include_initial=include_initial)


def _count(name: str, x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reductions.exact(name, asarray(x), axis, keepdims).astype(int64)


sum = variant(_total, "sum", "The sum along axes; by default that of integers has 64 bits.")
prod = variant(_total, "prod", "The product along axes; by default that of integers has 64 bits.")
cumulative_sum = variant(_running, "cumulative_sum", "Running sums; by default those of integers have 64 bits.")
cumulative_prod = variant(_running, "cumulative_prod", "Running products; by default those of integers have 64 bits.")
argmin = variant(_count, "argmin", "The position of the first least element or NaN.")
argmax = variant(_count, "argmax", "The position of the first greatest element or NaN.")
count_nonzero = variant(_count, "count_nonzero", "The number of non-zero elements.")


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The positions that put the elements in order along an axis."""
    return _sorting.argsort(asarray(x), axis, descending=descending).astype(int64)


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """The positions of the non-zero elements, as one array for each axis."""
    return tuple(positions.astype(int64) for positions in _sorting.nonzero(asarray(x)))


def searchsorted(
    x1: Array, x2: Operand, /, *, side: Literal["left", "right"] = "left", sorter: Array | None = None
) -> Array:
    """For each element of x2, where it would go in the vector x1, which is sorted or which `sorter` sorts."""
    return _sorting.searchsorted(asarray(x1), x2, side, sorter).astype(int64)


def matmul(x1: Array, x2: Array, /) -> Array:
    """The product of vectors, matrices or stacks of them, in their promoted type."""
    a, b = together(x1, x2)
    return Array(_core.matrix_product(a._handle, b._handle), a.device)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The sum of conj(x1) * x2 along an axis, in their promoted type."""
    a, b = together(x1, x2)
    return _reductions.vecdot(a, b, axis=axis).astype(common([a.dtype, b.dtype]))


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def _unique(x: Array, index: bool = False, inverse: bool = False, counts: bool = False) -> list[Array]:
    found = _counting.unique(asarray(x), index, inverse, counts, equal_nan=False)
    return [found] if isinstance(found, Array) else [found[0], *(part.astype(int64) for part in found[1:])]


def unique_all(x: Array, /) -> UniqueAll:
    """The distinct elements, where each first occurs, each element's place among them, and their counts."""
    return UniqueAll(*_unique(x, True, True, True))


def unique_counts(x: Array, /) -> UniqueCounts:
    """The distinct elements, and how often each occurs."""
    return UniqueCounts(*_unique(x, counts=True))


def unique_inverse(x: Array, /) -> UniqueInverse:
    """The distinct elements, and each element's place among them."""
    return UniqueInverse(*_unique(x, inverse=True))


def unique_values(x: Array, /) -> Array:
    """The distinct elements in order. Each NaN is distinct."""
    return _unique(x)[0]
