"""How Texelate, PyTorch and the C++ libraries each run a job, and the job that is one function of a few arrays."""

import ctypes
import functools
import importlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from harness import Absent, Job, Peer, Setup, Trial, expect_close
from numpy.typing import NDArray

import texelate as tx

Parts = Sequence[NDArray[Any]]
Inputs = Callable[[], Parts]
# A function of a module (texelate, numpy or torch) and of that module's arrays.
Function = Callable[..., Any]
DEVICE = "cuda"
_contexts: dict[Any, tx.Context] = {}
_uploads: dict[str, dict[Any, tuple[NDArray[Any], Any]]] = {}


def use(backend: Any) -> tx.Context:
    """Makes the context of a back end the default one."""
    if backend not in _contexts:
        _contexts[backend] = tx.Context(backend=backend)
    tx.set_default_context(_contexts[backend])
    return _contexts[backend]


def installed(name: str) -> Any:
    """A peer's module. One that is there but fails to import is a failure, and not an absence."""
    if importlib.util.find_spec(name) is None:
        raise Absent(name)
    return importlib.import_module(name)


def pytorch() -> Any:
    """PyTorch with a GPU, in full float32."""
    # No compiler stays behind to disturb the clock, and no tuning is kept from when the GPU was shared.
    os.environ.update(TORCHINDUCTOR_COMPILE_THREADS="1", TORCHINDUCTOR_AUTOTUNE_LOCAL_CACHE="0")
    torch = installed("torch")
    if not torch.cuda.is_available():
        raise Absent("CUDA")
    torch.backends.cuda.matmul.allow_tf32 = False
    return torch


def free_memory(inputs_too: bool = False) -> None:
    if inputs_too:
        _uploads.clear()
    for context in _contexts.values():
        context.trim()
    if "torch" in sys.modules:
        sys.modules["torch"].cuda.empty_cache()


def uploaded(tool: str, upload: Callable[[NDArray[Any]], Any], arrays: Parts) -> list[Any]:
    """A tool's copies of some inputs. The last three are kept, as the next job often takes the same."""
    kept, copies = _uploads.setdefault(tool, {}), []
    for x in arrays:
        key = x.ctypes.data, x.shape, x.dtype
        # Holding x keeps its address from being used again.
        kept[key] = kept.pop(key) if key in kept else (x, upload(x))
        copies.append(kept[key][1])
        if len(kept) > 3:
            del kept[next(iter(kept))]
    return copies


def tensors(arrays: Parts) -> list[Any]:
    return uploaded("PyTorch", functools.partial(pytorch().as_tensor, device=DEVICE), arrays)


def parts_of(result: Any) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)


def on_host(result: Any) -> Parts:
    def from_torch(tensor: Any) -> NDArray[Any]:
        host = np.empty(tensor.shape, str(tensor.dtype).removeprefix("torch."))  # numpy's huge pages fill quicker.
        sys.modules["torch"].from_numpy(host).copy_(tensor)
        return host

    return [from_torch(part) if hasattr(part, "cpu") else np.asarray(part) for part in parts_of(result)]


def texelate_trial(gpu: tx.Context, function: Function, arguments: Sequence[Any], steps: int = 1) -> Trial:
    """Runs until the result is on the host, or until it is stored and the GPU is idle."""

    def call() -> Any:
        result = function(tx, *arguments)
        if isinstance(result, (tx.Array, tuple)):
            tx.evaluate(*parts_of(result))
            gpu.synchronize()
        return result

    return Trial(call, on_host, steps)


def torch_trial(torch: Any, function: Function, arguments: Sequence[Any], steps: int = 1) -> Trial:
    """The same for PyTorch."""

    def call() -> Any:
        result = function(torch, *arguments)
        if isinstance(result, (torch.Tensor, tuple)):
            torch.cuda.synchronize()
        return result

    return Trial(call, on_host, steps)


@contextmanager
def in_texelate(function: Function, inputs: Inputs, held: bool, backend: str) -> Iterator[Trial]:
    gpu = use(backend)
    with gpu.scope() if held else nullcontext():
        yield texelate_trial(gpu, function, uploaded(backend, lambda x: tx.asarray(x, x.dtype).evaluate(), inputs()))


