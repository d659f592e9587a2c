"""numpy's indexing, built from slices and gathers. Array calls this, so it uses only arrays' methods and the engine."""

from __future__ import annotations

import math
from collections.abc import Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, TypeAlias

from . import _core
from ._dtypes import TO_CORE, bool_, int32
from ._errors import IndexingError, LimitError, ShapeError

if TYPE_CHECKING:
    from ._array import Array

Part: TypeAlias = "Array | int | slice | None"
Key: TypeAlias = "Sequence[Part | EllipsisType]"


def _marked(mask: Array) -> Array:
    """The flat positions where a mask holds. It waits for the GPU."""
    return mask._new(_core.flatnonzero(mask._handle))


def checked(indices: Array, length: int) -> Array:
    """Positions along an axis, with negative ones counted from its end. The check waits for the GPU."""
    if indices.dtype.kind not in "iu" and indices.size:
        raise IndexingError(f"indices are integers, not {indices.dtype}")
    lowest = 0 if indices.dtype.kind == "u" else -length
    outside = (indices.evaluate() < lowest) | (indices >= length)
    if True in outside:
        first = indices.reshape(-1)[int(_marked(outside.reshape(-1))[0])]
        raise IndexingError(f"index {first} is out of range for an axis of length {length}")
    places = indices.astype(int32)
    return places._new(_core.where((places < 0)._handle, (places + length)._handle, places._handle))


def _width(part: Part) -> int:
    """How many axes a part of a key indexes."""
    return 0 if part is None else 1 if isinstance(part, int | slice) or part.dtype != bool_ else part.ndim


def _parts(x: Array, key: Key) -> list[Part]:
    """A key with `...` spelled out, so that it covers every axis."""
    gaps = [i for i, part in enumerate(key) if part is Ellipsis]
    parts = [part for part in key if not isinstance(part, EllipsisType)]
    spare = x.ndim - sum(map(_width, parts))
    if spare < 0 or len(gaps) > 1:
        raise IndexingError(f"too many indices for an array of shape {x.shape}")
    gap = gaps[0] if gaps else len(parts)
    return [*parts[:gap], *[slice(None)] * spare, *parts[gap:]]


def _basic(x: Array, parts: list[Part]) -> tuple[list[tuple[int, int | None, int]], list[int]]:
    """A slice for each axis, and the shape that they select. Arrays' axes stay whole, and a mask's become one."""
    slices: list[tuple[int, int | None, int]] = []
    shape: list[int] = []
    for part in parts:
        lengths = x.shape[len(slices) :][: _width(part)]
        if part is None:
            shape.append(1)
        elif not isinstance(part, int | slice):
            if part.dtype == bool_ and any(n not in (0, m) for n, m in zip(part.shape, lengths, strict=True)):
                raise IndexingError(f"a mask of shape {part.shape} does not fit an array of shape {x.shape}")
            slices += [(0, None, 1)] * len(lengths)
            shape.append(math.prod(lengths))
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
    flat, *others = indices.values()
    try:
        for length, positions in zip(lengths[1:], others, strict=True):
            flat = flat * length + positions
    except ShapeError:
        raise ShapeError(f"shapes {', '.join(str(i.shape) for i in indices.values())} do not broadcast") from None
    order = [axis for axis in range(x.ndim) if axis not in indices]
    merged = [x.shape[axis] for axis in order]
    merged.insert(place, math.prod(lengths))
    order[place:place] = indices
    return x._new(_core.take(_core.reshape(_core.transpose(x._handle, order), merged), flat._handle, place))


def _leading_mask(x: Array, parts: list[Part]) -> Array | None:
    """The mask that a key consists of, if it does."""
    mask = parts[0]
    if mask is None or isinstance(mask, int | slice) or mask.dtype != bool_ or mask.shape != x.shape[: mask.ndim]:
        return None
    return mask if all(isinstance(part, slice) and part == slice(None) for part in parts[1:]) else None


def select(x: Array, key: Key) -> Array:
    parts = _parts(x, key)
    slices, shape = _basic(x, parts)
    if len(parts) == 1 and (mask := _leading_mask(x, parts)) is not None:
        return x._new(_core.compress(x._handle, mask._handle))
    indices: dict[int, Array] = {}
    for axis, part in enumerate(part for part in parts if not isinstance(part, int)):
        if not (part is None or isinstance(part, slice)):
            indices[axis] = _marked(part) if part.dtype == bool_ else checked(part, shape[axis])
    sliced = x._new(_core.reshape(_core.slice(x._handle, slices), shape))
    if not indices:
        return sliced
    # As in numpy, the indices' shape stays where they stood only if nothing separates them. Integers count among them.
    spots = [i for i, part in enumerate(key) if not (part is None or part is Ellipsis or isinstance(part, slice))]
    return _gather(sliced, indices, min(indices) if spots[-1] - spots[0] == len(spots) - 1 else 0)


def _scattered(x: Array, key: Key, new: Array) -> Array:
    """x after x[key] = new for any key. Each element looks for its own position among the sorted ones of the key."""
    if x.size >= 2**31:
        raise LimitError(f"assignment through index arrays takes fewer than 2^31 elements, not shape {x.shape}")
    positions = _core.arange(x.device._handle, 0, x.size, 1, TO_CORE[int32])
    own = x.astype(int32)._new(positions).reshape(x.shape)
    targets = select(own, key)
    values = _core.reshape(_core.broadcast_to(new._handle, targets.shape), [targets.size])
    if targets.size == 0:
        return x
    ranked, order = _core.sort_with_order(targets.reshape(-1)._handle)
    _core.evaluate((ranked, order, values))
    # The sort is stable, so this finds the last of a repeated position.
    last = (own._new(_core.searchsorted(ranked, own._handle, True)) - 1)._handle
    found = own._new(_core.take(ranked, last, 0)) == own
    return x._new(_core.where(found._handle, _core.take(values, _core.take(order, last, 0), 0), x._handle))


def replace(x: Array, key: Key, new: Array) -> Array:
    """x after x[key] = new, which has x's type. It is a copy, unless nothing else holds x's storage."""
    parts = _parts(x, key)
    slices, shape = _basic(x, parts)
    if all(isinstance(part, int | slice | None) for part in parts):
        target = _core.slice(x._handle, slices).shape()
        placed = _core.reshape(_core.broadcast_to(new._handle, shape), target)
        while slices and slices[-1] == (0, x.shape[len(slices) - 1], 1):
            slices.pop()
        if _core.replace_in_place(x._handle, slices, placed):
            return x
        return x._new(_core.replace(x._handle, slices, placed))
    if (mask := _leading_mask(x, parts)) is None:
        return _scattered(x, key, new)
    row, values = x.shape[mask.ndim :], new._handle
    if new.ndim > len(row):
        flags = mask.reshape(-1)
        count = int(mask._new(_core.reduce("count_nonzero", flags._handle, [0], False, False, 0)))
        rows = _core.broadcast_to(values, (count, *row))
        if count == 0:
            return x
        turns = mask._new(_core.scan("add", flags.astype(int32)._handle, 0)).reshape(mask.shape) - 1
        values = _core.take(rows, turns._handle, 0)
    chosen = mask.reshape((*mask.shape, *[1] * len(row)))
    return x._new(_core.where(chosen._handle, _core.broadcast_to(values, x.shape), x._handle))
