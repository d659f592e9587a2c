"""Products, norms and distances of vectors, matrices and stacks of them."""

import math
import operator
from typing import Literal

from numpy.typing import DTypeLike

from .. import _core, _reductions
from .._array import Array, Axes, Operand, asarray, floats, integers, matmul, together
from .._errors import ArgumentError, ShapeError
from .._manipulation import moveaxis, stack
from ._operands import matrices

__all__ = [
    "adjoint", "cross", "diagonal", "matmul", "matrix_norm", "matrix_power", "nearest", "norm", "outer",
    "pairwise_distances", "trace", "vector_norm",
]  # fmt: skip

Metric = Literal["euclidean", "cosine", "manhattan", "chebyshev"]

_MATRIX_NORMS = ["fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf]  # In the order of the engine's MatrixNorm.


def adjoint(x: Operand, /) -> Array:
    """The conjugate transpose of the last two axes."""
    a = asarray(x).mT
    return a._apply("conj", [a])


def cross(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The cross products of vectors of length 3 along an axis; the others broadcast."""
    a, b = (moveaxis(x, axis, -1) for x in together(x1, x2))
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ShapeError(f"cross: needs vectors of length 3, not {a.shape[-1]} and {b.shape[-1]}")
    return stack([a[..., i] * b[..., j] - a[..., j] * b[..., i] for i, j in ((1, 2), (2, 0), (0, 1))], axis)


def outer(x1: Operand, x2: Operand, /) -> Array:
    """Each element of one vector times each of another."""
    a, b = together(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ShapeError(f"outer: needs two vectors, not shapes {a.shape} and {b.shape}")
    return a[:, None] * b


def diagonal(x: Operand, /, *, offset: int = 0) -> Array:
    """A diagonal of the last two axes; a positive offset is above the main one."""
    x = asarray(x)
    return x._new(_core.diagonal(x[..., max(-offset, 0) :, max(offset, 0) :]._handle))


def trace(x: Operand, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal."""
    return _reductions.sum(diagonal(x, offset=offset), -1, dtype)


def vector_norm(x: Operand, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    """The norm of any order. It overflows or underflows only if its answer does."""
    return _reductions.reduce("norm", x, axis, keepdims, False, ord)


def matrix_norm(
    x: Operand, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro", check_finite: bool = True
) -> Array:
    """A norm over the last two axes. Only "nuc", 2 and -2 check that the matrices are finite."""
    if ord not in _MATRIX_NORMS:
        raise ArgumentError(f"matrix_norm: ord is one of {_MATRIX_NORMS}, not {ord!r}")
    [a] = matrices(x)
    norms = a._new(_core.matrix_norm(a._handle, _MATRIX_NORMS.index(ord), check_finite))
    return norms[..., None, None] if keepdims else norms


def norm(
    x: Operand, /, ord: float | Literal["fro", "nuc"] | None = None, axis: Axes = None, keepdims: bool = False
) -> Array:
    """numpy's norm: of vectors along one axis, of matrices over two, and by default the 2-norm of all the elements."""
    x = asarray(x)
    axes = [_core.resolve_axis("norm", i, x.ndim) for i in (range(x.ndim) if axis is None else integers(axis))]
    if ord is None and (axis is None or len(axes) in (1, 2)):
        return vector_norm(x, axis=axes, keepdims=keepdims)
    if len(axes) == 1 and ord is not None and not isinstance(ord, str):
        return vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2 or ord is None:
        raise ArgumentError(f"norm: there is no norm of order {ord!r} over {len(axes)} axes")
    norms = matrix_norm(moveaxis(x, axes, (-2, -1)), ord=ord)
    return norms.reshape([1 if i in axes else length for i, length in enumerate(x.shape)]) if keepdims else norms


def pairwise_distances(x1: Operand, x2: Operand, /, *, metric: Metric = "euclidean") -> Array:
    """The (..., M, N) distances between the rows of (..., M, D) and (..., N, D)."""
    a, b = floats(x1, x2)
    return a._new(_core.pairwise_distances(a._handle, b._handle, metric))


def nearest(
    samples: Operand, nodes: Operand, /, *, metric: Metric = "euclidean", gaps: bool = False
) -> tuple[Array, Array]:
    """For each row of `samples`, the nearest row of `nodes` and the distance to it. No distance matrix is stored.

    A NaN in a sample is left out of its distances. If many samples have one, `gaps=True` is much quicker.
    """
    a, b = floats(samples, nodes)
    index, distance = _core.nearest(a._handle, b._handle, metric, gaps)
    return a._new(index), a._new(distance)


def matrix_power(x: Operand, n: int, /, *, check_finite: bool = True) -> Array:
    """A square matrix to a whole power. A negative one inverts, and only then is the matrix checked."""
    [a] = matrices(x)
    return a._new(_core.matrix_power(a._handle, operator.index(n), check_finite))
