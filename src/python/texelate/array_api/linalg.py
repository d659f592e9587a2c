"""The standard's linear algebra. As in numpy, NaN and infinities pass through, and every result is an array."""

import functools
from collections.abc import Callable
from typing import NamedTuple, ParamSpec, TypeVar

import numpy as np

from .. import _core
from .. import linalg as _linalg
from .._array import Array
from .._creation import Type
from .._dtypes import int64
from ..linalg import cross, diagonal, matrix_transpose, outer, tensordot, vector_norm
from ._creation import asarray
from ._functions import matmul, sum, vecdot

__all__ = [
    "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv", "matmul", "matrix_norm",
    "matrix_power", "matrix_rank", "matrix_transpose", "outer", "pinv", "qr", "slogdet", "solve", "svd", "svdvals",
    "tensordot", "trace", "vecdot", "vector_norm",
]  # fmt: skip

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _unchecked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The function with another default for `check_finite`."""

    @functools.wraps(function)
    def passing_nan(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        keywords.setdefault("check_finite", False)
        return function(*arguments, **keywords)

    return passing_nan


cholesky = _unchecked(_linalg.cholesky)
eig = _unchecked(_linalg.eig)
eigh = _unchecked(_linalg.eigh)
eigvals = _unchecked(_linalg.eigvals)
eigvalsh = _unchecked(_linalg.eigvalsh)
inv = _unchecked(_linalg.inv)
matrix_norm = _unchecked(_linalg.matrix_norm)
matrix_power = _unchecked(_linalg.matrix_power)
qr = _unchecked(_linalg.qr)
solve = _unchecked(_linalg.solve)
svd = _unchecked(_linalg.svd)
svdvals = _unchecked(_linalg.svdvals)


class Slogdet(NamedTuple):
    sign: Array
    logabsdet: Array


def trace(x: Array, /, *, offset: int = 0, dtype: Type = None) -> Array:
    """The sum of a diagonal of the last two axes."""
    return sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def det(x: Array, /) -> Array:
    """The determinant. It soon leaves the range of its type, which `slogdet` does not."""
    x = asarray(x)
    return x._new(_core.determinants(x._handle, False)[0])


def slogdet(x: Array, /) -> Slogdet:
    """The sign of the determinant and the logarithm of its size."""
    x = asarray(x)
    return Slogdet(*map(x._new, _core.determinants(x._handle, False)[1:]))


def _rtol(x: Array, rtol: float | Array | None) -> float | Array:
    """The standard's default, which is larger than that of `texelate.linalg`."""
    epsilon = float(np.finfo(x._common([x, 0.0])).eps)
    return max(x.shape[-2:], default=0) * epsilon if rtol is None else rtol


def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The number of singular values above `rtol` times the largest."""
    x = asarray(x)
    return asarray(_linalg.matrix_rank(x, rtol=_rtol(x, rtol)), dtype=int64, device=x.device)


def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The pseudo-inverse."""
    x = asarray(x)
    return _linalg.pinv(x, rtol=_rtol(x, rtol), check_finite=False)
