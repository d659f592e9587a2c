"""Iterative solvers for a @ x = b, where a is a sparse matrix, a dense one or a function."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from .. import _core
from .._array import Array, Operand, asarray, integers
from .._context import Context, resolve
from .._dtypes import float32
from ._dense import diagonal
from ._sparse import CsrMatrix

Product = Callable[[Array], Operand]


class ConvergenceWarning(RuntimeWarning):
    """A solver stopped short of its goal."""


@dataclass(frozen=True)
class Operator:
    """A linear map given by a function of a vector. Only bicg, qmr and lsqr need `rmatvec`, that of its transpose."""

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


class Solver(Protocol):
    def __call__(
        self,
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
    ) -> Solution: ...


def _placed(x: Operand, gpu: Context) -> Array:
    return asarray(x, dtype=float32, device=None if isinstance(x, Array) else gpu)


def _matrix(a: Any, gpu: Context | None) -> CsrMatrix | Array:
    if hasattr(a, "tocsr"):
        return CsrMatrix(a, device=gpu)
    return a if isinstance(a, CsrMatrix) else _placed(a, resolve(gpu))


def _operator(a: Any, gpu: Context) -> _core.Operator:
    if not hasattr(a, "matvec"):
        matrix = _matrix(a, gpu)
        return matrix._handle.operator() if isinstance(matrix, CsrMatrix) else _core.dense_operator(matrix._handle)

    def on_handles(product: Product) -> Callable[[_core.Handle], _core.Handle]:
        return lambda x: _placed(product(Array(x, gpu)), gpu)._handle

    return _core.function_operator(integers(a.shape), on_handles(a.matvec), a.rmatvec and on_handles(a.rmatvec))


def jacobi(a: Any, /, *, device: Context | None = None) -> Operator:
    """The preconditioner that divides by the diagonal of a sparse or dense matrix, or by a vector."""
    matrix = _matrix(a, a.device if isinstance(a, Array) else device)
    entries = matrix.diagonal() if isinstance(matrix, CsrMatrix) else matrix if matrix.ndim == 1 else diagonal(matrix)
    inverse = _core.jacobi(entries._handle)

    def product(x: Array) -> Array:
        return x._new(inverse.apply(x._handle))

    return Operator((entries.size, entries.size), product, product)


def _solver(name: str, doc: str) -> Solver:
    def solve(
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
        start = None if x0 is None else _placed(x0, gpu)._handle
        inverse = None if preconditioner is None else _operator(preconditioner, gpu)
        right = _placed(b, gpu)._handle
        facts = _core.iterate(
            name, _operator(a, gpu), right, rtol, atol, max_iterations, start, inverse, restart, degree
        )
        found = Solution(Array(facts[0], gpu), *facts[1:])
        if not found.converged:
            message = f"{name} stopped ({found.stop}) at a relative residual of {found.relative_residual:.3g}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return found

    solve.__name__ = solve.__qualname__ = name
    solve.__doc__ = f"""{doc}

    `a` and `preconditioner` may be a CsrMatrix, a scipy matrix or LinearOperator, a dense matrix or an Operator.
    The goal is |b - a @ x| <= max(rtol |b|, atol); falling short gives a ConvergenceWarning.
    """
    return solve


cg = _solver("cg", "Conjugate gradients, for a symmetric definite matrix.")
bicg = _solver("bicg", "Biconjugate gradients.")
bicgstab = _solver("bicgstab", "Stabilised biconjugate gradients.")
bicgstab_l = _solver("bicgstab_l", "BiCGSTAB(l), where l is `degree`.")
cgs = _solver("cgs", "Conjugate gradients squared.")
gmres = _solver("gmres", "GMRES, started again every `restart` iterations.")
lsqr = _solver("lsqr", "Least squares, for a matrix of any shape.")
qmr = _solver("qmr", "The quasi-minimal residual method.")
tfqmr = _solver("tfqmr", "Transpose-free QMR.")
