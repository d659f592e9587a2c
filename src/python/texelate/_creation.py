"""Arrays that the GPU makes by itself. They take no memory until they are evaluated."""

from collections.abc import Sequence

from numpy.typing import DTypeLike

from . import _core
from ._array import Array, Operand, asarray, integers
from ._context import Context, resolve
from ._dtypes import (
    TO_CORE,
    NumpyType,
    complex64,
    complex128,
    float32,
    float64,
    int32,
    int64,
    number,
    of_number,
    requested,
    uint64,
)
from ._errors import DTypeError
from ._totals import Total
from ._variant import variant

__all__ = [
    "arange", "empty", "empty_like", "eye", "full", "full_like", "linspace", "ones", "ones_like", "random_normal",
    "random_uniform", "zeros", "zeros_like",
]  # fmt: skip

Shape = int | Sequence[int]
Type = DTypeLike | None
Device = Context | None


def full(shape: Shape, fill_value: complex, *, dtype: Type = None, device: Device = None) -> Array:
    """An array of one value."""
    gpu, chosen = resolve(device), requested(dtype, of_number(fill_value))
    return Array(_core.full(gpu._handle, integers(shape), number(fill_value), TO_CORE[chosen]), gpu)


def full_like(x: Operand, /, fill_value: complex, *, dtype: Type = None, device: Device = None) -> Array:
    """An array of one value, with the shape, type and device of x."""
    x = asarray(x)
    return full(
        x.shape,
        fill_value,
        dtype=requested(dtype, int32 if isinstance(x, Total) else x.dtype),
        device=device or x.device,
    )


def _filled(name: str, /, shape: Shape, *, dtype: Type = None, device: Device = None) -> Array:
    return full(shape, float(name == "ones"), dtype=dtype, device=device)


def _filled_like(name: str, x: Operand, /, *, dtype: Type = None, device: Device = None) -> Array:
    return full_like(x, int(name == "ones_like"), dtype=dtype, device=device)


empty = zeros = variant(_filled, "zeros", "An array of zeros.")
ones = variant(_filled, "ones", "An array of ones.")
empty_like = zeros_like = variant(_filled_like, "zeros_like", "Zeros with the shape, type and device of x.")
ones_like = variant(_filled_like, "ones_like", "Ones with the shape, type and device of x.")


def arange(
    start: float, /, stop: float | None = None, step: float = 1, *, dtype: Type = None, device: Device = None
) -> Array:
    """start, start + step, and so on, short of stop."""
    ends = (0, start, step) if stop is None else (start, stop, step)
    gpu, chosen = resolve(device), requested(dtype, float32 if float32 in map(of_number, ends) else int32)
    first, end, stride = map(number, ends)
    if (
        isinstance(first, int)
        and isinstance(end, int)
        and isinstance(stride, int)
        and stride
        and chosen in (int64, uint64)
    ):
        # The engine's ranges are given as doubles, which do not hold every 64-bit integer.
        whole = range(first, end, stride)
        if whole:
            _core.scalar(whole[-1], TO_CORE[chosen])  # Raises if it does not fit.
            positions = Array(_core.arange(gpu._handle, 0, len(whole), 1, TO_CORE[uint64]), gpu)
            return (positions * (stride % 2**64)).astype(chosen) + first
        return full(0, 0, dtype=chosen, device=gpu)
    return Array(_core.arange(gpu._handle, float(ends[0]), float(ends[1]), float(step), TO_CORE[chosen]), gpu)


def linspace(
    start: complex, stop: complex, /, num: int = 50, *, dtype: Type = None, device: Device = None, endpoint: bool = True
) -> Array:
    """`num` evenly spaced values from start to stop. Integers are rounded down."""
    gpu = resolve(device)
    chosen = requested(dtype, complex64 if complex64 in (of_number(start), of_number(stop)) else float32)
    first, last = number(start), number(stop)

    def ramp(a: float, b: float, part: NumpyType) -> _core.Handle:
        return _core.linspace(gpu._handle, a, b, num, bool(endpoint), TO_CORE[part])

    if chosen.kind == "c":
        part = float64 if chosen == complex128 else float32
        return Array(_core.make_complex(ramp(first.real, last.real, part), ramp(first.imag, last.imag, part)), gpu)
    if first.imag or last.imag:
        raise DTypeError(f"linspace: complex ends do not fit in {chosen}")
    return Array(ramp(first.real, last.real, chosen), gpu)


def eye(n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: Type = None, device: Device = None) -> Array:
    """Ones on diagonal k, and zeros elsewhere."""
    gpu, columns = resolve(device), n_rows if n_cols is None else n_cols
    return Array(_core.eye(gpu._handle, n_rows, columns, min(max(k, -n_rows), columns), TO_CORE[requested(dtype)]), gpu)


def _random(name: str, /, shape: Shape, *, seed: int, device: Device = None) -> Array:
    gpu = resolve(device)
    return Array(getattr(_core, name)(gpu._handle, integers(shape), seed % 2**64), gpu)


_SEEDED = " An element depends only on the seed and its position."
random_uniform = variant(_random, "random_uniform", "Uniform values in [0, 1)." + _SEEDED)
random_normal = variant(_random, "random_normal", "Standard normal values." + _SEEDED)
