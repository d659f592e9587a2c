"""Kernels, maps and reducers of your own, written in GLSL, and compiled functions."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from . import _core
from ._array import NUMBERS, Array, Axes, Operand, Result, device_of, integers, placed, together, uniform_or_array
from ._context import Context, resolve
from ._dtypes import FROM_CORE
from ._errors import ArgumentError, DTypeError


class Kernel:
    """GLSL with a function `kernel` that takes one int for each axis of its result.

    It returns a float, int, uint or bool; or a vector of them, which adds a last axis; or is void with `out`
    parameters, which gives a tuple. The source declares none of its inputs. A number is a variable, and an array x
    gives `x(i, j)`, `x_shape`, `x_vec2(i)` to `x_vec4(i)` for a whole last axis, and `x_at(0.5, 2.25)`, which
    interpolates.

    `edge` says what an index outside an input reads, and `name` stands for the source in errors. `work` is roughly the
    multiply-adds of one call of the function, by which a long pass is cut into draws.
    """

    def __init__(
        self,
        source: str,
        *,
        edge: Literal["clamp", "wrap", "zero", "mirror", "reflect"] = "clamp",
        name: str = "kernel",
        work: int = 1000,
    ) -> None:
        self._kernel = _core.Kernel(source, edge, name, work)

    def __call__(self, shape: int | Sequence[int], device: Context | None = None, /, **inputs: Operand) -> Any:
        """The lazy result for each place in `shape`. A kernel that reads no array runs on `device`, or the default."""
        device = device_of(*inputs.values()) if device is None else resolve(device)
        named = [(name, uniform_or_array(x, device)) for name, x in inputs.items()]
        results = [Array(handle, device) for handle in self._kernel.call(device._handle, integers(shape), named)]
        return tuple(results) if self._kernel.gives_tuple() else results[0]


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
            else placed(x, device, FROM_CORE[dtype])._handle
            for x, dtype in zip(operands, types, strict=True)
        ]
        return Array(self._function.call(handles), device)


class GlslReducer:
    """GLSL that defines an associative and commutative reduction.

    It is either one function, like `float combine(float a, float b)`, or a `struct State` of at most 8 scalars with
    `State lift(float x)`, `State combine(State a, State b)` and `float finish(State s)`.

    `lift` may take an element of each of several arrays, and then `int index`, their position along the reduced axes.
    `finish` may return a vector, which adds a last axis, or be void with `out` parameters, which gives a tuple.
    """

    def __init__(self, source: str, name: str = "reducer") -> None:
        self._reducer = _core.GlslReducer(source, name)

    def __call__(self, x: Operand, /, *others: Operand, axis: Axes = None, keepdims: bool = False) -> Any:
        arrays = together(x, *others)
        handles = self._reducer.call([a._handle for a in arrays], None if axis is None else integers(axis), keepdims)
        return tuple(map(arrays[0]._new, handles)) if self._reducer.gives_tuple() else arrays[0]._new(handles[0])


def _rebuilder(result: object, handles: list[_core.Handle]) -> Callable[[Iterator[Array]], Any]:
    """Adds a result's handles to the list, and returns what makes such a result from arrays in their place."""
    if isinstance(result, Array):
        handles += result._stored()
        return result._rebuilder()
    if not isinstance(result, tuple | list):
        raise DTypeError(f"a compiled function returns an array or a tuple of them, not {type(result).__name__}")
    parts = [_rebuilder(part, handles) for part in result]
    kind = getattr(type(result), "_make", type(result))
    return lambda arrays: kind(part(arrays) for part in parts)


def compile(function: Callable[..., Result]) -> Callable[..., Result]:
    """A function of arrays and numbers that returns an array or a tuple of them, made quick to call again.

    The first call with each set of shapes and types traces it, and later ones replay its passes and return evaluated
    arrays. It gets numbers as arrays with no axes, and cannot read on the host what depends on its arguments. Whatever
    else it uses is fixed when it is traced, and what it assigns into an argument does not reach the caller's array.
    """
    by_keywords: dict[tuple[str, ...], _core.Compiled] = {}
    rebuilders: dict[int, Callable[[Iterator[Array]], Any]] = {}
    forms = itertools.count()

    @functools.wraps(function)
    def replay(*arguments: Any, **keywords: Any) -> Result:
        given = (*arguments, *keywords.values())
        device = device_of(*given)

        def trace(stand_ins: Sequence[_core.Handle]) -> tuple[list[_core.Handle], int]:
            arrays = [Array(handle, device) for handle in stand_ins]
            result = function(*arrays[: len(arguments)], **dict(zip(keywords, arrays[len(arguments) :], strict=True)))
            handles: list[_core.Handle] = []
            rebuilders[form := next(forms)] = _rebuilder(result, handles)
            return handles, form

        compiled = by_keywords.get(tuple(keywords)) or by_keywords.setdefault(tuple(keywords), _core.Compiled())
        results, form = compiled.call(device._handle, [uniform_or_array(x, device) for x in given], trace)
        return rebuilders[form](Array(handle, device) for handle in results)  # type: ignore[no-any-return]

    return replay
