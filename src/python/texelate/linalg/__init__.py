"""Dense and sparse linear algebra. Host data is rounded to single precision, as in `asarray`."""

from .._errors import ConvergenceError, LinAlgError, NotPositiveDefiniteError, SingularMatrixError
from .._manipulation import matrix_transpose
from .._reductions import tensordot, vecdot
from . import _dense, _products, _solvers
from ._dense import *  # noqa: F403
from ._products import *  # noqa: F403
from ._solvers import *  # noqa: F403
from ._sparse import CsrMatrix

__all__ = [
    "ConvergenceError", "CsrMatrix", "LinAlgError", "NotPositiveDefiniteError", "SingularMatrixError",
    "matrix_transpose", "tensordot", "vecdot",
]  # fmt: skip
__all__ += _dense.__all__
__all__ += _products.__all__
__all__ += _solvers.__all__
