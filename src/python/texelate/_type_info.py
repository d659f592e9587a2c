"""Questions about element types."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._array import Array
from ._dtypes import NUMBERS, NumpyType, common, number, requested
from ._errors import ArgumentError, DTypeError

__all__ = ["can_cast", "finfo", "iinfo", "isdtype", "result_type"]

Typed: TypeAlias = Array | DTypeLike
Kind: TypeAlias = NumpyType | str | tuple[NumpyType | str, ...]

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: NumpyType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: NumpyType


def _type_of(given: Typed) -> NumpyType:
    return given.dtype if isinstance(given, Array) else requested(given)


def result_type(*arrays_and_dtypes: Typed | complex) -> NumpyType:
    """The type that the arrays, types and numbers promote to."""
    if all(isinstance(each, NUMBERS) for each in arrays_and_dtypes):
        raise ArgumentError("result_type: needs at least one array or type")
    return common([number(each) if isinstance(each, NUMBERS) else _type_of(each) for each in arrays_and_dtypes])


def can_cast(from_: Typed, to: DTypeLike, /) -> bool:
    """Whether a type promotes to another, which holds all its values."""
    source, target = _type_of(from_), requested(to)
    return common([source, target]) == target and np.can_cast(source, target)


def finfo(type: Typed, /) -> FloatInfo:
    """The limits of a floating type, or of the parts of a complex one."""
    if (dtype := _type_of(type)).kind not in "fc":
        raise DTypeError(f"finfo: {dtype} is not a floating type")
    info = np.finfo(dtype)
    return FloatInfo(info.bits, float(info.eps), float(info.max), float(info.min), float(info.tiny), info.dtype)


def iinfo(type: Typed, /) -> IntegerInfo:
    """The limits of an integer type."""
    if (dtype := _type_of(type)).kind not in "iu":
        raise DTypeError(f"iinfo: {dtype} is not an integer type")
    info = np.iinfo(dtype)
    return IntegerInfo(info.bits, info.max, info.min, dtype)


def isdtype(dtype: NumpyType, kind: Kind) -> bool:
    """Whether a type is the given one, or of a kind such as "integral" or "real floating", or any of a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if isinstance(kind, str) and kind not in _KINDS:
        raise ArgumentError(f"isdtype: a kind is a type or one of {list(_KINDS)}, not {kind!r}")
    return np.dtype(dtype).kind in _KINDS[kind] if isinstance(kind, str) else np.dtype(dtype) == kind
