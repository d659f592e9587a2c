"""The array type, its operators, and the way in from numpy."""

from __future__ import annotations

import importlib
import operator
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _dtypes, _indexing
from ._context import Context, resolve
from ._dtypes import BASIC, FROM_CORE, NUMBERS, TO_CORE, WIDE, Number, NumpyType, float32, number
from ._errors import ArgumentError, DTypeError, IndexingError, ShapeError

Operand: TypeAlias = "Array | ArrayLike"
Operator: TypeAlias = "Callable[[Array, Operand], Array]"
Method: TypeAlias = "Callable[..., Array]"
Axes: TypeAlias = int | Sequence[int] | None

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
DLPACK_HOST = (1, 0)


def _operator(name: str, reflected: bool = False) -> Operator:
    def method(self: Array, other: Operand) -> Array:
        # The commonest operands need none of the rules in `apply`, which take longer than a small pass.
        if type(self) is Array:
            if type(other) is Array and not reflected:
                return Array(_core.apply(name, (self._handle, other._handle)), self._device)
            if type(other) is float or (type(other) is int and -(2**63) <= other < 2**63):
                return Array(_core.apply_with_number(name, self._handle, other, reflected), self._device)
        if not isinstance(other, (Array, np.ndarray, list, tuple, *NUMBERS)):
            return NotImplemented  # type: ignore[no-any-return]
        return apply(name, other, self) if reflected else apply(name, self, other)

    return method


def _operators(name: str) -> tuple[Operator, Operator, Operator]:
    """The plain, reflected and assigning forms of an operator."""
    plain = _operator(name)

    def assigning(self: Array, other: Operand) -> Array:
        if self._frozen:
            return plain(self, other)
        result = apply(name, self, other)
        if result.shape != self.shape:
            raise ShapeError(f"{name}: a result of shape {result.shape} does not fit in an array of {self.shape}")
        if result.dtype in WIDE and result.dtype.kind in "iu" and self.dtype.kind in "iu":
            result = result._fitted(self.dtype)
        if result.dtype != self.dtype:
            raise DTypeError(f"{name}: a result of {result.dtype} does not fit in an array of {self.dtype}")
        self._become(result)
        return self

    return plain, _operator(name, reflected=True), assigning


