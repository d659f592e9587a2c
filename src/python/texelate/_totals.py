"""The 64-bit integers that sums and counts of 32-bit arrays give, which lead back to float32 and not to float64."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._array import Array, Operand, apply, asarray
from ._context import Context
from ._dtypes import NUMBERS, Number, NumpyType, common, complex64, float32, int32, int64, requested, uint64
from ._errors import DTypeError


class Total(Array):
    """An int64 or uint64 array that nobody asked for by its type, and the integers that are computed from it.

    Its floating results are float32, so a program of 32-bit arrays never needs the driver's doubles.
    """

    def __init__(
        self, handle: _core.Handle, device: Context, frozen: bool = False, fits: bool = False, low: Array | None = None
    ) -> None:
        super().__init__(handle, device)
        self._frozen = frozen
        self._fits = fits  # Whether the elements are known to fit in int32, which spares a check.
        self._low = low  # A count's elements as uint32, which are read without the pass that widens them.

    def _precedence(self) -> int:
        return 2

    def _is_basic(self) -> bool:
        return True

    def _traits(self) -> tuple[bool, bool]:
        return self._frozen, self._fits

    def _new(self, handle: _core.Handle) -> Array:
        x = Array(handle, self._device)
        if x.dtype.kind not in "iu":
            return x
        return Total(handle if x.dtype == uint64 else x.astype(int64)._handle, self._device)

    def _operand(self, x: Operand) -> Array:
        if isinstance(x, Array) or np.asarray(x).dtype.kind not in "iu":
            return x if isinstance(x, Array) else asarray(x, device=self._device)
        return self._new(asarray(x, int64, device=self._device)._handle)

    def _common(self, operands: Sequence[Array | Number]) -> NumpyType:
        kinds = {x.dtype.kind if isinstance(x, Array) else np.dtype(type(x)).kind for x in operands}
        return complex64 if "c" in kinds else float32 if "f" in kinds else int64

    def _fitted(self, dtype: NumpyType) -> Array:
        return self.astype(dtype) if self._fits and dtype == int32 else super()._fitted(dtype)

    def _apply(self, name: str, operands: Sequence[Array | Number]) -> Array:
        if common([self._common(operands)], name).kind in "fc":
            return _in_float32(name, operands)
        if not _core.compares(name):
            operands = [x._fitted(int64) if isinstance(x, Total) else x for x in operands]
        return super()._apply(name, operands)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        if self._low is None or requested(dtype) == self.dtype:
            return super().astype(dtype, copy=copy)
        return self._low.astype(dtype)

    def to_numpy(self) -> NDArray[Any]:
        return super().to_numpy() if self._low is None else self._low.to_numpy().astype(self.dtype)

    def item(self) -> Any:
        return super().item() if self._low is None else self._low.item()

    def __setitem__(self, key: Any, values: Operand) -> None:
        if self._frozen:
            raise DTypeError("an int64 result cannot be written into; convert it with astype first")
        super().__setitem__(key, values)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.to_numpy(),)


def _unpickled(values: NDArray[Any]) -> Array:
    x = asarray(values, values.dtype)
    return Total(x._handle, x.device)


def _in_float32(name: str, operands: Sequence[Array | Number]) -> Array:
    """A number's whole part is compared, added or subtracted exactly. Otherwise large elements are rounded first."""
    number_first = isinstance(operands[0], NUMBERS)
    number, x = (operands[0], operands[-1]) if number_first else (operands[-1], operands[0])
    if isinstance(number, float) and abs(number) < 2**62 and isinstance(x, Total) and not x._fits:
        fraction, whole = math.modf(number)
        if _core.compares(name) or name in ("add", "subtract"):
            rest = apply("add" if name == "add" else "subtract", x, int(whole)).astype(float32)
            return apply(name, fraction, rest) if number_first else apply(name, rest, fraction)
        if name in ("floor_divide", "remainder") and whole and not fraction and not number_first:
            return apply(name, x, int(whole)).astype(float32)
    return apply(name, *(x.astype(int32 if x._fits else float32) if isinstance(x, Total) else x for x in operands))
