"""64-bit integer results, held as two uint32 arrays, and exact arithmetic on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._array import NUMBERS, Array, Operand, apply, asarray, evaluate, promoted
from ._context import Context
from ._creation import full
from ._dtypes import TO_CORE, NumpyType, bool_, float32, int32, requested, uint32
from ._errors import ArgumentError, DTypeError


class Halves(NamedTuple):
    """The low and the high 32 bits of each element."""

    low: Array
    high: Array


class Int64Array(Array):
    """Exact integer sums, products, counts and positions, and what is computed from them.

    An operation that has no 64-bit form here works on `_handle`, which is int32 and raises unless the elements fit.
    """

    def __init__(self, halves: Halves, *, fits: bool = False, unsigned: bool = False, frozen: bool = False) -> None:
        self._halves = halves
        self._device = halves.low.device
        self._fits = fits  # Whether the elements are known to fit in int32, which spares a check.
        self._unsigned = unsigned
        self._frozen = frozen

    @property
    def _handle(self) -> _core.Handle:  # type: ignore[override]  # Only Array's own methods assign to it.
        return self._fitted(int32)._handle

    def _new(self, handle: _core.Handle) -> Array:
        x = Array(handle, self._device)
        return Int64Array(halves_of(x, self._device), fits=True) if x.dtype == int32 else x

    def _each(self, rearrange: Callable[[Array], Array]) -> Int64Array:
        return Int64Array(Halves(*map(rearrange, self._halves)), fits=self._fits, unsigned=self._unsigned)

    def _become(self, value: Array) -> None:
        if self._frozen:
            raise DTypeError("an int64 result cannot be written into; convert it with astype first")
        self._halves, self._fits = halves_of(value.evaluate(), self._device), _fits_int32(value)

    def _fitted(self, dtype: NumpyType) -> Array:
        if dtype.itemsize == 8:
            return self
        if dtype.kind in "iu" and not (self._fits and dtype == int32):
            low, high = self._halves
            evaluate(self)
            outside = high != 0 if dtype == uint32 else high != _sign_of(low)
            self._refuse(outside | (high != 0) if self._unsigned else outside, dtype)
            self._fits |= dtype == int32
        return self.astype(dtype)

    def _joined(self, join: Callable[..., Array], parts: Sequence[Operand]) -> Array:
        if any(_kind(x) == "f" for x in parts):
            return join(*(_rounded(x) if isinstance(x, Int64Array) else x for x in parts))
        halves = zip(*(halves_of(x, self._device) for x in parts), strict=True)
        return Int64Array(Halves(*(join(*same) for same in halves)), fits=all(map(_fits_int32, parts)))

    def _refuse(self, outside: Array, dtype: NumpyType) -> None:
        if True in outside:
            value = self.to_numpy()[outside.to_numpy()][0]
            raise ArgumentError(f"{value} does not fit in {dtype}; use astype(tx.float32) to round it")

    def _apply(self, name: str, operands: Sequence[Operand]) -> Array:
        if any(_kind(x) == "f" for x in operands):
            return _with_floats(name, operands)
        if name in _BY_HALVES or _core.compares(name):
            if name not in _GROWING and all(map(_fits_int32, operands)):
                return self._new(_core.apply(name, promoted(operands, self._device)))
            if _core.compares(name):
                return _compare(name, operands, self._device)
            return Int64Array(_BY_HALVES[name](*(halves_of(x, self._device) for x in operands)))
        if name == "pow" and isinstance(operands[1], int | np.integer) and 0 <= operands[1] < 64:
            return Int64Array(_power(halves_of(self, self._device), int(operands[1])))
        if name in ("floor", "ceil", "trunc", "round"):
            return +self
        if name not in _IN_32_BITS:
            return _with_floats(name, operands)
        a, b = (
            x if isinstance(x, NUMBERS) else Int64Array(halves_of(x, self._device), fits=_fits_int32(x))
            for x in operands
        )
        exact = self._new(_core.apply(name, promoted((a, b), self._device)))
        if name == "bitwise_left_shift":
            return unwrapped(name, exact, _rounded(a) * apply("exp2", asarray(_rounded(b), device=self._device)))
        return unwrapped(name, exact, apply(name, _rounded(a), _rounded(b))) if name == "pow" else exact

    @property
    def dtype(self) -> NumpyType:
        return np.dtype(np.uint64 if self._unsigned else np.int64)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._halves.low.shape

    def _stored(self) -> Sequence[_core.Handle]:
        return [half._handle for half in self._halves]

    def _rebuilder(self) -> Callable[[Iterator[Array]], Array]:
        kind = {"fits": self._fits, "unsigned": self._unsigned, "frozen": self._frozen}
        return lambda parts: Int64Array(Halves(next(parts), next(parts)), **kind)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """The elements in a 32-bit type. As in numpy, integers keep their low bits."""
        low, high = self._stored()
        return Array(_core.narrow(low, high, self._unsigned, TO_CORE[requested(dtype)]), self._device)

    def reshape(self, *shape: int | Sequence[int]) -> Array:
        return self._each(lambda half: half.reshape(*shape))

    def to_device(self, device: Context, /) -> Array:
        return self if device is self._device else self._each(lambda half: half.to_device(device))

    def to_numpy(self) -> NDArray[Any]:
        evaluate(self)
        low, high = (half.to_numpy().astype(np.uint64) for half in self._halves)
        return np.asarray(high << np.uint64(32) | low).view(self.dtype)

    def __copy__(self) -> Array:
        return self._each(Array.__copy__)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.to_numpy(),)

    def __getitem__(self, key: Any) -> Array:
        return self._each(lambda half: half[key])

    def __setitem__(self, key: Any, values: Operand) -> None:
        if _kind(values) == "f":
            values = asarray(values, dtype=int32, device=self._device)
        low, high = map(Array.__copy__, self._halves)
        low[key], high[key] = halves_of(values, self._device)
        self._become(Int64Array(Halves(low, high), fits=self._fits and _fits_int32(values)))


def _unpickled(values: NDArray[Any]) -> Array:
    return Int64Array(halves_of(values.view(np.int64), None), unsigned=values.dtype == np.uint64)


def _kind(x: Operand) -> str:
    return x.dtype.kind if isinstance(x, Array) else "i" if isinstance(x, int) else np.asarray(x).dtype.kind


def _fits_int32(x: Operand) -> bool:
    """Whether that is known without a look at the GPU."""
    if isinstance(x, Array):
        return x._fits if isinstance(x, Int64Array) else x.dtype in (int32, bool_)
    return isinstance(x, int | np.integer) and -(2**31) <= int(x) < 2**31


def _sign_of(x: Array) -> Array:
    """All ones where the top bit is set."""
    return (x.astype(int32) >> 31).astype(uint32)


def _rounded(x: Operand) -> Any:
    return x.astype(float32) if isinstance(x, Array) else float(x)  # type: ignore[arg-type]


def halves_of(x: Operand, device: Context | None) -> Halves:
    """Integers of any kind as int64."""
    if isinstance(x, Int64Array):
        if x._unsigned:
            x._refuse(x._halves.high >= 2**31, np.dtype(np.int64))
        return x._halves
    if isinstance(x, Array):
        low = x.astype(uint32)
        return Halves(low, _sign_of(low) if x.dtype == int32 else full(x.shape, 0, dtype=uint32, device=x.device))
    values = np.asarray(x)
    if _kind(x) not in "biu":
        raise DTypeError(f"arrays hold real numbers, not {values.dtype}")
    if values.size and not -(2**63) <= int(values.min()) <= int(values.max()) < 2**63:
        raise ArgumentError(f"{x!r} does not fit in int64")
    words = values.astype(np.int64)
    low, high = (
        asarray(half, dtype=uint32, device=device) if values.ndim else full((), int(half), dtype=uint32, device=device)
        for half in (words & 0xFFFFFFFF, words >> 32 & 0xFFFFFFFF)
    )
    return Halves(low, high)


def unwrapped(name: str, exact: Array, rough: Array) -> Array:
    """The result of int32 work, after checking against the same work in float32 that it did not wrap round."""
    if True in (abs(rough - exact.evaluate().astype(float32)) > 2.0**30):
        raise ArgumentError(f"{name}: the result does not fit in int32; use astype(tx.float32) to round it")
    return exact


def _with_floats(name: str, operands: Sequence[Operand]) -> Array:
    """A number's whole part is compared, added or subtracted exactly. Otherwise large elements are rounded first."""
    number_first = isinstance(operands[0], float | np.floating)
    number, x = (operands[0], operands[-1]) if number_first else (operands[-1], operands[0])
    exactly = _core.compares(name) or name in ("add", "subtract")
    if exactly and isinstance(number, float | np.floating) and math.fabs(number) < 2**62 and not _fits_int32(x):
        fraction, whole = math.modf(number)
        rest = apply("add" if name == "add" else "subtract", x, int(whole)).astype(float32)
        return apply(name, fraction, rest) if number_first else apply(name, rest, fraction)
    plain = (x.astype(int32 if x._fits else float32) if isinstance(x, Int64Array) else x for x in operands)
    return apply(name, *plain)


