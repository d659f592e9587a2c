"""Dense linear algebra. Products and norms take stacks of matrices of any type; factorizations take one, in float32."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from .. import _core, _reductions
from .._array import Array, Axes, Operand, asarray, floats, integers, matmul, together
from .._creation import eye
from .._errors import ArgumentError, ShapeError
from .._manipulation import broadcast_to, moveaxis, stack
from .._variant import variant

__all__ = [
    "Eigh", "Lstsq", "Lu", "Qr", "Slogdet", "Svd", "cholesky", "cross", "det", "diagonal", "eigh", "eigvalsh", "inv",
    "lstsq", "lu", "lu_solve", "matmul", "matrix_norm", "matrix_power", "matrix_rank", "nearest", "norm", "outer",
    "pairwise_distances", "pinv", "qr", "slogdet", "solve", "solve_triangular", "svd", "svdvals", "trace",
    "vector_norm",
]  # fmt: skip

Metric = Literal["euclidean", "cosine", "manhattan", "chebyshev"]

_MATRIX_NORMS = ["fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf]


class Lu(NamedTuple):
    """Row i of L @ U is row permutation[i] of the matrix."""

    permutation: Array
    L: Array
    U: Array


class Qr(NamedTuple):
    Q: Array
    R: Array


class Eigh(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class Svd(NamedTuple):
    U: Array
    S: Array
    Vh: Array


class Slogdet(NamedTuple):
    sign: float
    logabsdet: float


class Lstsq(NamedTuple):
    """`residual_norms` holds |b - a x| for each column of b, where numpy gives its square."""

    x: Array
    residual_norms: Array
    rank: int
    singular_values: Array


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


def _matrices(name: str, x: Operand) -> Array:
    """A stack of matrices, as float32 where `@` would take it so."""
    a = x if isinstance(x, Array) else asarray(x, complex if np.iscomplexobj(x) else float)
    if a.ndim < 2:
        raise ShapeError(f"{name}: needs a matrix or a stack of them, but the shape is {a.shape}")
    return floats(a)[0] if a._is_basic() else a


def matrix_norm(x: Operand, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro") -> Array:
    """A norm over the last two axes. "nuc", 2 and -2 take one float32 matrix only."""
    if ord not in _MATRIX_NORMS:
        raise ArgumentError(f"matrix_norm: ord is one of {_MATRIX_NORMS}, not {ord!r}")
    a = _matrices("matrix_norm", x)
    if ord == "fro":
        norms = vector_norm(a, axis=(-2, -1))
    else:
        a = a.astype(a._common([a, 0.0]))
        sizes = svdvals(a) if ord in ("nuc", 2, -2) else _reductions.sum(abs(a), -2 if ord in (1, -1) else -1)
        least = ord in (-1, -2, -math.inf)
        pick = _reductions.min if least else _reductions.max if ord != "nuc" and sizes.shape[-1] else _reductions.sum
        norms = pick(sizes, -1)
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


def matrix_power(x: Operand, n: int, /) -> Array:
    """A square matrix to a whole power; a negative one inverts."""
    a = _matrices("matrix_power", x)
    if a.shape[-1] != a.shape[-2]:
        raise ShapeError(f"matrix_power: needs square matrices, but the shape is {a.shape}")
    if n == 0:
        return broadcast_to(eye(a.shape[-1], dtype=a.dtype, device=a.device), a.shape)
    power = base = inv(a) if n < 0 else (+a).evaluate()
    for digit in f"{abs(n):b}"[1:]:
        power = (power @ power).evaluate()
        power = (power @ base).evaluate() if digit == "1" else power
    return power


def solve(x1: Operand, x2: Operand, /) -> Array:
    """Solves x1 @ x = x2; raises SingularMatrixError if x1 is singular to float32's precision."""
    a, b = floats(x1, x2)
    return a._new(_core.solve(a._handle, b._handle))


def solve_triangular(
    x1: Operand, x2: Operand, /, *, lower: bool = False, transpose: bool = False, unit_diagonal: bool = False
) -> Array:
    """Solves x1 @ x = x2, reading only one triangle of x1."""
    a, b = floats(x1, x2)
    return a._new(_core.solve_triangular(a._handle, b._handle, lower, transpose, unit_diagonal))


def lu(x: Operand, /) -> Lu:
    """LU with partial pivoting."""
    [a] = floats(x)
    return Lu(*map(a._new, _core.lu(a._handle)))


def lu_solve(factors: Lu, b: Operand, /) -> Array:
    """Solves with the factors of a square matrix."""
    lower, upper, right = floats(factors.L, factors.U, b)
    return right._new(_core.lu_solve(factors.permutation._handle, lower._handle, upper._handle, right._handle))


def cholesky(x: Operand, /, *, upper: bool = False) -> Array:
    """The triangular factor of a positive definite matrix, from the same triangle of it."""
    [a] = floats(x)
    return cholesky(a.mT).mT if upper else a._new(_core.cholesky(a._handle))


def qr(x: Operand, /, *, mode: Literal["reduced", "complete"] = "reduced") -> Qr:
    """Householder QR; the diagonal of R is not negative."""
    if mode not in ("reduced", "complete"):
        raise ArgumentError(f"qr: mode is 'reduced' or 'complete', not {mode!r}")
    [a] = floats(x)
    return Qr(*map(a._new, _core.qr(a._handle, mode == "complete")))


def det(x: Operand, /) -> float:
    """The determinant, as a Python float because it soon leaves the range of float32."""
    return _core.det(floats(x)[0]._handle)


def slogdet(x: Operand, /) -> Slogdet:
    """The sign of the determinant and the logarithm of its size."""
    return Slogdet(*_core.slogdet(floats(x)[0]._handle))


def eigh(x: Operand, /) -> Eigh:
    """The ascending eigenvalues and the eigenvectors of a symmetric matrix, from its lower triangle."""
    [a] = floats(x)
    return Eigh(*map(a._new, _core.eigh(a._handle)))


def svd(x: Operand, /, *, full_matrices: bool = True) -> Svd:
    """The singular value decomposition."""
    [a] = floats(x)
    return Svd(*map(a._new, _core.svd(a._handle, full_matrices)))


def _of_matrix(name: str, x: Operand, /) -> Array:
    [a] = floats(x)
    return a._new(getattr(_core, name)(a._handle))


inv = variant(_of_matrix, "inv", "The inverse; raises as `solve` does.")
eigvalsh = variant(_of_matrix, "eigvalsh", "The eigenvalues alone.")
svdvals = variant(_of_matrix, "svdvals", "The singular values alone.")


def lstsq(x1: Operand, x2: Operand, /, *, rtol: float | None = None) -> Lstsq:
    """Least squares. Singular values up to `rtol` times the largest count as zero."""
    a, b = floats(x1, x2)
    x, residual_norms, rank, singular_values = _core.lstsq(a._handle, b._handle, rtol)
    return Lstsq(a._new(x), a._new(residual_norms), rank, a._new(singular_values))


def pinv(x: Operand, /, *, rtol: float | None = None) -> Array:
    """The pseudo-inverse."""
    [a] = floats(x)
    return a._new(_core.pinv(a._handle, rtol))


def matrix_rank(x: Operand, /, *, rtol: float | None = None) -> int:
    """The number of singular values that `lstsq` would keep."""
    return _core.matrix_rank(floats(x)[0]._handle, rtol)
