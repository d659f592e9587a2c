"""Pictures as arrays of shape (height, width) or (height, width, channels), with scikit-image's names and results."""

import operator
import os

from . import _core
from ._arguments import picture
from ._array import Array, Operand, placed
from ._context import resolve
from ._creation import Device
from ._manipulation import moveaxis

__all__ = ["equalize_hist", "imread", "imsave", "rgb2gray"]


def imread(path: str | os.PathLike[str], /, as_gray: bool = False, *, device: Device = None) -> Array:
    """A PNG or JPEG file as uint8, or as uint16 if it has 16 bits. With `as_gray`, colours go through `rgb2gray`."""
    gpu = resolve(device)
    pixels = Array(_core.imread(gpu._handle, os.fspath(path)), gpu)
    if not as_gray or pixels.ndim == 2:
        return pixels
    return pixels[..., 0] if pixels.shape[2] == 2 else rgb2gray(pixels)


def imsave(path: str | os.PathLike[str], image: Operand, /) -> None:
    """Writes a PNG file of 8 bits. Floats go from 0 to 1, uint16 to 65,535 and other integers to 255."""
    _core.imsave(os.fspath(path), picture(image)._handle)


def rgb2gray(rgb: Operand, *, channel_axis: int = -1) -> Array:
    """The luminance of 3 channels, or of 4 without the alpha. Integers are divided by their type's greatest value."""
    x = moveaxis(picture(rgb), channel_axis, -1)
    return Array(_core.rgb2gray(x._handle), x.device)


def equalize_hist(image: Operand, nbins: int = 256, mask: "Operand | None" = None) -> Array:
    """Each element's share of the elements up to it: for floats in `nbins` bins, and for integers exactly."""
    x = picture(image)
    counted = None if mask is None else placed(mask, x.device)._handle
    return Array(_core.equalize_hist(x._handle, operator.index(nbins), counted), x.device)
