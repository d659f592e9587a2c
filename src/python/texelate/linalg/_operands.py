"""How operands come to have a floating type."""

import numpy as np

from .._array import Array, Operand, asarray, device_of
from .._context import Context
from .._dtypes import WIDE, NumpyType, complex64, complex128, float32, float64


def floating(x: Operand, device: Context, doubles: bool) -> Array:
    """An array keeps its type, unless `@` would take it as float32. Host data gets the precision that is named."""
    if isinstance(x, Array):
        return x.astype(float32) if x._is_basic() else x
    return asarray(x, host_type(np.iscomplexobj(x), doubles), device=device)


def host_type(is_complex: bool, doubles: bool) -> NumpyType:
    return ((float32, complex64), (float64, complex128))[doubles][is_complex]


def has_doubles(x: object) -> bool:
    """Whether it is an array that the methods take in double precision."""
    return isinstance(x, Array) and x.dtype in WIDE and not x._is_basic()


def matrices(*operands: Operand) -> list[Array]:
    """The operands of one method. Host data is rounded to single precision, unless an array among them has more."""
    return [floating(x, device_of(*operands), any(map(has_doubles, operands))) for x in operands]