class Array:
    """A lazy array on the GPU, of any of the array API standard's 13 types. Make one with `asarray`.

    An array is a value. There are no views, so writing into one never changes another.
    """

    __array_priority__ = 100  # So that numpy leaves `ndarray + Array` to this class.
    _frozen = False  # Whether it is like a number, as an integer total is: then `total += x` binds a new array.

    # numpy's methods, which _numpy.py adds, as the functions behind them need this class.
    all: Method
    any: Method
    argmax: Method
    argmin: Method
    conj: Method
    cumprod: Method
    cumsum: Method
    dot: Method
    max: Method
    mean: Method
    min: Method
    prod: Method
    std: Method
    sum: Method
    var: Method

    def __init__(self, handle: _core.Handle, device: Context) -> None:
        self._handle = handle
        self._device = device

    def _become(self, value: Array) -> None:
        # No two arrays share a handle, as an assignment may write into the storage that only one handle holds.
        self._handle = value.evaluate()._handle.copy()

    # Where several operands meet, the methods from here to `_apply` are those of the one that `leader` picks.

    def _precedence(self) -> int:
        return 3 if self.dtype in WIDE else 0 if self.dtype in BASIC else 1

    def _is_basic(self) -> bool:
        """Whether `@` takes it as float32."""
        return self.dtype in BASIC

    def _traits(self) -> tuple[bool, ...]:
        """What the constructor needs beyond a handle and a device."""
        return ()

    def _new(self, handle: _core.Handle) -> Array:
        """A result that was computed from this array."""
        return Array(handle, self._device)

    def _operand(self, x: Operand) -> Array:
        """Another operand as an array. Host data keeps its type beside a 64-bit array, or one of that type."""
        if isinstance(x, Array):
            return x
        own = _dtypes.kept(x := np.asanyarray(x))
        keep = own is not None and (self.dtype in WIDE or own == self.dtype)
        return asarray(x, own if keep else None, device=self._device)

    def _common(self, operands: Sequence[Array | Number]) -> NumpyType:
        """The type that the operands promote to."""
        return _dtypes.common([x.dtype if isinstance(x, Array) else x for x in operands])

    def _fitted(self, dtype: NumpyType) -> Array:
        """The elements converted for storing in an array of another type. 64-bit integers must fit an integer type."""
        if self.dtype in WIDE and self.dtype.kind in "iu" and dtype.kind in "iu" and dtype != self.dtype:
            limits = np.iinfo(dtype)
            if True in (outside := (self.evaluate() < limits.min) | (self > limits.max)):
                raise ArgumentError(f"{self[outside][0]} does not fit in {dtype}; use astype to wrap or round it")
        return self.astype(dtype)

    def _apply(self, name: str, operands: Sequence[Array | Number]) -> Array:
        """An elementwise operation."""
        handles = [x._handle for x in operands if isinstance(x, Array)]
        for i, x in enumerate(operands):
            if not isinstance(x, Array):
                if isinstance(x, int) and not -(2**63) <= x < 2**64 and not _core.compares(name):
                    # The engine gets so large an integer as a float, which must not make the result one.
                    _core.scalar(x, TO_CORE[_dtypes.common([self.dtype, x], name)])
                return self._new(_core.apply_with_number(name, handles[0], x, i == 0))
        return self._new(_core.apply(name, handles))

    @property
    def device(self) -> Context:
        return self._device

    @property
    def dtype(self) -> NumpyType:
        return FROM_CORE[self._handle.dtype()]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._handle.shape())

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return self._handle.size()

    @property
    def T(self) -> Array:
        """The array with its axes reversed."""
        return self._new(_core.transpose(self._handle, range(self.ndim)[::-1]))

    @property
    def mT(self) -> Array:
        """The array with its last two axes swapped."""
        if self.ndim < 2:
            raise ShapeError(f"matrix_transpose: needs two axes, not shape {self.shape}")
        return self._new(_core.transpose(self._handle, [*range(self.ndim - 2), self.ndim - 1, self.ndim - 2]))

    @property
    def real(self) -> Array:
        """The real part of each element."""
        return apply("real", self)

    @property
    def imag(self) -> Array:
        """The imaginary part of each element."""
        return apply("imag", self)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """The elements in another type. Floats go to integers toward zero and saturate, with NaN as 0."""
        if not copy and _dtypes.requested(dtype) == self.dtype:
            return self
        return Array(_core.astype(self._handle, TO_CORE[_dtypes.requested(dtype)]), self._device)

    def reshape(self, *shape: int | Sequence[int]) -> Array:
        """The same elements in another shape; one length may be -1."""
        return self._new(_core.reshape(self._handle, [length for part in shape for length in integers(part)]))

    def ravel(self) -> Array:
        """The elements as a vector."""
        return self.reshape(-1)

    flatten = ravel

    def copy(self) -> Array:
        """An array that later writes to this one leave as it is. No elements are copied until then."""
        return self.__copy__()

    def evaluate(self) -> Array:
        """Stores the elements on the GPU now, so that later uses do not compute them again."""
        _core.evaluate((self._handle,))
        return self

    def to_device(self, device: Context, /, *, stream: None = None) -> Array:
        """The array in another context, copied through the host."""
        if stream is not None:
            raise ArgumentError("to_device: there are no streams")
        if device is self._device:
            return self
        moved = asarray(self.to_numpy(), self.dtype, device=device)
        return type(self)(moved._handle, moved._device)

    def to_numpy(self) -> NDArray[Any]:
        """Evaluates the array and copies it to the host."""
        values = np.empty(self.size, self.dtype)
        self._handle.read(values.view(np.uint8))
        return values.reshape(self.shape)

    def tolist(self) -> Any:
        return self.to_numpy().tolist()

    def item(self) -> Any:
        """The only element, as a Python number."""
        if (basic := self._handle.item()) is not None:
            return basic
        if self.size != 1:
            raise ShapeError(f"an array of shape {self.shape} is not a single value")
        return self.to_numpy().item()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ArgumentError("an array on the GPU cannot reach numpy without a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> types.ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ArgumentError(f"the array API's version is one of {API_VERSIONS}, not {api_version!r}")
        return importlib.import_module("texelate.array_api")

    def __dlpack__(
        self,
        /,
        *,
        stream: None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A copy on the host, since DLPack cannot describe a texture."""
        if copy is False or dl_device not in (None, DLPACK_HOST):
            raise BufferError("an array on the GPU is exported only as a copy on the host")
        versioned: dict[str, Any] = {} if max_version is None else {"max_version": max_version}
        return self.to_numpy().__dlpack__(stream=stream, **versioned)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        return DLPACK_HOST

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.ndim != 0 or self.dtype.kind not in "iu":
            raise DTypeError(f"an array of {self.dtype} and shape {self.shape} is not an integer")
        return int(self)

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return map(self.evaluate().__getitem__, range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool(self._new(_core.reduce("any", (self == value)._handle, None, False, False, 0)))

    def __repr__(self) -> str:
        if self.size > 1 << 20:
            return f"Array(shape={self.shape}, dtype={self.dtype})"
        return f"Array({np.array2string(self.to_numpy(), separator=', ', prefix='Array(')}, dtype={self.dtype})"

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if self.ndim == 0 else format(repr(self), spec)

    def __copy__(self) -> Array:
        return self._new(self._handle.copy())

    def __deepcopy__(self, memo: object) -> Array:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return asarray, (self.to_numpy(), self.dtype)

    def __getitem__(self, key: Any) -> Array:
        return _indexing.select(self, _key(key, self._device))

    def __setitem__(self, key: Any, values: Operand) -> None:
        if isinstance(values, NUMBERS):
            value = number(values)
            value = int(value) if isinstance(value, float) and self.dtype.kind in "iu" else value
            new = self._new(_core.full(self._device._handle, (), value, TO_CORE[self.dtype]))
        else:
            new = placed(values, self._device, self.dtype)
        self._become(_indexing.replace(self, _key(key, self._device), new))

    def __pos__(self) -> Array:
        return self.__copy__()

    def __neg__(self) -> Array:
        return apply("negative", self)

    def __abs__(self) -> Array:
        return apply("abs", self)

    def __invert__(self) -> Array:
        return apply("bitwise_invert", self)

    def __matmul__(self, other: Operand) -> Array:
        return matmul(self, other)

    def __rmatmul__(self, other: Operand) -> Array:
        return matmul(other, self)

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("bitwise_right_shift")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __eq__, __ne__ = _operator("equal_to"), _operator("not_equal_to")  # type: ignore[assignment]


def asarray(
    obj: Operand, /, dtype: DTypeLike | None = None, *, device: Context | None = None, copy: bool | None = None
) -> Array:
    """Copies numbers in any layout to the GPU, in a 32-bit type unless `dtype` asks for another.

    So float64 is rounded to float32, and int64 must fit in int32. Without `dtype` or `copy`, an array on that device
    is returned itself. With `copy=False` nothing else will do.
    """
    if copy is False and not (
        isinstance(obj, Array) and device in (None, obj.device) and _dtypes.requested(dtype, obj.dtype) == obj.dtype
    ):
        raise ArgumentError("asarray: copy=False needs an array that is on that device and of that type already")
    if isinstance(obj, Array):
        moved = obj if device is None else obj.to_device(device)
        if dtype is None or copy is False:
            return moved.copy() if copy else moved
        return moved._fitted(_dtypes.requested(dtype))
    if isinstance(obj, np.ma.MaskedArray):
        raise DTypeError("arrays have no mask; fill the masked array first, as with .filled(numpy.nan)")
    values = _dtypes.narrowed(obj, None if dtype is None else _dtypes.requested(dtype))
    device = resolve(device)
    return Array(
        _core.upload(device._handle, TO_CORE[values.dtype], values.ravel().view(np.uint8), values.shape), device
    )


def evaluate(*arrays: Array) -> None:
    """Stores several arrays on the GPU now. Reductions of one input share a pass."""
    _core.evaluate([x._handle for x in arrays])


def explain(*arrays: Array) -> str:
    """The passes that evaluating the arrays would run, with their sizes and their kernels' own GLSL."""
    return _core.explain([x._handle for x in arrays])


def explain_shaders(*arrays: Array) -> str:
    """The same passes with the whole text of each shader, as the driver gets it."""
    return _core.explain_shaders([x._handle for x in arrays])


def integers(given: int | Sequence[int]) -> list[int]:
    """One integer or several, as a list."""
    try:
        return [operator.index(given)]  # type: ignore[arg-type]
    except TypeError:
        return [operator.index(each) for each in given]  # type: ignore[union-attr]


def device_of(*operands: object) -> Context:
    return resolve(next((x.device for x in operands if isinstance(x, Array)), None))


def placed(x: Operand, device: Context, dtype: NumpyType | None = None) -> Array:
    """An array stays where it is, and anything else goes to the device."""
    return asarray(x, dtype=dtype, device=None if isinstance(x, Array) else device)


def converted(x: Operand, dtype: DTypeLike | None) -> Array:
    """`astype` of any operand. Host data that is bound for a 64-bit type is not narrowed on its way."""
    if dtype is None:
        return asarray(x)
    if not isinstance(x, Array):
        x = asarray(x, _dtypes.kept(np.asarray(x)) if _dtypes.requested(dtype) in WIDE else None)
    return x.astype(dtype)


def leader(*operands: Operand) -> Array:
    """The array whose rules the operands follow: the first of the widest, or else a stand-in of type bool."""
    arrays = [x for x in operands if isinstance(x, Array)]
    if not arrays:
        device = resolve(None)
        return Array(_core.full(device._handle, (), False, TO_CORE[_dtypes.bool_]), device)
    return max(arrays, key=lambda x: x._precedence()) if arrays[1:] else arrays[0]


def together(*operands: Operand) -> list[Array]:
    """The operands as arrays. Those still on the host go where the arrays are."""
    return list(map(leader(*operands)._operand, operands))


def _single(x: Operand, device: Context) -> Array:
    """An operand as float32, for the methods that have no other type. They do not round a wider array unasked."""
    if isinstance(x, Array) and not x._is_basic() and (x.dtype in WIDE or x.dtype.kind == "c"):
        advice = "x.real.astype" if x.dtype.kind == "c" else "x.astype"
        raise DTypeError(f"distances are in float32, which does not hold {x.dtype}; pass {advice}(tx.float32)")
    return placed(x, device, float32)


def floats(*operands: Operand) -> list[Array]:
    device = device_of(*operands)
    return [_single(x, device) for x in operands]


def promoted(lead: Array, operands: Sequence[Operand]) -> list[_core.Handle]:
    """The operands of a join or a choice, in one type. Numbers become uniforms."""
    given = [number(x) if isinstance(x, NUMBERS) else lead._operand(x) for x in operands]
    dtype = lead._common(given)
    return [x._fitted(dtype)._handle if isinstance(x, Array) else _core.scalar(x, TO_CORE[dtype]) for x in given]


def matmul(x1: Operand, x2: Operand, /) -> Array:
    """x1 @ x2, for vectors, matrices and stacks of them. bool, int32 and uint32 alone give float32."""
    # The commonest operands need none of the rules below, which take longer than a small product.
    if type(x1) is Array and type(x2) is Array and x1._handle.is_float32() and x2._handle.is_float32():
        return Array(_core.matmul(x1._handle, x2._handle), x1._device)
    if all(x._is_basic() if isinstance(x, Array) else not np.iscomplexobj(x) for x in (x1, x2)):
        a, b = floats(x1, x2)
        return a._new(_core.matmul(a._handle, b._handle))
    a, b = together(x1, x2)
    return leader(a, b)._new(_core.matrix_product(a._handle, b._handle))


def _key(key: Any, device: Context) -> _indexing.Key:
    """The parts of an index, with lists and numpy's arrays on the GPU."""

    def part(given: Any) -> Any:
        if given is None or given is Ellipsis or isinstance(given, slice | Array):
            return given
        if isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim):
            return asarray(given, device=device)
        if isinstance(given, bool | np.bool_) or not hasattr(given, "__index__"):
            raise IndexingError(f"an index is an integer, a slice, None, ... or an array, not {given!r}")
        return operator.index(given)

    return [part(given) for given in (key if isinstance(key, tuple) else (key,))]


def apply(name: str, *operands: Operand) -> Array:
    """Applies the elementwise operation that the engine knows by this name."""
    if len(operands) == 1 and type(x := operands[0]) is Array:
        return Array(_core.apply(name, (x._handle,)), x._device)
    if all(isinstance(x, NUMBERS) for x in operands):
        operands = (asarray(operands[0]), *operands[1:])
    lead = leader(*operands)
    return lead._apply(name, [number(x) if isinstance(x, NUMBERS) else lead._operand(x) for x in operands])
