"""Making arrays, with the standard's default types: float64, complex128 and int64."""

from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from .. import _array, _creation, _manipulation
from .._array import DLPACK_HOST, Array, Operand
from .._creation import Device, Shape, Type, empty_like, full_like, ones_like, zeros_like
from .._dtypes import NumpyType, bool_, complex128, float64, int64, kept, number
from .._variant import variant

__all__ = [
    "arange", "asarray", "astype", "empty", "empty_like", "eye", "from_dlpack", "full", "full_like", "linspace",
    "meshgrid", "ones", "ones_like", "zeros", "zeros_like",
]  # fmt: skip


def chosen(dtype: Type, *numbers: object) -> NumpyType:
    """The type that was asked for, or else the default one of the numbers' highest kind."""
    if dtype is not None:
        return np.dtype(dtype)
    kinds = {type(number(each)) for each in numbers}
    return complex128 if complex in kinds else float64 if float in kinds else bool_ if kinds == {bool} else int64


def asarray(obj: Operand, /, *, dtype: Type = None, device: Device = None, copy: bool | None = None) -> Array:
    """Copies numbers to the GPU, in the type that they have. An array that is there is returned itself."""
    if isinstance(obj, Array) and not copy and (dtype is None or obj.dtype == dtype):
        return _array.asarray(obj, device=device, copy=copy)
    if dtype is None and not isinstance(obj, Array):
        dtype = kept(obj := np.asanyarray(obj))
    return _array.asarray(obj, None if dtype is None else np.dtype(dtype), device=device, copy=copy)


def from_dlpack(x: Any, /, *, device: Device = None, copy: bool | None = None) -> Array:
    """An array from any library that has DLPack, copied through the host."""
    if isinstance(x, Array):
        return asarray(x, device=device, copy=copy)
    if copy is False:
        raise BufferError("from_dlpack: another library's array reaches the GPU only as a copy")
    on_host = x.__dlpack_device__()[0] == DLPACK_HOST[0]
    return asarray(np.from_dlpack(x) if on_host else np.from_dlpack(x, device="cpu"), device=device)


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: Device = None) -> Array:
    """The elements in another type. With `copy=False`, an array of that type and device is returned itself."""
    return asarray(x, device=device).astype(np.dtype(dtype), copy=copy)


def full(shape: Shape, fill_value: complex, *, dtype: Type = None, device: Device = None) -> Array:
    """An array of one value."""
    return _creation.full(shape, fill_value, dtype=chosen(dtype, fill_value), device=device)


def _filled(name: str, /, shape: Shape, *, dtype: Type = None, device: Device = None) -> Array:
    return full(shape, float(name == "ones"), dtype=dtype, device=device)


empty = zeros = variant(_filled, "zeros", "An array of zeros.")
ones = variant(_filled, "ones", "An array of ones.")


def arange(
    start: float, /, stop: float | None = None, step: float = 1, *, dtype: Type = None, device: Device = None
) -> Array:
    """start, start + step, and so on, short of stop."""
    return _creation.arange(
        start, stop, step, dtype=chosen(dtype, 0, start, 0 if stop is None else stop, step), device=device
    )


def linspace(
    start: complex, stop: complex, /, num: int, *, dtype: Type = None, device: Device = None, endpoint: bool = True
) -> Array:
    """`num` evenly spaced values from start to stop."""
    return _creation.linspace(start, stop, num, dtype=chosen(dtype, 0.0, start, stop), device=device, endpoint=endpoint)


def eye(n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: Type = None, device: Device = None) -> Array:
    """Ones on diagonal k, and zeros elsewhere."""
    return _creation.eye(n_rows, n_cols, k=k, dtype=chosen(dtype, 0.0), device=device)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Coordinate arrays from coordinate vectors."""
    return tuple(_manipulation.meshgrid(*arrays, indexing=indexing))
