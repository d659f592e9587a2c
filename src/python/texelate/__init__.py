"""Arrays, linear algebra and self-organizing maps on any GPU, through OpenGL."""

from math import e, inf, nan, pi
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import (
    _core,
    _counting,
    _creation,
    _dtypes,
    _elementwise,
    _errors,
    _manipulation,
    _numpy,
    _reductions,
    _sorting,
    _statistics,
    _type_info,
    linalg,
)
from . import fft as fft
from . import image as image
from . import ndimage as ndimage
from . import signal as signal
from ._array import Array, asarray, evaluate, explain, explain_shaders
from ._context import Context, DeviceInfo, default_context, devices, set_default_context
from ._counting import *  # noqa: F403
from ._creation import *  # noqa: F403
from ._display import Picture, Report
from ._dtypes import complex64, complex128, float32, float64, int8, int16, int32, int64, uint8, uint16, uint32, uint64
from ._elementwise import *  # noqa: F403
from ._errors import *  # noqa: F403
from ._kernels import GlslFunction, GlslReducer, Kernel
from ._kernels import compile as compile
from ._manipulation import *  # noqa: F403
from ._numpy import *  # noqa: F403
from ._reading import read_table
from ._reductions import *  # noqa: F403
from ._sorting import *  # noqa: F403
from ._statistics import *  # noqa: F403
from ._type_info import *  # noqa: F403
from .linalg import matmul

__version__ = _core.version()
bool = _dtypes.bool_
newaxis = None

# `compile` and the libraries beside linalg are left out, so that `from texelate import *` hides neither Python's
# `compile` and `signal` nor a program's own `image`.
__all__ = [
    "SOM", "SOMClassifier", "SOMImputer", "SOMRegressor", "read_table",
    "Array", "Context", "DeviceInfo", "GlslFunction", "GlslReducer", "Kernel", "Picture", "Report", "asarray",
    "bool", "complex64", "complex128", "default_context", "devices", "e", "evaluate", "explain", "explain_shaders",
    "float32", "float64", "inf", "int8", "int16", "int32", "int64", "linalg", "matmul", "nan", "newaxis", "pi",
    "set_default_context", "uint8", "uint16", "uint32", "uint64",
]  # fmt: skip
__all__ += _counting.__all__
__all__ += _creation.__all__
__all__ += _elementwise.__all__
__all__ += _errors.__all__
__all__ += _manipulation.__all__
__all__ += _numpy.__all__
__all__ += _reductions.__all__
__all__ += _sorting.__all__
__all__ += _statistics.__all__
__all__ += _type_info.__all__

if _TYPE_CHECKING:
    from ._predictors import SOMClassifier, SOMImputer, SOMRegressor
    from ._som import SOM
else:
    # The estimators import scikit-learn, which takes a second that users of arrays should not pay.
    def __getattr__(name: str) -> object:
        if name not in ("SOM", "SOMClassifier", "SOMImputer", "SOMRegressor"):
            raise AttributeError(f"module 'texelate' has no attribute {name!r}")
        from . import _predictors, _som

        return getattr(_som if name == "SOM" else _predictors, name)

    def __dir__() -> list[str]:
        return [*__all__, "compile", "fft", "image", "ndimage", "signal", "__version__"]
