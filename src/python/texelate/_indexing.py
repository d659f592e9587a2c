"""numpy's indexing, built from slices and gathers."""

import math
import operator
from typing import Any

import numpy as np

from . import _core, _reductions
from ._array import NUMBERS, Array, Operand, asarray, axis_of, together
from ._creation import full
from ._dtypes import bool_, int32
from ._elementwise import where
from ._errors import IndexingError, LimitError
from ._manipulation import broadcast_arrays, broadcast_to, moveaxis
from ._sorting import nonzero

Part = Array | int | slice | None


def _checked(indices: Array, length: int) -> Array:
    """Positions along an axis, with negative ones counted from its end. The check waits for the GPU."""
    if indices.dtype.kind not in "iu" and indices.size:
        raise IndexingError(f"indices are integers, not {indices.dtype}")
    lowest = 0 if indices.dtype.kind == "u" else -length
    outside = (indices.evaluate() < lowest) | (indices >= length)
    if _reductions.any(outside):
        first = indices.reshape(-1)[int(_reductions.argmax(outside))]
        raise IndexingError(f"index {first} is out of range for an axis of length {length}")
    return where(indices < 0, indices + length, indices).astype(int32)


def _part(given: Any, x: Array) -> Part:
    if given is None or isinstance(given, slice):
        return given
    if isinstance(given, Array | list | tuple) or (isinstance(given, np.ndarray) and given.ndim):
        return together(x, given)[1]
    if isinstance(given, bool | np.bool_) or not hasattr(given, "__index__"):
        raise IndexingError(f"an index is an integer, a slice, None, ... or an array, not {given!r}")
    return operator.index(given)


def _width(part: Part) -> int:
    """How many axes a part of a key indexes."""
    return 0 if part is None else part.ndim if isinstance(part, Array) and part.dtype == bool_ else 1


def _parts(x: Array, key: Any) -> list[Part]:
    """A key with `...` spelled out, so that it covers every axis."""
    given = key if isinstance(key, tuple) else (key,)
    gaps = [i for i, part in enumerate(given) if part is Ellipsis]
    parts = [_part(part, x) for part in given if part is not Ellipsis]
    spare = x.ndim - sum(map(_width, parts))
    if spare < 0 or len(gaps) > 1:
        raise IndexingError(f"too many indices for an array of shape {x.shape}")
    gap = gaps[0] if gaps else len(parts)
    return [*parts[:gap], *[slice(None)] * spare, *parts[gap:]]


def _basic(x: Array, parts: list[Part]) -> tuple[list[tuple[int, int | None, int]], list[int]]:
    """A slice for each axis, and the shape that they select. The axes that arrays index stay whole."""
    slices: list[tuple[int, int | None, int]] = []
    shape: list[int] = []
    for part in parts:
        lengths = x.shape[len(slices) :][: _width(part)]
        if part is None:
            shape.append(1)
        elif isinstance(part, Array):
            if part.dtype == bool_ and (part.shape != lengths or not lengths):
                raise IndexingError(f"a mask of shape {part.shape} does not fit an array of shape {x.shape}")
            slices += [(0, None, 1)] * len(lengths)
            shape += lengths
        elif isinstance(part, slice):
            chosen = range(lengths[0])[part]
            stop = chosen.stop if chosen.stop >= 0 else None
            slices.append(
                (chosen.start, stop, chosen.step) if len(chosen) > 1 else (chosen.start, chosen.start + len(chosen), 1)
            )
            shape.append(len(chosen))
        elif -lengths[0] <= part < lengths[0]:
            slices.append((part % lengths[0], part % lengths[0] + 1, 1))
        else:
            raise IndexingError(f"index {part} is out of range for an axis of length {lengths[0]}")
    return slices, shape


def _gather(x: Array, indices: dict[int, Array], place: int) -> Array:
    """Indexes several axes at once. They become one, and the indices' shape goes to `place`."""
    lengths = [x.shape[axis] for axis in indices]
    if math.prod(lengths) >= 2**31:
        raise LimitError(f"the axes that arrays index together have more than 2^31 elements, in shape {x.shape}")
    flat, *others = broadcast_arrays(*indices.values())
    for length, positions in zip(lengths[1:], others, strict=True):
        flat = flat * length + positions
    moved = moveaxis(x, list(indices), range(place, place + len(lengths)))
    merged = moved.reshape((*moved.shape[:place], math.prod(lengths), *moved.shape[place + len(lengths) :]))
    return x._new(_core.take(merged._handle, flat._handle, place))


def select(x: Array, key: Any) -> Array:
    parts = _parts(x, key)
    slices, shape = _basic(x, parts)
    sliced = x._new(_core.reshape(_core.slice(x._handle, slices), shape))
    indices: dict[int, Array] = {}
    axis = 0
    for part in parts:
        if isinstance(part, Array):
            indices.update(enumerate(nonzero(part) if part.dtype == bool_ else [_checked(part, shape[axis])], axis))
        axis += 1 if part is None else 0 if isinstance(part, int) else _width(part)
    if not indices:
        return sliced
    # As in numpy, the indices' shape stays where they stood only if nothing separates them. Integers count among them.
    given = key if isinstance(key, tuple) else (key,)
    spots = [i for i, part in enumerate(given) if not (part is None or part is Ellipsis or isinstance(part, slice))]
    return _gather(sliced, indices, min(indices) if spots[-1] - spots[0] == len(spots) - 1 else 0)


def replace(x: Array, key: Any, values: Operand) -> Array:
    """A copy of x after x[key] = values."""
    if isinstance(values, NUMBERS):
        new = full((), float(values) if x.dtype.kind in "fb" else int(values), dtype=x.dtype, device=x.device)
    else:
        new = asarray(values, dtype=x.dtype, device=None if isinstance(values, Array) else x.device)
    parts = _parts(x, key)
    slices, shape = _basic(x, parts)
    if not any(isinstance(part, Array) for part in parts):
        target = _core.slice(x._handle, slices).shape()
        return x._new(_core.replace(x._handle, slices, broadcast_to(new, shape).reshape(target)._handle))
    mask = parts[0]
    if (
        not isinstance(mask, Array)
        or mask.dtype != bool_
        or any(isinstance(p, Array) or p != slice(None) for p in parts[1:])
    ):
        raise IndexingError("assignment takes integers and slices, or one mask; passes cannot scatter to index arrays")
    row = x.shape[mask.ndim :]
    if new.ndim > len(row):
        rows = broadcast_to(new, (int(_reductions.count_nonzero(mask)), *row))
        if len(rows) == 0:
            return x
        turns = _reductions.cumulative_sum(mask.reshape(-1)).reshape(mask.shape) - 1
        new = x._new(_core.take(rows._handle, turns._handle, 0))
    return where(mask.reshape((*mask.shape, *[1] * len(row))), broadcast_to(new, x.shape), x)


def take(x: Operand, indices: Operand, /, *, axis: int | None = None) -> Array:
    """The slices at the given positions along an axis. Without an axis, the array is taken as flat."""
    x, indices = together(x, indices)
    x = x.reshape(-1) if axis is None else x
    along = axis_of(axis or 0, x.ndim)
    return x._new(_core.take(x._handle, _checked(indices, x.shape[along])._handle, along))


def take_along_axis(x: Operand, indices: Operand, /, *, axis: int = -1) -> Array:
    """For each position of `indices`, the element at that index along the axis."""
    x, indices = together(x, indices)
    return x._new(_core.take_along_axis(x._handle, _checked(indices, x.shape[axis_of(axis, x.ndim)])._handle, axis))
