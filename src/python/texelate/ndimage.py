"""Filters, morphology, resampling and labelling, with scipy.ndimage's names, arguments, defaults and results.

A result has the input's type, or the one that `output` names. Arrays are values, so `output` cannot be an array.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import axes_of, picture, precise
from ._array import Array, Axes, Operand, integers, placed
from ._creation import Type
from ._dtypes import TO_CORE, complex64, float32, requested
from ._errors import ArgumentError, DTypeError, ShapeError
from ._variant import variant

__all__ = [
    "affine_transform", "convolve", "correlate", "gaussian_filter", "grey_dilation", "grey_erosion", "label",
    "map_coordinates", "median_filter", "rotate", "sobel", "uniform_filter", "zoom",
]  # fmt: skip

T = TypeVar("T")
Modes = str | Sequence[str]
Integers = int | Sequence[int]
Reals = float | Sequence[float]


def _each(given: Any, count: int, convert: Callable[[Any], T]) -> list[T]:
    """One value for all axes, or one for each."""
    if isinstance(given, list | tuple) or getattr(given, "ndim", 0) > 0:
        return [convert(value) for value in given]
    return [convert(given)] * count


def _output(name: str, output: Type, cval: float = 0) -> _core.DType | None:
    if isinstance(output, Array | np.ndarray):
        raise ArgumentError(f"{name}: output names a type; writing into an array is not supported")
    if isinstance(cval, complex | np.complexfloating):
        raise DTypeError(f"{name}: a complex cval is not supported")
    return None if output is None else TO_CORE[requested(output)]


def _filtering(
    name: str, x: Array, output: Type, mode: Modes, cval: float, origin: Integers, axes: Axes
) -> _core.FilterOptions:
    along, dtype = axes_of(x, axes), _output(name, output, cval)
    return _core.FilterOptions(
        _each(mode, len(along), str), float(cval), _each(origin, len(along), operator.index), along, dtype
    )


def _weights(x: Array, given: Operand, output: Type) -> Array:
    return precise(given, x.device, not {x.dtype, requested(output)} <= {float32, complex64})


def _weighted(
    name: str,
    /,
    input: Operand,
    weights: Operand,
    output: Type = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    x = picture(input)
    options = _filtering(name, x, output, mode, cval, origin, axes)
    return Array(
        _core.filter_weighted(x._handle, _weights(x, weights, output)._handle, name == "convolve", options), x.device
    )


correlate = variant(_weighted, "correlate", "The sums of the weights times the elements under them.")
convolve = variant(_weighted, "convolve", "`correlate` with the weights reversed.")


def gaussian_filter(
    input: Operand,
    sigma: Reals,
    order: Integers = 0,
    output: Type = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Sequence[int | None] | None = None,
    axes: Axes = None,
) -> Array:
    """Blurs with a Gaussian, or with its derivative of some order along each axis."""
    x = picture(input)
    count = len(axes_of(x, axes))
    radii = _each(radius, count, lambda each: None if each is None else operator.index(each))
    if any(each is not None and each < 0 for each in radii):
        raise ArgumentError(f"gaussian_filter: the radius cannot be negative, as {radius} is")
    sigmas, orders = _each(sigma, count, float), _each(order, count, operator.index)
    options = _filtering("gaussian_filter", x, output, mode, cval, 0, axes)
    reaches = [-1 if each is None else each for each in radii]
    return Array(_core.gaussian_filter(x._handle, sigmas, orders, float(truncate), reaches, options), x.device)


def uniform_filter(
    input: Operand,
    size: Integers = 3,
    output: Type = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The mean of a box."""
    x = picture(input)
    options = _filtering("uniform_filter", x, output, mode, cval, origin, axes)
    return Array(_core.uniform_filter(x._handle, _each(size, len(axes_of(x, axes)), operator.index), options), x.device)


def sobel(input: Operand, axis: int = -1, output: Type = None, mode: Modes = "reflect", cval: float = 0.0) -> Array:
    """The difference along one axis, smoothed along the others."""
    x = picture(input)
    return Array(
        _core.sobel(x._handle, operator.index(axis), _filtering("sobel", x, output, mode, cval, 0, None)), x.device
    )


