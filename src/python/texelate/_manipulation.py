"""Rearranging arrays. These only change which element is read, so they fuse into the pass that uses them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._array import Array, Axes, Operand, asarray, converted, device_of, integers, leader, placed, promoted, together
from ._core import resolve_axis
from ._creation import arange
from ._dtypes import NUMBERS, bool_, int32, int64, number
from ._elementwise import clip, minimum, where
from ._errors import ArgumentError, DTypeError, ShapeError
from ._indexing import checked
from ._variant import variant

__all__ = [
    "astype", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "diff", "expand_dims", "flip",
    "matrix_transpose", "meshgrid", "moveaxis", "pad", "permute_dims", "repeat", "reshape", "roll", "scatter_add",
    "squeeze", "stack", "take", "take_along_axis", "tile", "tril", "triu", "unstack",
]  # fmt: skip


def astype(x: Operand, dtype: DTypeLike, /, *, copy: bool = True) -> Array:
    """The elements in another type. With `copy=False`, an array of that type is returned itself."""
    return x.astype(dtype, copy=copy) if isinstance(x, Array) else converted(x, dtype)


def reshape(x: Operand, /, shape: int | Sequence[int]) -> Array:
    """The same elements in another shape; one length may be -1."""
    return asarray(x).reshape(shape)


def permute_dims(x: Operand, /, axes: Sequence[int]) -> Array:
    """The axes in the given order."""
    x = asarray(x)
    return x._new(_core.transpose(x._handle, integers(axes)))


def matrix_transpose(x: Operand, /) -> Array:
    """The array with its last two axes swapped."""
    return asarray(x).mT


def moveaxis(x: Operand, source: int | Sequence[int], destination: int | Sequence[int], /) -> Array:
    """Some axes moved to new places, and the others in their order."""
    x = asarray(x)
    moved, places = ([resolve_axis("moveaxis", i, x.ndim) for i in integers(axes)] for axes in (source, destination))
    if not len(moved) == len(set(places)) == len(places):
        raise ShapeError(f"moveaxis: cannot move axes {source} to {destination}")
    order = [axis for axis in range(x.ndim) if axis not in moved]
    for place, axis in sorted(zip(places, moved, strict=True)):
        order.insert(place, axis)
    return permute_dims(x, order)


def expand_dims(x: Operand, /, axis: int | Sequence[int] = 0) -> Array:
    """The array with a new axis of length 1, or several."""
    x, axes = asarray(x), integers(axis)
    places = {resolve_axis("expand_dims", i, x.ndim + len(axes)) for i in axes}
    if len(places) < len(axes):
        raise ShapeError(f"expand_dims: an axis repeats in {axis}")
    lengths = iter(x.shape)
    return x.reshape([1 if i in places else next(lengths) for i in range(x.ndim + len(axes))])


def squeeze(x: Operand, /, axis: Axes = None) -> Array:
    """The array without the given axes of length 1, or without all of them."""
    x = asarray(x)
    units = {i for i, length in enumerate(x.shape) if length == 1}
    dropped = units if axis is None else {resolve_axis("squeeze", i, x.ndim) for i in integers(axis)}
    if not dropped <= units:
        raise ShapeError(f"squeeze: axis {axis} of shape {x.shape} does not have length 1")
    return x.reshape([length for i, length in enumerate(x.shape) if i not in dropped])


def flip(x: Operand, /, axis: Axes = None) -> Array:
    """The elements reversed along axes, by default all."""
    x = asarray(x)
    flipped = range(x.ndim) if axis is None else [resolve_axis("flip", i, x.ndim) for i in integers(axis)]
    return x[tuple(slice(None, None, -1 if i in flipped else 1) for i in range(x.ndim))]


def roll(x: Operand, /, shift: int | Sequence[int], axis: Axes = None) -> Array:
    """The elements moved along axes, coming round at the end. Without an axis, the array is taken as flat."""
    x = asarray(x)
    if axis is None:
        return roll(x.reshape(-1), shift, axis=0).reshape(x.shape)
    for places, along in np.broadcast(integers(shift), integers(axis)):
        x = x._new(_core.roll(x._handle, int(places), int(along)))
    return x


def broadcast_to(x: Operand, /, shape: int | Sequence[int]) -> Array:
    """The array repeated along new axes and axes of length 1."""
    x = asarray(x)
    return x._new(_core.broadcast_to(x._handle, integers(shape)))


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    """The shape that the shapes all broadcast to."""
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise ShapeError(f"shapes {', '.join(map(str, shapes))} do not broadcast") from None


def broadcast_arrays(*arrays: Operand) -> list[Array]:
    """The arrays in the shape that they all broadcast to."""
    given = together(*arrays)
    shape = broadcast_shapes(*(x.shape for x in given))
    return [broadcast_to(x, shape) for x in given]


def tile(x: Operand, repetitions: int | Sequence[int], /) -> Array:
    """The whole array repeated along each axis."""
    x, counts = asarray(x), integers(repetitions)
    if any(count < 0 for count in counts):
        raise ArgumentError(f"tile: repetitions cannot be negative, as in {repetitions}")
    pairs = list(zip([1] * (x.ndim - len(counts)) + counts, (1,) * (len(counts) - x.ndim) + x.shape, strict=True))
    spaced = x.reshape([n for _, length in pairs for n in (1, length)])
    return broadcast_to(spaced, [n for pair in pairs for n in pair]).reshape([count * n for count, n in pairs])


def repeat(x: Operand, repeats: Operand, /, axis: int | None = None) -> Array:
    """Each slice along an axis repeated, or each element of the flat array. An array of counts waits for the GPU."""
    x = placed(x, device_of(x, repeats))
    x = x.reshape(-1) if axis is None else x
    along = resolve_axis("repeat", axis or 0, x.ndim)
    before, length, after = x.shape[:along], x.shape[along], x.shape[along + 1 :]
    if isinstance(repeats, int | np.integer) and repeats >= 0:
        copies = broadcast_to(expand_dims(x, along + 1), (*before, length, int(repeats), *after))
        return copies.reshape(*before, length * int(repeats), *after)
    counts = broadcast_to(placed(repeats, x.device), length)
    if counts.dtype.kind not in "iu" and length:
        raise DTypeError(f"repeat: counts are integers, not {counts.dtype}")
    if True in (counts < 0):
        raise ArgumentError("repeat: a count is negative")
    ends = counts.astype(int64)
    ends = ends._new(_core.scan("add", ends._handle, 0))._fitted(int32)
    places = arange(int(ends[-1]) if length else 0, device=x.device)
    return x._new(_core.take(x._handle, _core.searchsorted(ends._handle, places._handle, True), along))


def meshgrid(*arrays: Operand, indexing: Literal["xy", "ij"] = "xy") -> list[Array]:
    """Coordinate arrays from coordinate vectors."""
    if indexing not in ("xy", "ij"):
        raise ArgumentError(f"meshgrid: indexing is 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    shapes = [[-1 if i == axis else 1 for i in range(len(axes))] for axis in axes]
    return broadcast_arrays(*map(Array.reshape, together(*arrays), shapes))


def concat(arrays: Sequence[Operand], /, axis: int | None = 0) -> Array:
    """The arrays joined along an existing axis, or with None, flattened and joined."""
    parts = [x.reshape(-1) if axis is None else x for x in together(*arrays)]
    if not parts:
        raise ArgumentError("concat: needs at least one array")
    lead = leader(*parts)
    return lead._new(_core.concatenate(promoted(lead, parts), axis or 0))


def stack(arrays: Sequence[Operand], /, axis: int = 0) -> Array:
    """The arrays joined along a new axis."""
    return concat([expand_dims(x, axis) for x in together(*arrays)], axis=axis)


def unstack(x: Operand, /, axis: int = 0) -> tuple[Array, ...]:
    """The slices along an axis."""
    return tuple(moveaxis(x, axis, 0))


def diff(
    x: Operand, /, n: int = 1, axis: int = -1, *, prepend: "Operand | None" = None, append: "Operand | None" = None
) -> Array:
    """Each element less the one before it along an axis, n times over. Bools say whether the two differ."""
    x = asarray(x)
    if n < 0:
        raise ArgumentError(f"diff: n is {n}, and cannot be negative")
    along = resolve_axis("diff", axis, x.ndim)
    if n > 0 and not (prepend is None and append is None):
        end = (*x.shape[:along], 1, *x.shape[along + 1 :])
        given = [part for part in (prepend, x, append) if part is not None]
        dtype = x._common([x, *(number(part) for part in given if isinstance(part, NUMBERS))])
        parts = together(
            *(x._new(asarray(p, dtype, device=x.device)._handle) if isinstance(p, NUMBERS) else p for p in given)
        )
        x = concat([broadcast_to(part, end) if part.ndim == 0 else part for part in parts], along)
    before = (slice(None),) * along
    for step in range(n):
        x = x.evaluate() if step else x  # Or the work would double with each step.
        later, earlier = x[(*before, slice(1, None))], x[(*before, slice(-1))]
        x = later != earlier if x.dtype == bool_ else later - earlier
    return +x


def pad(
    x: Operand,
    /,
    pad_width: ArrayLike,
    mode: Literal["constant", "edge", "wrap", "reflect", "symmetric"] = "constant",
    *,
    constant_values: ArrayLike = 0,
) -> Array:
    """The array with more elements at both ends of each axis. Widths and values broadcast to (axes, 2), as in numpy."""
    x = asarray(x)
    if mode not in ("constant", "edge", "wrap", "reflect", "symmetric"):
        raise ArgumentError(f"pad: mode is 'constant', 'edge', 'wrap', 'reflect' or 'symmetric', not {mode!r}")
    try:
        widths, values = (np.broadcast_to(given, (x.ndim, 2)) for given in (pad_width, constant_values))
    except ValueError:
        raise ShapeError(f"pad: the widths and values must be pairs for the axes of shape {x.shape}") from None
    if widths.dtype.kind not in "iu" or (widths < 0).any():
        raise ArgumentError(f"pad: widths are integers that are not negative, not {pad_width!r}")
    for axis, ends in enumerate(widths.tolist()):
        length = x.shape[axis]
        if ends == [0, 0]:
            continue
        if mode == "constant":
            fillers = x._new(asarray(values[axis], x.dtype, device=x.device)._handle)
            low, high = (broadcast_to(fillers[i], (*x.shape[:axis], ends[i], *x.shape[axis + 1 :])) for i in (0, 1))
            x = concat([low, x, high], axis)
            continue
        if length == 0:
            raise ShapeError(f"pad: axis {axis} of shape {x.shape} is empty, so only a constant can pad it")
        places = arange(-ends[0], length + ends[1], device=x.device)
        if mode == "edge" or length == 1:
            places = clip(places, 0, length - 1)
        elif mode == "wrap":
            places = places % length
        else:
            period = 2 * length - 2 if mode == "reflect" else 2 * length
            places = minimum(places % period, (period if mode == "reflect" else period - 1) - places % period)
        x = x._new(_core.take(x._handle, places._handle, axis))
    return +x


def _triangle(name: str, x: Operand, /, k: int = 0) -> Array:
    x = asarray(x)
    columns, rows = x.mT.shape[-2:]
    diagonals = arange(columns, device=x.device) - arange(rows, device=x.device).reshape(rows, 1)
    return where(diagonals <= k if name == "tril" else diagonals >= k, x, False)


tril = variant(_triangle, "tril", "The array with zeros above diagonal k of its last two axes.")
triu = variant(_triangle, "triu", "The array with zeros below diagonal k of its last two axes.")


def take(x: Operand, indices: Operand, /, axis: int | None = None) -> Array:
    """The slices at the given positions along an axis. Without an axis, the array is taken as flat."""
    x, indices = (placed(each, device_of(x, indices)) for each in (x, indices))
    x = x.reshape(-1) if axis is None else x
    along = resolve_axis("take", axis or 0, x.ndim)
    return x._new(_core.take(x._handle, checked(indices, x.shape[along])._handle, along))


def take_along_axis(x: Operand, indices: Operand, /, axis: int = -1) -> Array:
    """For each position of `indices`, the element at that index along the axis."""
    x, indices = (placed(each, device_of(x, indices)) for each in (x, indices))
    along = resolve_axis("take_along_axis", axis, x.ndim)
    return x._new(_core.take_along_axis(x._handle, checked(indices, x.shape[along])._handle, along))


def scatter_add(x: Operand, indices: Operand, values: Operand, /) -> Array:
    """x with each of the values added to the row that its index names, as by numpy's `add.at`: an index may repeat.

    The values broadcast to the indices' shape followed by that of a row. The result repeats bit for bit.
    """
    x, indices = (placed(each, device_of(x, indices)) for each in (x, indices))
    rows = checked(indices, x.shape[resolve_axis("scatter_add", 0, x.ndim)])
    return x._new(_core.scatter_add(x._handle, rows._handle, promoted(leader(x, values), (x, values))[1]))
