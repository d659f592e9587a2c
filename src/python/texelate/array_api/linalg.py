"""The standard's linear algebra. Products and norms take any type; factorizations take one float32 matrix."""

from typing import NamedTuple

from .. import linalg as _linalg
from .._array import Array
from .._creation import Type
from .._dtypes import float32
from ..linalg import (
    cholesky,
    cross,
    diagonal,
    eigh,
    eigvalsh,
    inv,
    matrix_norm,
    matrix_power,
    matrix_transpose,
    outer,
    qr,
    solve,
    svd,
    svdvals,
    tensordot,
    vector_norm,
)  # fmt: skip
from ._creation import asarray, full
from ._functions import matmul, sum, vecdot

__all__ = [
    "cholesky", "cross", "det", "diagonal", "eigh", "eigvalsh", "inv", "matmul", "matrix_norm", "matrix_power",
    "matrix_rank", "matrix_transpose", "outer", "pinv", "qr", "slogdet", "solve", "svd", "svdvals", "tensordot",
    "trace", "vecdot", "vector_norm",
]  # fmt: skip


class Slogdet(NamedTuple):
    sign: Array
    logabsdet: Array


def trace(x: Array, /, *, offset: int = 0, dtype: Type = None) -> Array:
    """The sum of a diagonal of the last two axes."""
    return sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def det(x: Array, /) -> Array:
    """The determinant. It soon leaves the range of float32, which `slogdet` does not."""
    return full((), _linalg.det(x), dtype=float32, device=asarray(x).device)


def slogdet(x: Array, /) -> Slogdet:
    """The sign of the determinant and the logarithm of its size."""
    return Slogdet(*(full((), part, dtype=float32, device=asarray(x).device) for part in _linalg.slogdet(x)))


def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The number of singular values above `rtol` times the largest."""
    return full((), _linalg.matrix_rank(x, rtol=None if rtol is None else float(rtol)), device=asarray(x).device)


def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The pseudo-inverse."""
    return _linalg.pinv(x, rtol=None if rtol is None else float(rtol))
