"""Dense and sparse linear algebra in float32."""

from .._errors import ConvergenceError, LinAlgError, NotPositiveDefiniteError, SingularMatrixError
from .._manipulation import matrix_transpose
from .._reductions import vecdot
from . import _dense, _solvers
from ._dense import *  # noqa: F403
from ._solvers import *  # noqa: F403
from ._sparse import CsrMatrix

__all__ = [
    "ConvergenceError", "CsrMatrix", "LinAlgError", "NotPositiveDefiniteError", "SingularMatrixError",
    "matrix_transpose", "vecdot",
]  # fmt: skip
__all__ += _dense.__all__
__all__ += _solvers.__all__
