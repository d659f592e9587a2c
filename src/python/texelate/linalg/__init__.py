"""Dense and sparse linear algebra in float32."""

from .._errors import ConvergenceError, LinAlgError, NotPositiveDefiniteError, SingularMatrixError
from .._manipulation import matrix_transpose
from .._reductions import vecdot
from . import _dense
from ._dense import *  # noqa: F403
from ._solvers import (
    ConvergenceWarning,
    Operator,
    Solution,
    bicg,
    bicgstab,
    bicgstab_l,
    cg,
    cgs,
    gmres,
    jacobi,
    lsqr,
    qmr,
    tfqmr,
)
from ._sparse import CsrMatrix

__all__ = [
    "ConvergenceError", "ConvergenceWarning", "CsrMatrix", "LinAlgError", "NotPositiveDefiniteError", "Operator",
    "SingularMatrixError", "Solution", "bicg", "bicgstab", "bicgstab_l", "cg", "cgs", "gmres", "jacobi", "lsqr",
    "matrix_transpose", "qmr", "tfqmr", "vecdot",
]  # fmt: skip
__all__ += _dense.__all__
