"""The Python array API standard's namespace, over the same arrays as `texelate`.

Most names are those of `texelate` itself. The modules beside this one hold the functions for which the standard asks
for something else: 64-bit types by default, and tuples or arrays as results.
"""

from math import e, inf, nan, pi

from .. import _dtypes, _elementwise, _type_info
from .._array import API_VERSIONS
from .._counting import isin
from .._dtypes import complex64, complex128, float32, float64, int8, int16, int32, int64, uint8, uint16, uint32, uint64
from .._elementwise import *  # noqa: F403
from .._manipulation import (
    broadcast_shapes,
    broadcast_to,
    concat,
    diff,
    flip,
    matrix_transpose,
    moveaxis,
    permute_dims,
    repeat,
    roll,
    squeeze,
    stack,
    take,
    take_along_axis,
    tile,
    tril,
    triu,
    unstack,
)  # fmt: skip
from .._reductions import all, any, max, mean, min, std, tensordot, var
from .._sorting import sort
from .._type_info import *  # noqa: F403
from . import _creation, _functions, fft, linalg
from ._creation import *  # noqa: F403
from ._functions import *  # type: ignore[assignment]  # noqa: F403
from ._info import __array_namespace_info__

__array_api_version__ = API_VERSIONS[-1]
bool = _dtypes.bool_
newaxis = None

__all__ = [
    "__array_api_version__", "__array_namespace_info__", "all", "any", "bool", "broadcast_shapes", "broadcast_to",
    "complex64", "complex128", "concat", "diff", "e", "fft", "flip", "float32", "float64", "inf", "int8", "int16",
    "int32", "int64", "isin", "linalg", "matrix_transpose", "max", "mean", "min", "moveaxis", "nan", "newaxis",
    "permute_dims", "pi", "repeat", "roll", "sort", "squeeze", "stack", "std", "take", "take_along_axis", "tensordot",
    "tile", "tril", "triu", "uint8", "uint16", "uint32", "uint64", "unstack", "var",
]  # fmt: skip
__all__ += _creation.__all__
__all__ += _elementwise.__all__
__all__ += _functions.__all__
__all__ += _type_info.__all__
