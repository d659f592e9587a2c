"""The jobs on arrays. In each function `xp` is Texelate or numpy, and `t` is PyTorch."""

import functools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import data
import numpy as np
import tools
from harness import Job, Setup, Trial
from tools import Function, Inputs, Parts, array_job, native_peers

# The length of reduce_by_key's runs, as in native.hpp.
RUN_LENGTH = 100


def uniform(setup: Setup, *shape: int, count: int = 1) -> Inputs:
    return lambda: [data.uniform(tuple(map(setup.size, shape)), seed + 1) for seed in range(count)]


def vector_job(
    setup: Setup, name: str, title: str, n: int, count: int, *functions: Function, native: str = "", **options: Any
) -> Job:
    """A job on `count` vectors of n floats. `native` lists its peers in C++. Long vectors hold the context."""
    power = n.bit_length() - 1
    key, size = (power, f"2^{power}") if n == 2**power else (n, f"{n:,}")
    inputs = options.pop("inputs", uniform(setup, n, count=count))
    options.setdefault("peers", native_peers(setup, name, inputs, *native.split()))
    options.setdefault("held", n > 2**27)
    return array_job(f"{name}:{key}", title, size, inputs, *functions, **options)


def matrix_job(
    setup: Setup, name: str, title: str, shape: tuple[int, int], *functions: Function, **options: Any
) -> Job:
    rows, cols = shape
    return array_job(
        f"{name}:{rows}:{cols}", title, f"{rows:,} x {cols:,}", uniform(setup, *shape), *functions, **options
    )


def along_axis(setup: Setup, name: str, shape: tuple[int, int], axis: int, **options: Any) -> Job:
    def reduce(xp: Any, m: Any) -> Any:
        return xp.sum(m, axis=axis) if name == "sum" else xp.linalg.vector_norm(m, axis=axis)

    # PyTorch's own kernel is slow on short rows.
    compiled = reduce if shape[axis] <= 16 else None
    job = matrix_job(
        setup, f"axis_{name}", f"{name} along axis {axis}", shape, reduce, reduce, compiled=compiled, **options
    )
    return replace(job, name=f"{job.name}:{axis}")


def total(setup: Setup, n: int) -> Job:
    native = "CUB Thrust loop" if n <= 2**26 and n.bit_count() == 1 else "CUB Thrust"
    return vector_job(
        setup, "sum", "sum", n, 1, lambda xp, a: float(xp.sum(a)), lambda t, a: a.sum().item(), native=native
    )


def stored(setup: Setup, name: str, n: int) -> Job:
    def apply(xp: Any, a: Any) -> Any:
        return getattr(xp, name)(a)

    return vector_job(setup, name, name, n, 1, apply, apply)


def norm(order: int) -> Function:
    return lambda xp, a: float(xp.linalg.vector_norm(a, ord=order))


def fused_norm(setup: Setup, n: int) -> Job:
    return vector_job(
        setup, "fused_norm", "norm(a - b * c)", n, 3, lambda xp, a, b, c: float(xp.linalg.vector_norm(a - b * c)),
        compiled=lambda t, a, b, c: t.linalg.vector_norm(a - b * c),
    )  # fmt: skip


def cumsum(setup: Setup, n: int) -> Job:
    # The peer's running total is not compensated.
    functions = (lambda xp, a: xp.cumulative_sum(a), lambda t, a: a.cumsum(0))
    return vector_job(setup, "cumsum", "cumsum", n, 1, *functions, tolerance=1e-4)


def select(xp: Any, a: Any) -> Any:
    return a[a > 0.5]


def softmax(xp: Any, m: Any) -> Any:
    powers = xp.exp(m - xp.max(m, axis=1, keepdims=True))
    return powers / xp.sum(powers, axis=1, keepdims=True)


def stencil(xp: Any, m: Any) -> Any:
    return m[:-2, 1:-1] + m[2:, 1:-1] + m[1:-1, :-2] + m[1:-1, 2:] - 4 * m[1:-1, 1:-1]


def distances(xp: Any, points: Any) -> Any:
    return xp.sum((points - points[0]) ** 2, axis=1)


def transposed(t: Any, m: Any) -> Any:
    return m.T.contiguous()


def tiny_steps(xp: Any, x: Any) -> Any:
    for _ in range(100):
        x = x * 0.5 + 1 if xp is np else (x * 0.5 + 1).evaluate()
    return x


def tiny_torch_steps(t: Any, x: Any) -> Any:
    """One kernel a step, as for Texelate."""
    ones = t.ones_like(x)
    for _ in range(100):
        x = t.add(ones, x, alpha=0.5)
    return x


def moments(x: Any) -> Parts:
    """What two generators of normal numbers have in common: about 1, 1 and 1."""
    return [np.array([1 + x.mean(), np.mean(x * x), np.abs(x).mean() * math.sqrt(math.pi / 2)])]


