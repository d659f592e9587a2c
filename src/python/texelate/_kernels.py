"""Kernels, maps and reducers of your own, written in GLSL, and compiled functions."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np

from . import _core
from ._array import Array, Axes, Operand, device_of, integers, leader, placed, together
from ._context import Context, resolve
from ._dtypes import FROM_CORE, NUMBERS, TO_CORE, WIDE, bool_, complex128, float64, int32, int64, number, uint32, uint64
from ._errors import ArgumentError, DTypeError
from ._totals import Total
from ._variant import Result

Rebuilder = Callable[[Iterator[_core.Handle], Context], Any]


def _plain(x: Operand) -> Operand:
    """GLSL reads a total as an int, which it must fit."""
    return x._fitted(int32) if isinstance(x, Total) else x


def _uniform(x: object) -> _core.Handle:
    """A number in full. The engine narrows a real or complex one unless an array argument holds doubles."""
    value = number(x)
    if isinstance(value, bool) or isinstance(x, np.uint32):
        dtype = bool_ if isinstance(value, bool) else uint32
    elif isinstance(value, int):
        dtype = int32 if -(2**31) <= value < 2**31 else int64 if value < 2**63 else uint64
    else:
        dtype = float64 if isinstance(value, float) else complex128
    return _core.scalar(value, TO_CORE[dtype])


def _argument(x: Operand, given: Sequence[Operand], device: Context) -> _core.Handle:
    """One of the given arguments. Host data keeps its type beside an array that was asked to be wide."""
    if isinstance(x, (Array, *NUMBERS)):
        return x._handle if isinstance(x, Array) else _uniform(x)
    wide = [each for each in given if type(each) is Array and each.dtype in WIDE]
    return (leader(*wide)._operand(x) if wide else placed(x, device))._handle


class Kernel:
    """GLSL with a function `kernel` that takes one int for each axis of its result.

    It returns one element; or a vector of them, which adds a last axis; or is void with `out`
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
        given = list(inputs.values())
        named = [(name, _argument(_plain(x), given, device)) for name, x in inputs.items()]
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
            _core.scalar(number(x), dtype)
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
        arrays = together(*map(_plain, (x, *others)))
        handles = self._reducer.call([a._handle for a in arrays], None if axis is None else integers(axis), keepdims)
        return tuple(map(arrays[0]._new, handles)) if self._reducer.gives_tuple() else arrays[0]._new(handles[0])


def _rebuilder(result: object, handles: list[_core.Handle]) -> Rebuilder:
    """Adds a result's handles to the list, and returns what makes such a result from handles in their place."""
    if isinstance(result, Array):
        handles.append(result._handle)
        kind, traits = type(result), result._traits()
        return lambda found, device: kind(next(found), device, *traits)
    if not isinstance(result, tuple | list):
        raise DTypeError(f"a compiled function returns an array or a tuple of them, not {type(result).__name__}")
    parts = [_rebuilder(part, handles) for part in result]
    make = getattr(type(result), "_make", type(result))
    return lambda found, device: make(part(found, device) for part in parts)


def compile(function: Callable[..., Result]) -> Callable[..., Result]:
    """A function of arrays and numbers that returns an array or a tuple of them, made quick to call again.

    The first call with each set of shapes and types traces it, and later ones replay its passes and return evaluated
    arrays. It gets numbers as arrays with no axes, and cannot read on the host what depends on its arguments. Whatever
    else it uses is fixed when it is traced, and what it assigns into an argument does not reach the caller's array.
    """
    by_call: dict[tuple[object, ...], _core.Compiled] = {}
    rebuilders: dict[int, Rebuilder] = {}
    forms = itertools.count()

    @functools.wraps(function)
    def replay(*arguments: Any, **keywords: Any) -> Result:
        given = (*arguments, *keywords.values())
        device = device_of(*given)

        def trace(stand_ins: Sequence[_core.Handle]) -> tuple[list[_core.Handle], int]:
            arrays = [
                Total(handle, device, *x._traits()) if isinstance(x, Total) else Array(handle, device)
                for x, handle in zip(given, stand_ins, strict=True)
            ]
            result = function(*arrays[: len(arguments)], **dict(zip(keywords, arrays[len(arguments) :], strict=True)))
            handles: list[_core.Handle] = []
            rebuilders[form := next(forms)] = _rebuilder(result, handles)
            return handles, form

        call = (*keywords, *[x._traits() if type(x) is Total else None for x in given])
        compiled = by_call.get(call) or by_call.setdefault(call, _core.Compiled())
        handles = [x._handle if isinstance(x, Array) else _argument(x, given, device) for x in given]
        results, form = compiled.call(device._handle, handles, trace)
        return rebuilders[form](iter(results), device)  # type: ignore[no-any-return]

    return replay
