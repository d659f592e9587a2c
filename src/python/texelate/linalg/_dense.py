"""Factorizations and direct solvers, for stacks of real or complex matrices.

Each refuses NaN and infinities, and a result that overflows. With `check_finite=False` those pass through, as in numpy.
"""

from typing import Any, Literal, NamedTuple, TypeAlias, overload

from .. import _core
from .._array import Array, Operand
from .._errors import ArgumentError
from .._variant import variant
from ._operands import matrices

__all__ = [
    "Eig", "Eigh", "Lstsq", "Lu", "PivotedQr", "Qr", "Slogdet", "Svd", "cholesky", "det", "eig", "eigh", "eigvals",
    "eigvalsh", "inv", "lstsq", "lu", "lu_solve", "matrix_rank", "pinv", "qr", "slogdet", "solve", "solve_triangular",
    "svd", "svdvals",
]  # fmt: skip

Mode = Literal["reduced", "complete"]
Rtol: TypeAlias = "Operand | None"
NumberOrArray = Any
"""A Python number for one matrix, and an Array for a stack."""


class Lu(NamedTuple):
    """Row i of L @ U is row permutation[i] of the matrix."""

    permutation: Array
    L: Array
    U: Array


class Qr(NamedTuple):
    Q: Array
    R: Array


class PivotedQr(NamedTuple):
    """Column j of Q @ R is column P[j] of the matrix."""

    Q: Array
    R: Array
    P: Array