def everyday(
    setup: Setup, n: int, matrix: tuple[int, int], points: tuple[int, int], uneven: tuple[int, int], few: int
) -> list[Job]:
    """28 operations as a user calls them, with no scope held."""
    vector, table = functools.partial(vector_job, setup), functools.partial(matrix_job, setup)
    length = setup.size(n)
    # fmt: off
    return [
        total(setup, n),
        vector("var", "var", n, 1, lambda xp, a: float(xp.var(a)), lambda t, a: a.var(correction=0).item()),
        fused_norm(setup, n),
        vector("norm3", "3-norm", n, 1, norm(3), norm(3)),
        *[stored(setup, name, n) for name in ("exp", "log", "sin", "tanh", "sqrt")],
        vector("pow", "a ** b", n, 2, lambda xp, a, b: a**b, lambda t, a, b: a**b),
        vector("mask", "a > b", n, 2, lambda xp, a, b: a > b, lambda t, a, b: a > b),
        vector("random_normal", "random normal", n, 0, lambda xp: xp.random_normal((length,), seed=1),
               lambda t: t.randn(length, device=tools.DEVICE), reference=lambda xp: data.normal((length,)),
               view=moments, tolerance=5 / math.sqrt(length)),
        cumsum(setup, n),
        vector("select", "a[a > 0.5]", n, 1, select, select),
        vector("gather", "gather", n, 2, lambda xp, a, i: xp.take(a, i), lambda t, a, i: a.index_select(0, i),
               inputs=functools.cache(lambda: [data.uniform((length,)), data.positions(length)]), tolerance=0),
        vector("sort", "sort", n, 1, lambda xp, a: xp.sort(a), lambda t, a: a.sort(stable=True)[0], native="CUB",
               tolerance=0),
        vector("top_k", "top 100", n, 1, lambda xp, a: xp.top_k(a, 100), lambda t, a: a.topk(100),
               reference=lambda xp, a: (a[order := np.argsort(-a)[:100]], order),
               view=lambda values, places, a: [values, a[places], np.array(len(set(places)))], tolerance=0),
        table("transpose", "transpose", matrix, lambda xp, m: m.T + 0, transposed, compiled=transposed, tolerance=0),
        table("sort_rows", "sort rows", matrix, lambda xp, m: xp.sort(m), lambda t, m: m.sort(stable=True)[0],
              tolerance=0),
        table("cumsum_rows", "cumsum rows", matrix, lambda xp, m: xp.cumulative_sum(m, axis=1),
              lambda t, m: m.cumsum(1)),
        table("argmax_rows", "argmax rows", matrix, lambda xp, m: xp.argmax(m, axis=1), lambda t, m: m.argmax(1)),
        table("softmax_rows", "softmax rows", matrix, softmax, lambda t, m: m.softmax(1)),
        table("stencil", "5-point stencil", matrix, stencil, compiled=stencil),
        table("distances", "distances to a point", points, distances, distances, compiled=distances),
        *[along_axis(setup, "sum", uneven, axis) for axis in (0, 1)],
        replace(total(setup, few), title="short sum"),
        vector("tiny_steps", "100 tiny stored steps", few, 1, tiny_steps, tiny_torch_steps),
    ]
    # fmt: on


def round_sizes(setup: Setup) -> list[Job]:
    return everyday(setup, 2**26, (8192, 8192), (1_000_003, 5), (8191, 8191), 2**10)


def odd_sizes(setup: Setup) -> list[Job]:
    return everyday(setup, 50_000_017, (7001, 9003), (700_001, 7), (5003, 11_001), 1001)


def in_cpp(job: Job, setup: Setup, inputs: Inputs) -> Job:
    """The job with Texelate's side in C++."""
    return replace(job, ours=functools.partial(tools.in_native, setup, job.name.split(":")[0], inputs))


def twin_in_cpp(job: Job, setup: Setup, n: int) -> Job:
    """A second job on the same vectors, which calls Texelate as CUB is called, with no interpreter between."""
    name, key = job.name.split(":")
    twin = in_cpp(job, setup, uniform(setup, n, count=2 if name == "dot" else 1))
    return replace(twin, name=f"{name}_cpp:{key}", title=f"{job.title}, C++")


def sums_of_runs(xp: Any, a: Any) -> Any:
    starts = np.arange(0, len(a), RUN_LENGTH)
    return starts // RUN_LENGTH, np.add.reduceat(a, starts)


