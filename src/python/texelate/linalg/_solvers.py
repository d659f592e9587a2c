"""Iterative solvers for a @ x = b, where a is a sparse matrix, a dense one or a function."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._array import Array, Operand, integers
from .._context import Context, resolve
from .._dtypes import TO_CORE, WIDE
from .._variant import variant
from ._operands import floating, has_doubles, host_type
from ._products import diagonal
from ._sparse import CsrMatrix

__all__ = [
    "ConvergenceWarning", "Operator", "Solution", "bicg", "bicgstab", "bicgstab_l", "cg", "cgs", "gmres", "jacobi",
    "lsqr", "qmr", "tfqmr",
]  # fmt: skip

Product = Callable[[Array], Operand]


class ConvergenceWarning(RuntimeWarning):
    """A solver stopped short of its goal."""


@dataclass(frozen=True)
class Operator:
    """A linear map given by a function of a vector. Only bicg, qmr and lsqr need `rmatvec`, that of its adjoint.

    A solver gives the functions vectors of the type of b.
    """

    shape: tuple[int, int]
    matvec: Product
    rmatvec: Product | None = None


@dataclass(frozen=True)
class Solution:
    """What a solver found. `x` is always finite, and an answer only if `converged`."""

    x: Array
    residual: float
    """|b - a @ x|, computed afresh from x."""
    relative_residual: float
    iterations: int
    stop: str
    """ "converged", "least_squares", "max_iterations", "stagnated", "breakdown" or "indefinite"."""
    converged: bool


def _matrix(a: Any, gpu: Context | None, doubles: bool) -> CsrMatrix | Array:
    if hasattr(a, "tocsr"):
        return CsrMatrix(a, dtype=host_type(np.iscomplexobj(a), doubles), device=gpu)
    return a if isinstance(a, CsrMatrix) else floating(a, resolve(gpu), doubles)


def _operator(a: Any, gpu: Context, doubles: bool) -> _core.Operator:
    if not hasattr(a, "matvec"):
        matrix = _matrix(a, gpu, doubles)
        return matrix._handle.operator() if isinstance(matrix, CsrMatrix) else _core.dense_operator(matrix._handle)

    def on_handles(product: Product) -> Callable[[_core.Handle], _core.Handle]:
        return lambda x: floating(product(Array(x, gpu)), gpu, doubles)._handle

    dtype = TO_CORE[host_type(np.dtype(getattr(a, "dtype", None)).kind == "c", doubles)]
    return _core.function_operator(integers(a.shape), on_handles(a.matvec), a.rmatvec and on_handles(a.rmatvec), dtype)


def jacobi(a: Any, /, *, device: Context | None = None) -> Operator:
    """The preconditioner that divides by the diagonal of a sparse or dense matrix, or by a vector."""
    matrix = _matrix(a, a.device if isinstance(a, Array) else device, doubles=False)
    entries = matrix.diagonal() if isinstance(matrix, CsrMatrix) else matrix if matrix.ndim == 1 else diagonal(matrix)
    inverse = _core.jacobi(entries._handle)

    def product(x: Array) -> Array:
        return x._new(inverse.apply(x._handle))

    def adjoint(x: Array) -> Array:
        return x._new(inverse.adjoint(x._handle))

    return Operator((entries.size, entries.size), product, adjoint)


def _solve(
    name: str,
    a: Any,
    b: Operand,
    /,
    *,
    x0: Operand | None = None,
    rtol: float = 1e-5,
    atol: float = 0,
    max_iterations: int | None = None,
    preconditioner: Any = None,
    restart: int = 20,
    degree: int = 2,
) -> Solution:
    gpu = resolve(next((each.device for each in (a, b) if isinstance(each, Array | CsrMatrix)), None))
    doubles = any(x.dtype in WIDE if isinstance(x, CsrMatrix) else has_doubles(x) for x in (a, b, x0, preconditioner))
    start = None if x0 is None else floating(x0, gpu, doubles)._handle
    inverse = None if preconditioner is None else _operator(preconditioner, gpu, doubles)
    matrix, right = _operator(a, gpu, doubles), floating(b, gpu, doubles)._handle
    facts = _core.iterate(name, matrix, right, rtol, atol, max_iterations, start, inverse, restart, degree)
    found = Solution(Array(facts[0], gpu), *facts[1:])
    if not found.converged:
        message = f"{name} stopped ({found.stop}) at a relative residual of {found.relative_residual:.3g}"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return found


_ARGUMENTS = """

`a` and `preconditioner` may be a CsrMatrix, a scipy matrix or LinearOperator, a dense matrix or an Operator.
The goal is |b - a @ x| <= max(rtol |b|, atol); falling short gives a ConvergenceWarning.
"""
cg = variant(_solve, "cg", "Conjugate gradients, for a symmetric or Hermitian definite matrix." + _ARGUMENTS)
bicg = variant(_solve, "bicg", "Biconjugate gradients." + _ARGUMENTS)
bicgstab = variant(_solve, "bicgstab", "Stabilised biconjugate gradients." + _ARGUMENTS)
bicgstab_l = variant(_solve, "bicgstab_l", "BiCGSTAB(l), where l is `degree`." + _ARGUMENTS)
cgs = variant(_solve, "cgs", "Conjugate gradients squared." + _ARGUMENTS)
gmres = variant(_solve, "gmres", "GMRES, started again every `restart` iterations." + _ARGUMENTS)
lsqr = variant(_solve, "lsqr", "Least squares, for a matrix of any shape." + _ARGUMENTS)
qmr = variant(_solve, "qmr", "The quasi-minimal residual method." + _ARGUMENTS)
tfqmr = variant(_solve, "tfqmr", "Transpose-free QMR." + _ARGUMENTS)
