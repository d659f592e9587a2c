"""Convolution, correlation and recursive filters, with scipy.signal's names, arguments, defaults and results."""

import operator
from typing import Literal, overload

import numpy as np

from . import _core
from ._arguments import axes_of, choice, precise
from ._array import Array, Axes, Operand, asarray, together
from ._errors import DTypeError, ShapeError
from ._variant import variant

__all__ = ["convolve", "convolve2d", "correlate", "fftconvolve", "lfilter"]

Mode = Literal["full", "same", "valid"]
_MODES = ("full", "same", "valid")
_OTHER_NAMES = {"pad": "fill", "circular": "wrap", "symmetric": "symm"}


def _convolve(
    name: str, /, in1: Operand, in2: Operand, mode: Mode = "full", method: Literal["auto", "direct", "fft"] = "auto"
) -> Array:
    a, b = together(in1, in2)
    way = choice(name, "method", method, ("auto", "direct", "fft"))
    return Array(
        _core.convolve(a._handle, b._handle, name == "correlate", choice(name, "mode", mode, _MODES), way), a.device
    )


convolve = variant(_convolve, "convolve", "The convolution of two arrays of one number of axes. Integers are exact.")
correlate = variant(_convolve, "correlate", "The convolution with the second array reversed and conjugated.")


def convolve2d(
    in1: Operand,
    in2: Operand,
    mode: Mode = "full",
    boundary: Literal["fill", "wrap", "symm"] = "fill",
    fillvalue: float = 0,
) -> Array:
    """The direct convolution of two matrices. Beyond the first lies `fillvalue`, its repetition or its reflection."""
    a, b = together(in1, in2)
    beyond = choice("convolve2d", "boundary", _OTHER_NAMES.get(boundary, boundary), ("fill", "wrap", "symm"))
    if np.iscomplexobj(fillvalue):
        raise DTypeError("convolve2d: a complex fillvalue is not supported")
    return Array(
        _core.convolve2d(a._handle, b._handle, choice("convolve2d", "mode", mode, _MODES), beyond, float(fillvalue)),
        a.device,
    )


def fftconvolve(in1: Operand, in2: Operand, mode: Mode = "full", axes: Axes = None) -> Array:
    """The convolution by Fourier transforms, along some axes or by default all. The others broadcast."""
    a, b = together(in1, in2)
    return Array(
        _core.fftconvolve(a._handle, b._handle, choice("fftconvolve", "mode", mode, _MODES), axes_of(a, axes)), a.device
    )


def _coefficients(name: str, given: Operand) -> list[float]:
    values = np.atleast_1d(np.asarray(given))
    if values.ndim != 1:
        raise ShapeError(f"lfilter: {name} is a vector, not of shape {values.shape}")
    if values.dtype.kind not in "biuf":
        raise DTypeError(f"lfilter: {name} holds real numbers; {values.dtype} is not supported")
    return [float(value) for value in values]


@overload
def lfilter(b: Operand, a: Operand, x: Operand, axis: int = -1, zi: None = None) -> Array: ...
@overload
def lfilter(b: Operand, a: Operand, x: Operand, axis: int = -1, *, zi: Operand) -> tuple[Array, Array]: ...
def lfilter(
    b: Operand, a: Operand, x: Operand, axis: int = -1, zi: "Operand | None" = None
) -> Array | tuple[Array, Array]:
    """Solves a[0] y[n] + a[1] y[n-1] + ... = b[0] x[n] + b[1] x[n-1] + ... along an axis, in x's floating type.

    With a state `zi` to start from, it also returns the state after the last sample.
    """
    x = asarray(x)
    start = None if zi is None else precise(zi, x.device)._handle
    y, state = _core.lfilter(_coefficients("b", b), _coefficients("a", a), x._handle, operator.index(axis), start)
    return Array(y, x.device) if zi is None else (Array(y, x.device), Array(state, x.device))
