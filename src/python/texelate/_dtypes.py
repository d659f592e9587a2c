"""The 13 element types, and how numpy's arrays and Python's numbers come to have one. The engine owns promotion."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._errors import ArgumentError, DTypeError

NumpyType = np.dtype[Any]
Number: TypeAlias = bool | int | float | complex

NUMBERS = (int, float, complex, np.bool_, np.number)

bool_: NumpyType = np.dtype(np.bool_)
int8: NumpyType = np.dtype(np.int8)
int16: NumpyType = np.dtype(np.int16)
int32: NumpyType = np.dtype(np.int32)
int64: NumpyType = np.dtype(np.int64)
uint8: NumpyType = np.dtype(np.uint8)
uint16: NumpyType = np.dtype(np.uint16)
uint32: NumpyType = np.dtype(np.uint32)
uint64: NumpyType = np.dtype(np.uint64)
float32: NumpyType = np.dtype(np.float32)
float64: NumpyType = np.dtype(np.float64)
complex64: NumpyType = np.dtype(np.complex64)
complex128: NumpyType = np.dtype(np.complex128)

TO_CORE: dict[NumpyType, _core.DType] = {np.dtype(core.name): core for core in _core.DType}
FROM_CORE = {core: dtype for dtype, core in TO_CORE.items()}

# Sets, as numpy takes long to tell two types apart.
BASIC = {bool_, int32, uint32, float32}
WIDE = {int64, uint64, float64, complex128}  # The types that `asarray` gives only when asked.

_DEFAULTS = {"b": bool_, "i": int32, "f": float32, "c": complex64}


def requested(dtype: DTypeLike | None, default: NumpyType = float32) -> NumpyType:
    """The type that a `dtype` argument asks for. Python's float, int and complex mean the 32-bit ones."""
    if dtype is None:
        return default
    chosen = np.dtype(dtype)
    if dtype is float or dtype is int or dtype is complex:
        return _DEFAULTS[chosen.kind]
    if chosen not in TO_CORE:
        raise DTypeError(f"arrays do not hold {chosen}, but one of {', '.join(map(str, TO_CORE))}")
    return chosen


def kept(values: NDArray[Any]) -> NumpyType | None:
    """The values' own type, if the GPU has it."""
    native = values.dtype.newbyteorder("=")
    return native if native in TO_CORE else float64 if native.kind == "f" and native.itemsize > 8 else None


def narrowed(given: ArrayLike, dtype: NumpyType | None = None) -> NDArray[Any]:
    """The values in row-major order and the given type, or a 32-bit one. Floats are rounded, and integers must fit."""
    values = np.asarray(given)
    if dtype is not None and not isinstance(given, np.ndarray | np.generic):
        # numpy makes floats or objects of Python's integers when no one type of its own holds them all.
        if values.dtype.kind == "O" or (values.dtype.kind == "f" and dtype in (int64, uint64)):
            whole = np.asarray(given, object)
            if all(isinstance(each, int) for each in whole.flat):
                _expect_fit(whole, dtype)
                values = whole.astype(dtype)
    kind = values.dtype.kind
    if kind not in "biufc":
        raise DTypeError(f"arrays hold numbers, not {values.dtype}")
    if dtype is None:
        dtype = _DEFAULTS.get(kind, uint32 if values.itemsize >= 4 else int32)
    if kind == "c" and dtype.kind not in "bc":
        raise DTypeError(f"{values.dtype} does not convert to {dtype}; take the real part or the magnitude first")
    if not np.can_cast(values.dtype, dtype):
        _expect_fit(values, dtype)
    return np.require(values, dtype, ["C", "A"])


def _expect_fit(values: NDArray[Any], dtype: NumpyType) -> None:
    if dtype.kind in "iu" and values.size:
        limits = np.iinfo(dtype)
        for end in number(values.min()), number(values.max()):
            if not limits.min - 1 < end.real < limits.max + 1:
                raise ArgumentError(f"{end} does not fit in {dtype}; pass a wider dtype, or tx.float32 to round it")


def number(value: Any) -> Number:
    """One of numpy's scalars, or an array of one element, as Python's number."""
    if isinstance(value, int):
        return value
    if isinstance(value, complex | np.complexfloating):
        return complex(value)
    return float(value) if isinstance(value, np.floating) or not hasattr(value, "item") else number(value.item())


def of_number(value: Any) -> NumpyType:
    """The 32-bit type of a number's kind."""
    if isinstance(value, complex | np.complexfloating):
        return complex64
    return bool_ if isinstance(value, bool | np.bool_) else int32 if isinstance(value, int | np.integer) else float32


def common(given: list[NumpyType | Number], operation: str = "") -> NumpyType:
    """The type in which arrays of these types and these numbers meet, or in which an operation takes them."""
    found = _core.operand_type("", [TO_CORE[each] for each in given if isinstance(each, np.dtype)])
    for each in given:
        if not isinstance(each, np.dtype):
            found = _core.number_type(found, each if isinstance(each, bool) else 0 * each)  # Only its kind counts.
    return FROM_CORE[_core.operand_type(operation, [found])]
