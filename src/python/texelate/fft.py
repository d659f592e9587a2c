"""Discrete Fourier transforms of any length, with numpy.fft's names, arguments and results.

Arrays of a 64-bit type are transformed in double precision, and all others in single.
"""

import operator
from collections.abc import Sequence
from typing import Literal

from . import _core
from ._arguments import axes_of, choice, refuse
from ._array import Array, Axes, Operand, asarray, integers
from ._context import resolve
from ._creation import Device, Type
from ._dtypes import TO_CORE, requested
from ._variant import variant

__all__ = [
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft", "irfft",
    "irfft2", "irfftn", "next_fast_len", "rfft", "rfft2", "rfftfreq", "rfftn",
]  # fmt: skip

Norm = Literal["backward", "ortho", "forward"] | None
Lengths = Sequence[int] | None

# The numbers of fft::Form.
_FORMS = {"fft": 0, "ifft": 0, "rfft": 1, "ihfft": 1, "irfft": 2, "hfft": 2}


def _transform(name: str, a: Operand, s: list[int] | None, axes: list[int] | None, norm: Norm, out: None) -> Array:
    if out is not None:
        refuse(name, out=out)
    x = a if type(a) is Array else asarray(a)
    scaling = 0 if norm is None else choice(name, "norm", norm, ("backward", "ortho", "forward"))
    return Array(_core.fft(name, _FORMS[name.rstrip("2n")], name[0] == "i", x._handle, s, axes, scaling), x._device)


def _several(
    name: str, /, a: Operand, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: None = None
) -> Array:
    return _transform(name, a, None if s is None else integers(s), None if axes is None else integers(axes), norm, out)


def _two(
    name: str, /, a: Operand, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: None = None
) -> Array:
    return _several(name, a, s, axes, norm, out)


def _one(name: str, /, a: Operand, n: int | None = None, axis: int = -1, norm: Norm = None, out: None = None) -> Array:
    return _transform(name, a, None if n is None else [operator.index(n)], [operator.index(axis)], norm, out)


fft = variant(_one, "fft", "The transform along an axis, which is first cut short or padded with zeros to n.")
ifft = variant(_one, "ifft", "The inverse of `fft`.")
rfft = variant(_one, "rfft", "The frequencies from 0 to n / 2 of a real signal.")
irfft = variant(_one, "irfft", "The inverse of `rfft`. The signal has the length n, by default an even one.")
hfft = variant(_one, "hfft", "The real spectrum of a Hermitian signal, from the signal's first half.")
ihfft = variant(_one, "ihfft", "The inverse of `hfft`.")
fft2 = variant(_two, "fft2", "`fft` along the last two axes.")
ifft2 = variant(_two, "ifft2", "The inverse of `fft2`.")
rfft2 = variant(_two, "rfft2", "`fft2` of a real array, with the last axis halved.")
irfft2 = variant(_two, "irfft2", "The inverse of `rfft2`.")
fftn = variant(_several, "fftn", "`fft` along several axes, by default all.")
ifftn = variant(_several, "ifftn", "The inverse of `fftn`.")
rfftn = variant(_several, "rfftn", "`fftn` of a real array, with the last of the axes halved.")
irfftn = variant(_several, "irfftn", "The inverse of `rfftn`.")


def _frequencies(name: str, /, n: int, d: float = 1.0, device: Device = None, *, dtype: Type = None) -> Array:
    gpu = resolve(device)
    return Array(
        _core.frequencies(gpu._handle, operator.index(n), float(d), name == "rfftfreq", TO_CORE[requested(dtype)]), gpu
    )


def _shift(name: str, /, x: Operand, axes: Axes = None) -> Array:
    x = asarray(x)
    return x._new(_core.shifted(x._handle, axes_of(x, axes), name == "ifftshift"))


fftfreq = variant(_frequencies, "fftfreq", "The frequencies of the results of `fft`, for n samples that are d apart.")
rfftfreq = variant(_frequencies, "rfftfreq", "The frequencies of the results of `rfft`.")
fftshift = variant(_shift, "fftshift", "The spectrum with frequency 0 moved to the middle.")
ifftshift = variant(_shift, "ifftshift", "The inverse of `fftshift`.")


def next_fast_len(target: int) -> int:
    """The least length from `target` on that is among the quickest to transform."""
    return _core.next_fast_len(operator.index(target))
