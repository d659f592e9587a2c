"""What the libraries that follow numpy and scipy do with their arguments."""

from collections.abc import Sequence

import numpy as np

from ._array import Array, Axes, Operand, asarray, integers
from ._context import Context
from ._dtypes import kept
from ._errors import ArgumentError


def choice(name: str, argument: str, given: object, choices: Sequence[str]) -> int:
    """The number of a named choice."""
    if not isinstance(given, str) or given not in choices:
        raise ArgumentError(f"{name}: {argument} is one of {', '.join(map(repr, choices))}, not {given!r}")
    return choices.index(given)


def refuse(name: str, **arguments: object) -> None:
    """Raises for any of these arguments that was given, as none is supported."""
    for argument, given in arguments.items():
        if given is not None:
            raise ArgumentError(f"{name}: {argument} is not supported")


def axes_of(x: Array, axes: Axes) -> list[int]:
    return list(range(x.ndim)) if axes is None else integers(axes)


def picture(x: Operand) -> Array:
    """`asarray`, but host data of 8 or 16 bits keeps its type, as the results depend on that."""
    if isinstance(x, Array):
        return x
    values = np.asanyarray(x)
    return asarray(values, kept(values) if values.itemsize <= 2 else None)


def precise(x: Operand, device: Context, doubles: bool = True) -> Array:
    """An operand that only steers a result. Host data keeps its digits, if the driver has doubles."""
    if isinstance(x, Array):
        return x
    values = np.asanyarray(x)
    wide = doubles and device.has_float64 and values.dtype.kind in "iufc"
    return asarray(values, np.result_type(values, np.float64) if wide else None, device=device)
