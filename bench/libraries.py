"""The jobs of the FFT, image and statistics libraries."""

import functools
import importlib
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import data
import numpy as np
import tools
from harness import Job, Setup, Trial
from tools import Function, Inputs, Parts, array_job


@contextmanager
def in_cupy(module: str, function: Function, inputs: Inputs) -> Iterator[Trial]:
    cupy = tools.installed("cupy")
    library, arrays = importlib.import_module(module), [cupy.asarray(x) for x in inputs()]

    def call() -> Any:
        result = function(library, *arrays)
        cupy.cuda.runtime.deviceSynchronize()
        return result

    yield Trial(call, lambda result: [result.get()])


def sides(shape: tuple[int, ...]) -> tuple[str, str]:
    """A shape for a job's name, and for people."""
    return ":".join(map(str, shape)), " x ".join(f"{side:,}" for side in shape)


def transform(setup: Setup, name: str, *shape: int) -> Job:
    """PyTorch and CuPy both call cuFFT."""

    @functools.cache
    def inputs() -> Parts:
        return [data.normal((*map(setup.size, shape), 2)).view(np.complex64)[..., 0]]

    def apply(xp: Any, a: Any) -> Any:
        return getattr(xp.fft, name)(a)

    key, size = sides(shape)
    peers = [
        ("cuFFT", functools.partial(tools.in_torch, apply, inputs)),
        ("cuFFT", functools.partial(in_cupy, "cupy", apply, inputs)),
    ]
    return array_job(
        f"{name}:{key}", f"complex {name}", size, inputs, apply, peers=peers, view=lambda z, a: [z.real, z.imag]
    )


def picture(
    setup: Setup, name: str, title: str, function: Callable[..., Any], shape: tuple[int, int], tolerance: float = 1e-5
) -> Job:
    """The function takes a module like scipy.ndimage, the picture, and weights of 7 x 7."""

    def inputs() -> Parts:
        return [data.uniform(tuple(map(setup.size, shape))), data.uniform((7, 7), 2)]

    def in_scipy(xp: Any, *arrays: Any) -> Any:
        return function(importlib.import_module("scipy.ndimage"), *arrays)

    key, size = sides(shape)
    peers = [("CuPy", functools.partial(in_cupy, "cupyx.scipy.ndimage", function, inputs))]
    return array_job(
        f"{name}:{key}",
        title,
        size,
        inputs,
        lambda xp, *arrays: function(xp.ndimage, *arrays),
        peers=peers,
        reference=in_scipy,
        tolerance=tolerance,
    )


def pictures(setup: Setup, *shape: int) -> list[Job]:
    job = functools.partial(picture, setup, shape=(shape[0], shape[1]))
    return [
        job("gaussian", "gaussian_filter, sigma 3", lambda nd, x, w: nd.gaussian_filter(x, 3)),
        job("correlate", "correlate, 7 x 7", lambda nd, x, w: nd.correlate(x, w)),
        job("median3", "median_filter, 3 x 3", lambda nd, x, w: nd.median_filter(x, 3)),
        job("median5", "median_filter, 5 x 5", lambda nd, x, w: nd.median_filter(x, 5)),
        # CuPy's coordinates are float32. The mode keeps that from deciding between a value and the constant.
        job("rotate", "rotate, cubic", lambda nd, x, w: nd.rotate(x, 30, reshape=False, mode="mirror"), tolerance=5e-3),
        job(
            "rotate_linear",
            "rotate, linear",
            lambda nd, x, w: nd.rotate(x, 30, reshape=False, order=1, mode="mirror"),
            tolerance=5e-3,
        ),
    ]


def median(setup: Setup, n: int) -> Job:
    def inputs() -> Parts:
        return [data.uniform((setup.size(n),))]

    # PyTorch takes the lower of the middle two.
    functions = (lambda xp, a: float(xp.median(a)), lambda t, a: a.median().item())
    return array_job(f"median:{n}", "median", f"{n:,}", inputs, *functions)


def neighbours(setup: Setup, queries: int, points: int, features: int, k: int = 10) -> Job:
    def inputs() -> Parts:
        return [data.uniform((setup.size(count), features), seed) for seed, count in ((1, queries), (2, points))]

    def by_product(t: Any, q: Any, p: Any) -> Any:
        """Quicker than cdist, as it leaves out what does not change the order."""
        scores, index = t.addmm((p * p).sum(1), q, p.T, alpha=-2).topk(k, largest=False)
        return index, (scores + (q * q).sum(1, keepdim=True)).sqrt()

    def in_numpy(xp: Any, q: Any, p: Any) -> Any:
        index = np.stack([np.argsort(((p - row) ** 2).sum(1))[:k] for row in q])
        return index, np.linalg.norm(p[index] - q[:, None], axis=2)

    def view(index: Any, distance: Any, q: Any, p: Any) -> Parts:
        """Near ties may fall either way."""
        return [distance, np.linalg.norm(p[index] - q[:, None], axis=2)]

    key, size = sides((queries, points, features))
    job = array_job(
        f"k_nearest:{key}",
        f"the {k} nearest",
        size,
        inputs,
        lambda xp, q, p: xp.k_nearest(q, p, k),
        by_product,
        reference=in_numpy,
        view=view,
    )
    job.flops = 2 * math.prod((queries, points, features))
    return job


def jobs(setup: Setup) -> list[Job]:
    """The project's aims, each beside a size that nothing was tuned to."""
    return [
        *[transform(setup, "fft", *shape) for shape in [(2**24,), (10**7,), (1_000_003,), (4096, 1000), (3001, 1536)]],
        *[transform(setup, "fft2", *shape) for shape in [(4096, 4096), (3000, 5000)]],
        *pictures(setup, 4096, 4096),
        *pictures(setup, 3001, 5003),
        *[median(setup, n) for n in (2**26, 50_000_017)],
        neighbours(setup, 10_000, 100_000, 32),
        neighbours(setup, 7001, 150_001, 19),
    ]