def _ranked(
    name: str,
    /,
    input: Operand,
    size: Integers | None = None,
    footprint: "Operand | None" = None,
    structure: "Operand | None" = None,
    output: Type = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    x = picture(input)
    options = _filtering(name, x, output, mode, cval, origin, axes)
    plain = size is None and structure is None and axes is None
    if plain and not isinstance(footprint, Array | None) and np.size(footprint) and np.all(footprint):
        size, footprint = np.shape(footprint), None  # A box is quicker.
    sizes = None if size is None else _each(size, len(axes_of(x, axes)), operator.index)
    mask = None if footprint is None else placed(footprint, x.device)._handle
    heights = None if structure is None else _weights(x, structure, output)._handle
    return Array(_core.filter_ranked(name, x._handle, sizes, mask, heights, options), x.device)


grey_erosion = variant(_ranked, "grey_erosion", "The least element of a window, less the structure's height there.")
grey_dilation = variant(_ranked, "grey_dilation", "The greatest element of the reversed window, plus that height.")


def median_filter(
    input: Operand,
    size: Integers | None = None,
    footprint: "Operand | None" = None,
    output: Type = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The median of a box or a footprint: of an even number the upper of the middle two, and NaN if it has NaN."""
    return _ranked("median_filter", input, size, footprint, None, output, mode, cval, origin, axes=axes)


def _resampling(name: str, output: Type, order: int, mode: str, cval: float, prefilter: bool) -> _core.ResampleOptions:
    dtype = _output(name, output, cval)
    return _core.ResampleOptions(operator.index(order), str(mode), float(cval), bool(prefilter), dtype)


def map_coordinates(
    input: Operand,
    coordinates: Operand,
    output: Type = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Array:
    """The values at points, whose coordinates lie along the first axis, by a spline of order 0, 1 or 3."""
    x = picture(input)
    options = _resampling("map_coordinates", output, order, mode, cval, prefilter)
    single = getattr(coordinates, "dtype", None) == float32
    return Array(
        _core.map_coordinates(x._handle, precise(coordinates, x.device, not single)._handle, options), x.device
    )


def affine_transform(
    input: Operand,
    matrix: "Array | ArrayLike",
    offset: Reals = 0.0,
    output_shape: Sequence[int] | None = None,
    output: Type = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Array:
    """The array whose element at indices o is the input's at matrix @ o + offset. A vector is a diagonal matrix."""
    x, rows = picture(input), np.asarray(matrix, np.float64)
    if rows.ndim not in (1, 2):
        raise ShapeError(f"affine_transform: needs a matrix or its diagonal, not shape {rows.shape}")
    options = _resampling("affine_transform", output, order, mode, cval, prefilter)
    shape = None if output_shape is None else integers(output_shape)
    listed = (np.diag(rows) if rows.ndim == 1 else rows).tolist()
    return Array(_core.affine_transform(x._handle, listed, _each(offset, x.ndim, float), shape, options), x.device)


def rotate(
    input: Operand,
    angle: float,
    axes: Sequence[int] = (1, 0),
    reshape: bool = True,
    output: Type = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Array:
    """The array turned anticlockwise by so many degrees in the plane of two axes. With `reshape` it grows to fit."""
    x = picture(input)
    options = _resampling("rotate", output, order, mode, cval, prefilter)
    return Array(_core.rotate(x._handle, float(angle), integers(axes), bool(reshape), options), x.device)


def zoom(
    input: Operand,
    zoom: Reals,
    output: Type = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> Array:
    """The array scaled. The centres of the end elements stay in place, or with `grid_mode` their outer edges."""
    x = picture(input)
    options = _resampling("zoom", output, order, mode, cval, prefilter)
    return Array(_core.zoom(x._handle, _each(zoom, x.ndim, float), bool(grid_mode), options), x.device)


def label(input: Operand, structure: "Operand | None" = None, output: Type = None) -> tuple[Array, int]:
    """Numbers the connected components of the non-zero elements from 1, and counts them. It waits for the GPU."""
    x = picture(input)
    _output("label", output)
    handle, count = _core.label(x._handle, None if structure is None else placed(structure, x.device)._handle)
    labels = Array(handle, x.device)
    if output is None:
        return labels, count
    if np.array(count).astype(requested(output)) != count:
        raise ArgumentError(f"label: {count} components cannot be numbered in {requested(output)}")
    return labels.astype(output), count