def _choose(condition: Array, a: Halves, b: Halves) -> Halves:
    return Halves(*(x._new(_core.where(condition._handle, x._handle, y._handle)) for x, y in zip(a, b, strict=True)))


def _add(a: Halves, b: Halves) -> Halves:
    low = a.low + b.low
    return Halves(low, a.high + b.high + (low < a.low))


def _subtract(a: Halves, b: Halves) -> Halves:
    return Halves(a.low - b.low, a.high - b.high - (a.low < b.low))


def _negative(a: Halves) -> Halves:
    return Halves(-a.low, -a.high - (a.low != 0))


def _multiply(a: Halves, b: Halves) -> Halves:
    # Long multiplication of the low halves in digits of 16 bits, whose products fit.
    a0, a1, b0, b1 = a.low & 0xFFFF, a.low >> 16, b.low & 0xFFFF, b.low >> 16
    middle = a1 * b0 + (a0 * b0 >> 16)
    carry = a1 * b1 + (middle >> 16) + (a0 * b1 + (middle & 0xFFFF) >> 16)
    return Halves(a.low * b.low, a.low * b.high + a.high * b.low + carry)


def _power(a: Halves, exponent: int) -> Halves:
    if exponent < 2:
        return a if exponent else Halves(a.low * 0 + 1, a.high * 0)
    root = Halves(*map(Array.evaluate, _power(a, exponent // 2)))
    return _multiply(_multiply(root, root), a) if exponent % 2 else _multiply(root, root)


def _less(a: Halves, b: Halves) -> Array:
    return (a.high.astype(int32) < b.high.astype(int32)) | ((a.high == b.high) & (a.low < b.low))


def _compare(name: str, operands: Sequence[Operand], device: Context) -> Array:
    """Where the high halves differ they decide, and otherwise the low ones."""
    keys = []
    for x in operands:
        # A third, signed word above the halves lets int64 meet uint64 and any Python integer.
        if isinstance(x, int | np.integer):
            low, high = halves_of((int(x) + 2**63) % 2**64 - 2**63, device)
            keys.append((full((), max(-2, min(int(x) >> 64, 1)), device=device), high, low))
        else:
            unsigned = isinstance(x, Int64Array) and x._unsigned
            low, high = x._halves if isinstance(x, Int64Array) else halves_of(x, device)
            keys.append((_sign_of(high).astype(int32) * (not unsigned), high, low))
    (a_top, a_high, a_low), (b_top, b_high, b_low) = keys
    below = (a_high == b_high) & apply(name, a_low, b_low) | (a_high != b_high) & apply(name, a_high, b_high)
    return (a_top == b_top) & below | (a_top != b_top) & apply(name, a_top, b_top)


def _bitwise(name: str) -> Callable[..., Halves]:
    return lambda *operands: Halves(*(apply(name, *halves) for halves in zip(*operands, strict=True)))


_GROWING: dict[str, Callable[..., Halves]] = {
    "add": _add,
    "subtract": _subtract,
    "multiply": _multiply,
    "negative": _negative,
    "square": lambda a: _multiply(a, a),
    "abs": lambda a: _choose(a.high >= 2**31, _negative(a), a),
}
_BY_HALVES: dict[str, Callable[..., Halves]] = {
    **_GROWING,
    "minimum": lambda a, b: _choose(_less(a, b), a, b),
    "maximum": lambda a, b: _choose(_less(a, b), b, a),
    "sign": lambda a: Halves(_sign_of(a.high) | ((a.low | a.high) != 0), _sign_of(a.high)),
    **{name: _bitwise(name) for name in ("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_invert")},
}
_IN_32_BITS = {"floor_divide", "remainder", "pow", "bitwise_left_shift", "bitwise_right_shift"}