class Eig(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class Eigh(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class Svd(NamedTuple):
    U: Array
    S: Array
    Vh: Array


class Slogdet(NamedTuple):
    sign: NumberOrArray
    logabsdet: NumberOrArray


class Lstsq(NamedTuple):
    """`residual_norms` holds |b - a x| for each column of b, where numpy gives its square."""

    x: Array
    residual_norms: Array
    rank: NumberOrArray
    singular_values: Array


def solve(x1: Operand, x2: Operand, /, *, check_finite: bool = True) -> Array:
    """Solves x1 @ x = x2; raises SingularMatrixError if x1 is singular to its precision."""
    a, b = matrices(x1, x2)
    return a._new(_core.solve(a._handle, b._handle, check_finite))


def solve_triangular(
    x1: Operand,
    x2: Operand,
    /,
    *,
    lower: bool = False,
    transpose: bool = False,
    unit_diagonal: bool = False,
    check_finite: bool = True,
) -> Array:
    """Solves x1 @ x = x2, reading only one triangle of x1. `transpose` does not conjugate."""
    a, b = matrices(x1, x2)
    return a._new(_core.solve_triangular(a._handle, b._handle, lower, transpose, unit_diagonal, check_finite))


def lu(x: Operand, /, *, check_finite: bool = True) -> Lu:
    """LU with partial pivoting."""
    [a] = matrices(x)
    return Lu(*map(a._new, _core.lu(a._handle, check_finite)))


def lu_solve(factors: Lu, b: Operand, /, *, check_finite: bool = True) -> Array:
    """Solves with the factors of a square matrix."""
    lower, upper, right = (each._handle for each in matrices(factors.L, factors.U, b))
    order = factors.permutation
    return order._new(_core.lu_solve(order._handle, lower, upper, right, check_finite))


def cholesky(x: Operand, /, *, upper: bool = False, check_finite: bool = True) -> Array:
    """The triangular factor of a positive definite matrix, from the same triangle of it."""
    [a] = matrices(x)
    return cholesky(a.mT, check_finite=check_finite).mT if upper else a._new(_core.cholesky(a._handle, check_finite))


@overload
def qr(x: Operand, /, *, mode: Mode = ..., pivoting: Literal[False] = ..., check_finite: bool = ...) -> Qr: ...
@overload
def qr(x: Operand, /, *, mode: Mode = ..., pivoting: Literal[True], check_finite: bool = ...) -> PivotedQr: ...
def qr(x: Operand, /, *, mode: Mode = "reduced", pivoting: bool = False, check_finite: bool = True) -> Qr | PivotedQr:
    """Householder QR. The diagonal of R is real and not negative, and with `pivoting` it descends."""
    if mode not in ("reduced", "complete"):
        raise ArgumentError(f"qr: mode is 'reduced' or 'complete', not {mode!r}")
    [a] = matrices(x)
    if pivoting:
        return PivotedQr(*map(a._new, _core.pivoted_qr(a._handle, mode == "complete", check_finite)))
    return Qr(*map(a._new, _core.qr(a._handle, mode == "complete", check_finite)))


def det(x: Operand, /, *, check_finite: bool = True) -> NumberOrArray:
    """The determinant. That of one matrix is a Python number, because it soon leaves the range of float32."""
    [a] = matrices(x)
    if a.ndim > 2:
        return a._new(_core.determinants(a._handle, check_finite)[0])
    found = _core.det(a._handle, check_finite)
    return found if a.dtype.kind == "c" else found.real


def slogdet(x: Operand, /, *, check_finite: bool = True) -> Slogdet:
    """The sign of the determinant and the logarithm of its size."""
    [a] = matrices(x)
    if a.ndim > 2:
        return Slogdet(*map(a._new, _core.determinants(a._handle, check_finite)[1:]))
    sign, logabsdet = _core.slogdet(a._handle, check_finite)
    return Slogdet(sign if a.dtype.kind == "c" else sign.real, logabsdet)


def eig(x: Operand, /, *, check_finite: bool = True) -> Eig:
    """The eigenvalues and the eigenvectors of a general matrix. Both are always complex."""
    [a] = matrices(x)
    return Eig(*map(a._new, _core.eig(a._handle, False, check_finite)))


def eigh(x: Operand, /, *, check_finite: bool = True) -> Eigh:
    """The ascending eigenvalues and the eigenvectors of a symmetric or Hermitian matrix, from its lower triangle."""
    [a] = matrices(x)
    return Eigh(*map(a._new, _core.eig(a._handle, True, check_finite)))


def svd(x: Operand, /, *, full_matrices: bool = True, check_finite: bool = True) -> Svd:
    """The singular value decomposition."""
    [a] = matrices(x)
    return Svd(*map(a._new, _core.svd(a._handle, full_matrices, check_finite)))


def _of_matrix(name: str, x: Operand, /, *, check_finite: bool = True) -> Array:
    [a] = matrices(x)
    return a._new(getattr(_core, name)(a._handle, check_finite))


inv = variant(_of_matrix, "inv", "The inverse; raises as `solve` does.")
eigvals = variant(_of_matrix, "eigvals", "The eigenvalues of `eig` alone.")
eigvalsh = variant(_of_matrix, "eigvalsh", "The eigenvalues of `eigh` alone.")
svdvals = variant(_of_matrix, "svdvals", "The singular values alone.")


def _tolerance(rtol: Rtol, a: Array) -> _core.Tolerance:
    """A number, or one for each matrix of a stack."""
    if rtol is None or isinstance(rtol, int | float):
        return _core.Tolerance(None if rtol is None else float(rtol))
    return _core.Tolerance(a._operand(rtol)._handle)


def _ranks(ranks: Array) -> NumberOrArray:
    return ranks if ranks.ndim else int(ranks)


def lstsq(x1: Operand, x2: Operand, /, *, rtol: Rtol = None, check_finite: bool = True) -> Lstsq:
    """Least squares. Singular values up to `rtol` times the largest count as zero."""
    a, b = matrices(x1, x2)
    x, residual_norms, ranks, values = map(a._new, _core.lstsq(a._handle, b._handle, _tolerance(rtol, a), check_finite))
    return Lstsq(x, residual_norms, _ranks(ranks), values)


def pinv(x: Operand, /, *, rtol: Rtol = None, check_finite: bool = True) -> Array:
    """The pseudo-inverse."""
    [a] = matrices(x)
    return a._new(_core.pinv(a._handle, _tolerance(rtol, a), check_finite))


def matrix_rank(x: Operand, /, *, rtol: Rtol = None) -> NumberOrArray:
    """The number of singular values that `lstsq` would keep."""
    [a] = matrices(x)
    return _ranks(a._new(_core.matrix_ranks(a._handle, _tolerance(rtol, a))))
