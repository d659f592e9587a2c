"""The four element types, and how numpy's others become one of them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._core import DType
from ._errors import ArgumentError, DTypeError

NumpyType = np.dtype[Any]

bool_: NumpyType = np.dtype(np.bool_)
int32: NumpyType = np.dtype(np.int32)
uint32: NumpyType = np.dtype(np.uint32)
float32: NumpyType = np.dtype(np.float32)

TO_CORE = {bool_: DType.bool, int32: DType.int32, uint32: DType.uint32, float32: DType.float32}
FROM_CORE = {core: dtype for dtype, core in TO_CORE.items()}


def requested(dtype: DTypeLike | None, default: NumpyType = float32) -> NumpyType:
    """The type that a `dtype` argument asks for. Python's float and int mean the 32-bit ones."""
    if dtype is None:
        return default
    chosen = float32 if dtype is float else int32 if dtype is int else np.dtype(dtype)
    if chosen not in TO_CORE:
        raise DTypeError(f"arrays hold float32, int32, uint32 or bool, not {chosen}")
    return chosen


def narrowed(values: NDArray[Any], dtype: NumpyType | None = None) -> NDArray[Any]:
    """The values in row-major order and a 32-bit type. Floats are rounded, and integers must fit."""
    kind = values.dtype.kind
    if kind not in "biuf":
        raise DTypeError(f"arrays hold real numbers, not {values.dtype}")
    if dtype is None:
        dtype = {"b": bool_, "i": int32, "f": float32}.get(kind, uint32 if values.itemsize >= 4 else int32)
    if dtype.kind in "iu" and values.size and not np.can_cast(values.dtype, dtype):
        limits = np.iinfo(dtype)
        for end in values.min().item(), values.max().item():
            if not limits.min - 1 < end < limits.max + 1:
                raise ArgumentError(f"{end} does not fit in {dtype}; pass dtype=tx.float32 to round it")
    return np.require(values, dtype, ["C", "A"])


def of_number(value: Any) -> NumpyType:
    """The narrowest kind that a number needs."""
    return bool_ if isinstance(value, bool | np.bool_) else int32 if isinstance(value, int | np.integer) else float32
