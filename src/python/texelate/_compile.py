"""Compiled functions: traced once for each set of shapes and types, and from then on replayed with no planning."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from . import _core
from ._array import Array, device_of, uniform_or_array
from ._errors import DTypeError

Result = TypeVar("Result")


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

        def trace(stand_ins: list[_core.Handle]) -> tuple[list[_core.Handle], int]:
            arrays = [Array(handle, device) for handle in stand_ins]
            result = function(*arrays[: len(arguments)], **dict(zip(keywords, arrays[len(arguments) :], strict=True)))
            handles: list[_core.Handle] = []
            rebuilders[form := next(forms)] = _rebuilder(result, handles)
            return handles, form

        compiled = by_keywords.get(tuple(keywords)) or by_keywords.setdefault(tuple(keywords), _core.Compiled())
        results, form = compiled.call(device._handle, [uniform_or_array(x, device) for x in given], trace)
        return rebuilders[form](Array(handle, device) for handle in results)  # type: ignore[no-any-return]

    return replay
