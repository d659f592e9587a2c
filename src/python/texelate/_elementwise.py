"""The elementwise functions, with the array API standard's names. Operands broadcast."""

from collections.abc import Callable

from . import _core
from ._array import Array, Operand, apply, asarray, device_of, promoted, widest

__all__ = [
    "abs", "acos", "acosh", "add", "asin", "asinh", "atan", "atan2", "atanh", "bitwise_and", "bitwise_invert",
    "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "ceil", "clip", "copysign", "cos", "cosh",
    "divide", "equal", "exp", "exp2", "expm1", "floor", "floor_divide", "greater", "greater_equal", "hypot", "isfinite",
    "isinf", "isnan", "less", "less_equal", "log", "log10", "log1p", "log2", "logical_and", "logical_not", "logical_or",
    "logical_xor", "maximum", "minimum", "multiply", "negative", "not_equal", "positive", "pow", "reciprocal",
    "remainder", "round", "sign", "signbit", "sin", "sinh", "sqrt", "square", "subtract", "tan", "tanh", "trunc",
    "where",
]  # fmt: skip


def _unary(name: str) -> Callable[[Operand], Array]:
    def function(x: Operand, /) -> Array:
        return apply(name, x)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"numpy's {name} of each element, lazily."
    return function


def _binary(name: str, operation: str = "") -> Callable[[Operand, Operand], Array]:
    def function(x1: Operand, x2: Operand, /) -> Array:
        return apply(operation or name, x1, x2)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"numpy's {name} of each pair of elements, lazily."
    return function


abs = _unary("abs")
acos = _unary("acos")
acosh = _unary("acosh")
asin = _unary("asin")
asinh = _unary("asinh")
atan = _unary("atan")
atanh = _unary("atanh")
bitwise_invert = _unary("bitwise_invert")
ceil = _unary("ceil")
cos = _unary("cos")
cosh = _unary("cosh")
exp = _unary("exp")
exp2 = _unary("exp2")
expm1 = _unary("expm1")
floor = _unary("floor")
isfinite = _unary("isfinite")
isinf = _unary("isinf")
isnan = _unary("isnan")
log = _unary("log")
log10 = _unary("log10")
log1p = _unary("log1p")
log2 = _unary("log2")
logical_not = _unary("logical_not")
negative = _unary("negative")
round = _unary("round")
sign = _unary("sign")
signbit = _unary("signbit")
sin = _unary("sin")
sinh = _unary("sinh")
sqrt = _unary("sqrt")
square = _unary("square")
tan = _unary("tan")
tanh = _unary("tanh")
trunc = _unary("trunc")
add = _binary("add")
atan2 = _binary("atan2")
bitwise_and = _binary("bitwise_and")
bitwise_left_shift = _binary("bitwise_left_shift")
bitwise_or = _binary("bitwise_or")
bitwise_right_shift = _binary("bitwise_right_shift")
bitwise_xor = _binary("bitwise_xor")
copysign = _binary("copysign")
divide = _binary("divide")
equal = _binary("equal", "equal_to")
floor_divide = _binary("floor_divide")
greater = _binary("greater")
greater_equal = _binary("greater_equal")
hypot = _binary("hypot")
less = _binary("less")
less_equal = _binary("less_equal")
logical_and = _binary("logical_and")
logical_or = _binary("logical_or")
logical_xor = _binary("logical_xor")
maximum = _binary("maximum")
minimum = _binary("minimum")
multiply = _binary("multiply")
not_equal = _binary("not_equal", "not_equal_to")
pow = _binary("pow")
remainder = _binary("remainder")
subtract = _binary("subtract")


def positive(x: Operand, /) -> Array:
    """The array itself."""
    return +asarray(x)


def reciprocal(x: Operand, /) -> Array:
    """1 / x."""
    return divide(1, x)


def clip(x: Operand, /, min: "Operand | None" = None, max: "Operand | None" = None) -> Array:
    """Each element brought into [min, max]; NaN stays NaN."""
    raised = positive(x) if min is None else maximum(x, min)
    return raised if max is None else minimum(raised, max)


def where(condition: Operand, x1: Operand, x2: Operand, /) -> Array:
    """Elements of x1 where the condition holds, and of x2 elsewhere."""
    device = device_of(condition, x1, x2)
    test = condition if isinstance(condition, Array) else asarray(condition, device=device)
    test = test.astype(bool)
    return widest(test, x1, x2)._joined(
        lambda *xs: test._new(_core.where(test._handle, *promoted(xs, device))), (x1, x2)
    )
