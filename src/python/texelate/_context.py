"""Devices, and the contexts that hold arrays."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, NoReturn

from . import _core
from ._errors import ContextError


class DeviceInfo(NamedTuple):
    """One GPU, or a software renderer. `memory_bytes` is 0 where the driver does not say."""

    number: int
    vendor: str
    renderer: str
    version: str
    compute: bool
    software: bool
    memory_bytes: int


def devices() -> list[DeviceInfo]:
    """The devices that a Context can use, real GPUs first."""
    return [DeviceInfo(*fields) for fields in _core.devices()]


class _OpenScopes(list[_core.Scope]):
    """The scopes that one thread has entered. When the thread ends it leaves them, as no other thread can."""

    def __del__(self) -> None:
        for held in reversed(self):
            held.leave()


_this_thread = threading.local()


class Context:
    """An OpenGL context with no window. Any thread may use it; calls take turns.

    What is left open comes from TEXELATE_BACKEND and TEXELATE_DEVICE. `memory_limit` is in bytes. `texture_side` bounds
    a page, in texels, and from `large_work` multiply-adds on a job gets kernels that are quicker but compile slowly.
    """

    def __init__(
        self,
        *,
        backend: Literal["auto", "fragment", "compute"] = "auto",
        device: int | None = None,
        memory_limit: int | None = None,
        texture_side: int | None = None,
        large_work: int | None = None,
    ) -> None:
        self._handle = _core.headless(backend, device, memory_limit, texture_side, large_work)

    @property
    def info(self) -> DeviceInfo:
        """The device that it runs on."""
        return DeviceInfo(*self._handle.device())

    @property
    def backend(self) -> str:
        """The back end in use: "fragment" or "compute"."""
        return self._handle.backend()

    @property
    def has_float64(self) -> bool:
        """Whether the driver's doubles work. If not, float64 and complex128 raise a DTypeError."""
        return self._handle.has_float64()

    def counters(self) -> dict[str, int]:
        """What it has done so far, and what it holds now."""
        return dict(self._handle.counters())

    def synchronize(self) -> None:
        """Waits until the GPU has done all the work given to it."""
        self._handle.synchronize()

    def trim(self) -> None:
        """Frees the idle textures."""
        self._handle.trim()

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Keeps the context for this thread through a `with` block, which makes a loop of small calls quicker.

        Leaving it on another thread than entered it, as a generator may, raises a ContextError.
        """
        held = _core.Scope()
        held.enter(self._handle)
        vars(_this_thread).setdefault("scopes", _OpenScopes()).append(held)
        try:
            yield
        finally:
            held.leave()
            if held not in getattr(_this_thread, "scopes", ()):
                raise ContextError("a context's scope must be left on the thread that entered it")
            _this_thread.scopes.remove(held)

    def __repr__(self) -> str:
        return f"<texelate.Context on {self.info.renderer}, {self.backend} back end>"

    def __copy__(self) -> Context:
        return self

    def __deepcopy__(self, memo: object) -> Context:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a texelate.Context cannot be pickled; make one in each process")


_default: Context | None = None
_default_lock = threading.Lock()


def default_context() -> Context:
    """The context of arrays that name no device. It is made at its first use, not on import."""
    global _default
    if _default is None:
        with _default_lock:
            _default = _default or Context()
    return _default


def set_default_context(context: Context) -> None:
    """Makes later arrays go to this context."""
    global _default
    _default = resolve(context)


def resolve(device: Context | None) -> Context:
    if device is not None and not isinstance(device, Context):
        raise TypeError(f"device must be a texelate.Context, such as tx.Context(device=0), not {device!r}")
    return device or default_context()
