"""Maps and reducers of your own, written in GLSL."""

from . import _core
from ._array import NUMBERS, Array, Axes, Operand, asarray, device_of, integers
from ._dtypes import FROM_CORE
from ._errors import ArgumentError


class GlslFunction:
    """GLSL whose last function maps float, int, uint or bool values to one such value. Earlier functions are helpers.

    A call applies it elementwise and lazily, and the operands broadcast. `name` stands for the source in errors.
    """

    def __init__(self, source: str, name: str = "kernel") -> None:
        self._function = _core.GlslFunction(source, name)
        self._name = name

    def __call__(self, *operands: Operand) -> Array:
        types = self._function.parameter_types()
        if len(operands) != len(types):
            raise ArgumentError(f"{self._name}: takes {len(types)} arguments, not {len(operands)}")
        device = device_of(*operands)
        # Numbers stay uniforms, unless there is no array to carry the context.
        uniforms = not all(isinstance(x, NUMBERS) for x in operands)
        handles = [
            _core.scalar(float(x), dtype)
            if uniforms and isinstance(x, NUMBERS)
            else asarray(x, dtype=FROM_CORE[dtype], device=None if isinstance(x, Array) else device)._handle
            for x, dtype in zip(operands, types, strict=True)
        ]
        return Array(self._function.call(handles), device)


class GlslReducer:
    """GLSL that defines an associative and commutative reduction.

    It is either one function, like `float combine(float a, float b)`, or a `struct State` of at most 8 scalars with
    `State lift(float x)`, `State combine(State a, State b)` and `float finish(State s)`.
    """

    def __init__(self, source: str, name: str = "reducer") -> None:
        self._reducer = _core.GlslReducer(source, name)

    def __call__(self, x: Operand, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
        x = asarray(x)
        return x._new(self._reducer.call(x._handle, None if axis is None else integers(axis), keepdims))
