"""The elementwise functions, with the array API standard's names. Operands broadcast."""

from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._array import Array, Operand, apply, asarray, leader, promoted
from ._variant import variant

__all__ = [
    "abs", "acos", "acosh", "add", "asin", "asinh", "atan", "atan2", "atanh", "bitwise_and", "bitwise_invert",
    "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "ceil", "clip", "conj", "copysign", "cos",
    "cosh", "divide", "equal", "exp", "exp2", "expm1", "floor", "floor_divide", "greater", "greater_equal", "hypot",
    "imag", "isfinite", "isinf", "isnan", "less", "less_equal", "log", "log10", "log1p", "log2", "logaddexp",
    "logical_and", "logical_not", "logical_or", "logical_xor", "maximum", "minimum", "multiply", "negative",
    "nextafter", "not_equal", "positive", "pow", "real", "reciprocal", "remainder", "round", "sign", "signbit", "sin",
    "sinh", "sqrt", "square", "subtract", "tan", "tanh", "trunc", "where",
]  # fmt: skip

_ENGINE_NAMES = {"equal": "equal_to", "not_equal": "not_equal_to"}


def _unary(name: str, x: Operand, /) -> Array:
    return apply(name, x)


def _binary(name: str, x1: Operand, x2: Operand, /) -> Array:
    return apply(_ENGINE_NAMES.get(name, name), x1, x2)


if TYPE_CHECKING:  # What the loop at the end of this file makes.
    _of_one = variant(_unary, "", "")
    conj = imag = real = abs = ceil = floor = negative = round = sign = signbit = sqrt = square = trunc = _of_one
    acos = acosh = asin = asinh = atan = atanh = cos = cosh = sin = sinh = tan = tanh = _of_one
    bitwise_invert = exp = exp2 = expm1 = isfinite = isinf = isnan = log = log10 = log1p = log2 = logical_not = _of_one
    _of_two = variant(_binary, "", "")
    add = atan2 = copysign = divide = floor_divide = hypot = multiply = pow = remainder = subtract = _of_two
    bitwise_and = bitwise_left_shift = bitwise_or = bitwise_right_shift = bitwise_xor = _of_two
    equal = greater = greater_equal = less = less_equal = maximum = minimum = not_equal = _of_two
    logaddexp = nextafter = logical_and = logical_or = logical_xor = _of_two


def positive(x: Operand, /) -> Array:
    """The array itself."""
    return +asarray(x)


def reciprocal(x: Operand, /) -> Array:
    """1 / x."""
    return divide(1, x)


def clip(x: Operand, /, min: "Operand | None" = None, max: "Operand | None" = None) -> Array:
    """Each element brought into [min, max]; NaN stays NaN."""
    if isinstance(x, Array) and x.dtype.kind in "iu":  # A bound beyond the type's range holds nothing back.
        min = None if isinstance(min, int) and min < np.iinfo(x.dtype).min else min
        max = None if isinstance(max, int) and max > np.iinfo(x.dtype).max else max
    raised = positive(x) if min is None else maximum(x, min)
    return raised if max is None else minimum(raised, max)


def where(condition: Operand, x1: Operand, x2: Operand, /) -> Array:
    """Elements of x1 where the condition holds, and of x2 elsewhere."""
    test = leader(condition, x1, x2)._operand(condition).astype(bool)
    lead = leader(x1, x2, test)
    return lead._new(_core.where(test._handle, *promoted(lead, (x1, x2))))


# The rest are rows of the engine's table of operations.
for _name in set(__all__) - set(globals()):
    if _core.arity(_ENGINE_NAMES.get(_name, _name)) == 1:
        globals()[_name] = variant(_unary, _name, f"numpy's {_name} of each element, lazily.")
    else:
        globals()[_name] = variant(_binary, _name, f"numpy's {_name} of each pair of elements, lazily.")
