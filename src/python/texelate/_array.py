"""The array type, its operators, and the way in from numpy."""

from __future__ import annotations

import functools
import math
import operator
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _dtypes, _indexing
from ._context import Context, resolve
from ._dtypes import FROM_CORE, TO_CORE, NumpyType, float32, int32
from ._errors import ArgumentError, DTypeError, IndexingError, ShapeError

Operand: TypeAlias = "Array | ArrayLike"
Operator: TypeAlias = "Callable[[Array, Operand], Array]"
Method: TypeAlias = "Callable[..., Array]"
Axes: TypeAlias = int | Sequence[int] | None
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

NUMBERS = (int, float, np.bool_, np.integer, np.floating)


def variant(general: Callable[Concatenate[str, Arguments], Result], name: str, doc: str) -> Callable[Arguments, Result]:
    """A public function, made from one that takes that function's name before its arguments."""
    # Python's messages about wrong arguments name the function that they reach, so that is a renamed copy.
    renamed = types.FunctionType(general.__code__, general.__globals__, argdefs=general.__defaults__)
    renamed.__kwdefaults__, renamed.__qualname__ = general.__kwdefaults__, name

    @functools.wraps(functools.partial(general, name))  # This gives it a signature without the name.
    def function(*arguments: Any, **keywords: Any) -> Any:
        return renamed(name, *arguments, **keywords)

    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = general.__module__, doc
    return function


def _operator(name: str, reflected: bool = False) -> Operator:
    def method(self: Array, other: Operand) -> Array:
        # The commonest operands need none of the rules in `apply`, which take longer than a small pass.
        if type(self) is Array:
            if type(other) is Array and not reflected:
                return Array(_core.apply(name, (self._handle, other._handle)), self._device)
            if (type(other) is float or type(other) is int) and self._handle.holds_floats():
                return Array(_core.apply_with_number(name, self._handle, float(other), reflected), self._device)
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
        if result.dtype.itemsize == 8 and self.dtype.kind in "iu":
            result = result._fitted(self.dtype)
        if result.dtype != self.dtype:
            raise DTypeError(f"{name}: a result of {result.dtype} does not fit in an array of {self.dtype}")
        self._become(result)
        return self

    return plain, _operator(name, reflected=True), assigning