def algorithms(setup: Setup, n: int) -> list[Job]:
    """Thrust's algorithms."""
    vector, both = functools.partial(vector_job, setup), "CUB Thrust"
    # fmt: off
    jobs = [
        total(setup, n),
        vector("dot", "dot", n, 2, lambda xp, a, b: float(xp.sum(a * b)), lambda t, a, b: a.dot(b).item(), native=both),
        vector("norm", "norm", n, 1, norm(2), native=both),
        vector("max", "max", n, 1, lambda xp, a: float(xp.max(a)), native=both, tolerance=0),
        vector("min_element", "argmin", n, 1, lambda xp, a: int(xp.argmin(a)), native=both),
    ]
    for job in jobs:
        job.targets = {"CUB": 0.97}
    by_key = vector("reduce_by_key", "reduce_by_key, C++", n, 1, sums_of_runs, native=both)
    by_key.targets = {"Thrust": 0.9}
    ends = vector("minmax_element", "minmax_element, C++", n, 1, lambda xp, a: np.array([a.argmin(), a.argmax()]),
                  native="Thrust")
    return [
        *[either for job in jobs for either in (job, twin_in_cpp(job, setup, n))],
        vector("count_if", "count over 0.5", n, 1, lambda xp, a: int(xp.count_nonzero(a > 0.5)), native=both),
        *[in_cpp(job, setup, uniform(setup, n)) for job in (ends, by_key)],
    ]
    # fmt: on


def transfers(setup: Setup, n: int) -> list[Job]:
    """PyTorch copies to and from pinned memory that it has already. Texelate takes ordinary memory."""
    inputs = uniform(setup, n)

    @contextmanager
    def upload(backend: str) -> Iterator[Trial]:
        yield tools.texelate_trial(tools.use(backend), lambda xp, host: xp.asarray(host), inputs())

    @contextmanager
    def pinned(upward: bool) -> Iterator[Trial]:
        torch = tools.pytorch()
        host = torch.as_tensor(inputs()[0]).pin_memory()
        device = host.to(tools.DEVICE)
        ends = (device.zero_(), host) if upward else (host.zero_(), device)
        yield tools.torch_trial(torch, lambda t, to, source: to.copy_(source, non_blocking=True), ends)

    def job(name: str, title: str) -> Job:
        peers = [("PyTorch", functools.partial(pinned, name == "upload"))]
        return vector_job(setup, name, title, n, 1, lambda xp, a: np.asarray(a), peers=peers, tolerance=0)

    return [
        replace(job("upload", "upload"), ours=upload),
        in_cpp(job("download", "download to a vector, C++"), setup, inputs),
        job("to_numpy", "download to a new array"),
    ]


def doubles(setup: Setup, n: int) -> list[Job]:
    @functools.lru_cache(maxsize=1)
    def inputs(count: int) -> Parts:
        """Dividing by three fills all the digits."""
        return [x.astype(np.float64) / 3 for x in uniform(setup, n, count=count)()]

    def job(name: str, title: str, count: int, *functions: Function) -> Job:
        options: dict[str, Any] = {"inputs": functools.partial(inputs, count), "held": True, "tolerance": 1e-12}
        return vector_job(setup, f"{name}_float64", f"{title}, float64", n, count, *functions, **options)

    return [
        job("sum", "sum", 1, lambda xp, a: float(xp.sum(a)), lambda t, a: a.sum().item()),
        job("dot", "dot", 2, lambda xp, a, b: float(xp.sum(a * b)), lambda t, a, b: a.dot(b).item()),
        job("axpy", "2a + b", 2, lambda xp, a, b: 2 * a + b, lambda t, a, b: t.add(b, a, alpha=2)),
    ]


def large(setup: Setup) -> list[Job]:
    """About 1 GiB a vector with the context held, which shows the kernels without the cost of a call."""
    n, vector = 2**28, functools.partial(vector_job, setup)
    short_sum = (lambda xp, a: float(xp.sum(a)), lambda t, a: a.sum().item())
    wide, narrow = (16_384, 16_384), (16_777_216, 16)
    return [
        *algorithms(setup, n),
        *algorithms(setup, 250_000_013),
        fused_norm(setup, n),
        vector("norm3", "3-norm", n, 1, norm(3), norm(3)),
        vector("axpy", "2a + b", n, 2, lambda xp, a, b: 2 * a + b, native="Thrust"),
        *[stored(setup, name, n) for name in ("exp", "sin", "tanh")],
        cumsum(setup, n),
        vector("select", "a[a > 0.5]", n, 1, select, select),
        *[
            along_axis(setup, name, shape, axis, held=True)
            for name, shape in (
                ("sum", wide),
                ("sum", (16_383, 16_383)),
                ("sum", narrow),
                ("norm", wide),
                ("norm", narrow),
            )
            for axis in (0, 1)
        ],
        *doubles(setup, n // 2),
        *doubles(setup, 100_000_007),
        vector("sum_in_scope", "short sum", 2**10, 1, *short_sum, held=True),
        *transfers(setup, n),
    ]


def growth(setup: Setup) -> list[Job]:
    return [total(setup, 2**power) for power in range(10, 31, 2)]
