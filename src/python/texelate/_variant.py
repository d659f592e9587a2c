"""Families of public functions that share one body."""

import functools
import types
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def variant(general: Callable[Concatenate[str, Arguments], Result], name: str, doc: str) -> Callable[Arguments, Result]:
    """A public function, made from one that takes that function's name before its arguments."""
    # Python's messages about wrong arguments name the function that they reach, so that is a renamed copy.
    renamed = types.FunctionType(general.__code__, general.__globals__, argdefs=general.__defaults__)
    renamed.__kwdefaults__, renamed.__qualname__ = general.__kwdefaults__, name

    @functools.wraps(functools.partial(general, name))  # This gives it a signature without the name.
    def function(*arguments: Any, **keywords: Any) -> Any:
        return renamed(name, *arguments, **keywords)

    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = general.__module__, doc
    return function