class Array:
    """A lazy array of float32, int32, uint32 or bool on the GPU. Make one with `asarray`.

    An array is a value. There are no views, so writing into one never changes another.
    """

    __array_priority__ = 100  # So that numpy leaves `ndarray + Array` to this class.
    _frozen = False  # Whether it is like a number, as an integer total is: then `total += x` binds a new array.

    # numpy's methods, which _numpy.py adds, as the functions behind them need this class.
    all: Method
    any: Method
    argmax: Method
    argmin: Method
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

    def _new(self, handle: _core.Handle) -> Array:
        return Array(handle, self._device)

    def _become(self, value: Array) -> None:
        # No two arrays share a handle, as an assignment may write into the storage that only one handle holds.
        self._handle = value.evaluate()._handle.copy()

    def _fitted(self, dtype: NumpyType) -> Array:
        """The elements converted for storing in an array of another type."""
        return self.astype(dtype)

    def _joined(self, join: Callable[..., Array], parts: Sequence[Operand]) -> Array:
        """A function that only picks among the parts' elements, by the rules of this class."""
        return join(*parts)

    def _apply(self, name: str, operands: Sequence[Operand]) -> Array:
        """An elementwise operation, by the rules of this class."""
        if _core.compares(name):
            operands = [_comparable(x, self.dtype) for x in operands]
        if self.dtype in (int32, _dtypes.uint32):
            for i, x in enumerate(operands):
                if isinstance(x, float | np.floating):
                    return self._new(_core.apply_with_number(name, self._handle, float(x), i == 0))
        return self._new(_core.apply(name, promoted(operands, self._device, name)))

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
        return math.prod(self.shape)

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

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """The elements in another type. Floats go to integers toward zero and saturate, with NaN as 0."""
        if not copy and _dtypes.requested(dtype) == self.dtype:
            return self
        return self._new(_core.astype(self._handle, TO_CORE[_dtypes.requested(dtype)]))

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
        _core.evaluate(self._stored())
        return self

    def _stored(self) -> Sequence[_core.Handle]:
        return [self._handle]

    def _rebuilder(self) -> Callable[[Iterator[Array]], Array]:
        """What makes an array of this kind from the arrays that store it."""
        return next

    def to_device(self, device: Context, /) -> Array:
        """The array in another context, copied through the host."""
        return self if device is self._device else asarray(self.to_numpy(), device=device)

    def to_numpy(self) -> NDArray[Any]:
        """Evaluates the array and copies it to the host."""
        values = np.empty(self.size, self.dtype)
        self._handle.read(values.view(np.uint8))
        return values.reshape(self.shape)

    def tolist(self) -> Any:
        return self.to_numpy().tolist()

    def item(self) -> Any:
        """The only element, as a Python number."""
        if type(self) is Array and self._handle.size() == 1:
            return self._handle.item()
        if self.size != 1:
            raise ShapeError(f"an array of shape {self.shape} is not a single value")
        return self.to_numpy().item()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ArgumentError("an array on the GPU cannot reach numpy without a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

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
        return asarray, (self.to_numpy(),)

    def __getitem__(self, key: Any) -> Array:
        return _indexing.select(self, _key(key, self._device))

    def __setitem__(self, key: Any, values: Operand) -> None:
        if isinstance(values, NUMBERS):
            number = float(values if self.dtype.kind in "fb" else int(values))
            new = self._new(_core.full(self._device._handle, (), number, TO_CORE[self.dtype]))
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
        a, b = floats(self, other)
        return a._new(_core.matmul(a._handle, b._handle))

    def __rmatmul__(self, other: Operand) -> Array:
        return asarray(other, device=self._device) @ self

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
    """Copies numbers in any layout to the GPU. float64 is rounded to float32, and int64 must fit in int32.

    Without `dtype` or `copy`, an array on that device is returned itself. With `copy=False` nothing else will do.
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
    values = _dtypes.narrowed(np.asarray(obj), None if dtype is None else _dtypes.requested(dtype))
    device = resolve(device)
    return Array(
        _core.upload(device._handle, TO_CORE[values.dtype], values.ravel().view(np.uint8), values.shape), device
    )


def evaluate(*arrays: Array) -> None:
    """Stores several arrays on the GPU now. Reductions of one input share a pass."""
    _core.evaluate([handle for x in arrays for handle in x._stored()])


def explain(*arrays: Array) -> str:
    """The passes that evaluating the arrays would run, with their sizes and their kernels' own GLSL."""
    return _core.explain([handle for x in arrays for handle in x._stored()])


def explain_shaders(*arrays: Array) -> str:
    """The same passes with the whole text of each shader, as the driver gets it."""
    return _core.explain_shaders([handle for x in arrays for handle in x._stored()])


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


def together(*operands: Operand, dtype: NumpyType | None = None) -> list[Array]:
    """The operands as arrays. Those still on the host go where the first array is."""
    device = device_of(*operands)
    return [placed(x, device, dtype) for x in operands]


def uniform_or_array(x: Operand, device: Context) -> _core.Handle:
    """A number as a uniform of its own type, and anything else as an array."""
    if isinstance(x, NUMBERS):
        return _core.scalar(float(x), TO_CORE[_dtypes.uint32 if isinstance(x, np.uint32) else _dtypes.of_number(x)])
    return placed(x, device)._handle


def floats(*operands: Operand) -> list[Array]:
    return together(*operands, dtype=float32)


def promoted(operands: Sequence[Operand], device: Context, operation: str = "") -> list[_core.Handle]:
    """The operands of an elementwise operation, or else of a join. Numbers get the type that the engine works in."""
    given = [x if isinstance(x, (Array, *NUMBERS)) else asarray(x, device=device) for x in operands]
    types = [x.dtype if isinstance(x, Array) else _dtypes.of_number(x) for x in given]
    common = _core.operand_type(operation, [TO_CORE.get(dtype, _core.DType.int32) for dtype in types])
    return [
        (x.astype(float32) if FROM_CORE[common] == float32 and x.dtype.itemsize == 8 else x)._handle
        if isinstance(x, Array)
        else _core.scalar(float(x), common)
        for x in given
    ]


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


def _comparable(x: Operand, dtype: NumpyType) -> Operand:
    """An integer beyond a 32-bit type compares with its elements as an infinity would."""
    if isinstance(x, int | np.integer) and dtype in (int32, _dtypes.uint32):
        limits = np.iinfo(dtype)
        return -math.inf if int(x) < limits.min else math.inf if int(x) > limits.max else x
    return x


def apply(name: str, *operands: Operand) -> Array:
    """Applies the elementwise operation that the engine knows by this name."""
    if len(operands) == 1 and type(x := operands[0]) is Array:
        return Array(_core.apply(name, (x._handle,)), x._device)
    if all(isinstance(x, NUMBERS) for x in operands):
        operands = (asarray(operands[0]), *operands[1:])
    if not any(isinstance(x, Array) for x in operands):
        operands = tuple(x if isinstance(x, NUMBERS) else asarray(x) for x in operands)
    return widest(*operands)._apply(name, operands)


def widest(*operands: Operand) -> Array:
    """The first 64-bit array among the operands, or else the first array."""
    return max((x for x in operands if isinstance(x, Array)), key=lambda x: x.dtype.itemsize == 8)