@contextmanager
def in_torch(function: Function, inputs: Inputs) -> Iterator[Trial]:
    torch = pytorch()
    yield torch_trial(torch, function, tensors(inputs()))


@contextmanager
def in_compiled_torch(function: Function, inputs: Inputs) -> Iterator[Trial]:
    """Compiles a function for these very shapes. It must return a tensor; a single number is read as the rest are."""
    torch = pytorch()
    compiled = torch.compile(function, dynamic=False, fullgraph=True)

    def call(*arguments: Any) -> Any:
        result = compiled(*arguments)
        return result if result.ndim else result.item()

    yield torch_trial(torch, call, tensors(inputs()))


@functools.cache
def library(path: Path) -> ctypes.CDLL:
    """A library with the interface of native.hpp."""

    def raise_message(message: Any, *_: Any) -> Any:
        if message is not None:
            raise (Absent if message == b"absent" else RuntimeError)(message.decode())

    loaded = ctypes.CDLL(str(path))
    for name in "prepare", "run", "fetch", "part", "release":
        function = getattr(loaded, f"bench_{name}")
        function.restype, function.errcheck = ctypes.c_char_p, raise_message
    return loaded


@contextmanager
def in_native(setup: Setup, name: str, inputs: Inputs, tool: str) -> Iterator[Trial]:
    """A job of thrust.cu or texelate.cpp. The tool is Thrust, CUB, the plain loop or one of our back ends."""
    cuda = tool in ("Thrust", "CUB")
    path = setup.programs / ("libthrust-bench.so" if cuda else "libtexelate-bench.so")
    if not path.exists():
        raise Absent(f"{path} has not been built")
    native, vectors = library(path.resolve()), inputs()

    def part(index: int) -> NDArray[Any]:
        kind, start, count = ctypes.c_char_p(), ctypes.c_void_p(), ctypes.c_int64()
        native.bench_part(index, *map(ctypes.byref, (kind, start, count)))
        memory = (ctypes.c_char * count.value).from_address(start.value or 0)
        return np.frombuffer(memoryview(memory), (kind.value or b"").decode()).copy()

    def fetch(_: None) -> Parts:
        native.bench_fetch(ctypes.byref(count := ctypes.c_int()))
        return [part(index) for index in range(count.value)]

    a, b = [*(ctypes.c_void_p(vector.ctypes.data) for vector in vectors), None][:2]
    native.bench_prepare(tool.encode(), name.encode(), a, b, ctypes.c_int64(vectors[0].size))
    try:
        yield Trial(native.bench_run, fetch)
    finally:
        native.bench_release()


def native_peers(setup: Setup, name: str, inputs: Inputs, *tools: str) -> list[tuple[str, Peer]]:
    return [(tool, functools.partial(in_native, setup, name, inputs, tool)) for tool in tools]


def array_job(
    name: str,
    title: str,
    size: str,
    inputs: Inputs,
    function: Function,
    eager: Function | None = None,
    *,
    compiled: Function | None = None,
    peers: Sequence[tuple[str, Peer]] = (),
    reference: Function | None = None,
    view: Callable[..., Parts] | None = None,
    tolerance: float = 1e-5,
    held: bool = False,
) -> Job:
    """A job that Texelate runs as `function`, and PyTorch as `eager`, as `compiled`, or as the quicker of the two.

    numpy runs `function` too, in float64, unless there is a `reference`. Where a result is not unique, `view` takes its
    parts and then the inputs, and returns what is. With `held`, the context stays current through the job.
    """

    def compare(ours: Parts, theirs: Parts) -> None:
        if view:
            ours, theirs = view(*ours, *inputs()), view(*theirs, *inputs())
        for got, wanted in zip(ours, theirs, strict=True):
            expect_close(got, wanted, tolerance)

    def verify(ours: Parts) -> None:
        wide = [x.astype(np.float64) if x.dtype.kind == "f" else x for x in inputs()]
        with np.errstate(divide="ignore"):
            compare(ours, on_host((reference or function)(np, *wide)))

    ways: list[tuple[str, Peer]] = [
        ("PyTorch", functools.partial(run, way, inputs))
        for run, way in ((in_torch, eager), (in_compiled_torch, compiled))
        if way
    ]
    ours = functools.partial(in_texelate, function, inputs, held)
    return Job(name, title, size, ours, [*ways, *peers], compare, verify)
