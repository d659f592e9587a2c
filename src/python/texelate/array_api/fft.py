"""The standard's Fourier transforms. Only the frequencies differ from `texelate.fft`: by default they are float64."""

from .. import fft as _fft
from .._array import Array
from .._creation import Device, Type
from ..fft import fft, fftn, fftshift, hfft, ifft, ifftn, ifftshift, ihfft, irfft, irfftn, rfft, rfftn
from ._creation import chosen

__all__ = [
    "fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft", "irfftn", "rfft",
    "rfftfreq", "rfftn",
]  # fmt: skip


def fftfreq(n: int, /, *, d: float = 1.0, dtype: Type = None, device: Device = None) -> Array:
    """The frequencies of the results of `fft`, for n samples that are d apart."""
    return _fft.fftfreq(n, d, device, dtype=chosen(dtype, 0.0))


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: Type = None, device: Device = None) -> Array:
    """The frequencies of the results of `rfft`."""
    return _fft.rfftfreq(n, d, device, dtype=chosen(dtype, 0.0))
