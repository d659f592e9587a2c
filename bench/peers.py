"""The Python peers: PyTorch, CuPy, XPySom and Somoclu. Usage: peers.py TOOL JOB...

It prints one line of JSON a job, as harness.hpp does, on the same random numbers.
"""

import importlib
import json
import math
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

# The seconds of a job, and a number that sums up its result.
Result = tuple[float, float]


def random(xp: Any, shape: tuple[int, ...], seed: int) -> Any:
    """random_value() of harness.hpp, with numpy or CuPy."""
    x = xp.arange(math.prod(shape), dtype=xp.uint32) + xp.uint32(seed * 0x9E3779B9 % 2**32)
    x = (x ^ x >> 16) * xp.uint32(0x7FEB352D)
    x = (x ^ x >> 15) * xp.uint32(0x846CA68B)
    return (((x ^ x >> 16) >> 8).astype(xp.float32) * xp.float32(2**-24)).reshape(shape)


def timed(call: Callable[[], Any], wait: Callable[[], None] = lambda: None) -> tuple[float, Any]:
    """The median seconds of a call after warming up, and its last result."""
    call()
    warming = time.perf_counter()
    while time.perf_counter() - warming < 0.3:
        call()
        wait()
    times: list[float] = []
    while len(times) < 3 or (sum(times) < 0.4 and len(times) < 200):
        result = None
        wait()
        start = time.perf_counter()
        result = call()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def sigmas(side: int) -> list[float]:
    return [side / 4 + (0.5 - side / 4) * epoch / 9 for epoch in range(10)]


def quantization_error(xp: Any, samples: Any, nodes: Any) -> float:
    total = 0.0
    nodes = xp.asarray(nodes, dtype=xp.float64).reshape(-1, samples.shape[1])
    for first in range(0, len(samples), 16384):
        rows = xp.asarray(samples[first : first + 16384], dtype=xp.float64)
        squares = ((nodes**2).sum(1) - 2 * rows @ nodes.T).min(1) + (rows**2).sum(1)
        total += float(xp.sqrt(xp.maximum(squares, 0)).sum())
    return total / len(samples)


def torch_som(torch: Any, samples: Any, side: int) -> Any:
    """Ten epochs in PyTorch written well: a product and an argmin in chunks, and sums by node."""
    index = torch.arange(side * side, device="cuda")
    places = torch.stack([index // side, index % side], 1).float()
    squares = ((places[:, None] - places[None]) ** 2).sum(2)

    def train() -> Any:
        nodes = samples[: side * side]
        for sigma in sigmas(side):
            lengths = (nodes * nodes).sum(1)
            chunks = samples.split(131072)
            best = torch.cat([torch.addmm(lengths, rows, nodes.T, alpha=-2).argmin(1) for rows in chunks])
            sums = torch.zeros_like(nodes).index_add_(0, best, samples)
            kernel = torch.exp(squares * (-0.5 / sigma**2))
            weights = kernel @ torch.bincount(best, minlength=len(nodes)).float()[:, None]
            nodes = torch.where(weights < 1e-20, nodes, kernel @ sums / weights)
        return nodes

    return train


def run_torch(name: str, sizes: list[int]) -> Result:
    torch, cupy = importlib.import_module("torch"), importlib.import_module("cupy")
    torch.backends.cuda.matmul.allow_tf32 = False

    def tensor(shape: tuple[int, ...], seed: int) -> Any:
        return torch.as_tensor(random(cupy, shape, seed), device="cuda")

    def stored(call: Callable[[], Any]) -> Result:
        seconds, result = timed(call, torch.cuda.synchronize)
        return seconds, float(torch.linalg.vector_norm(result.double()))

    if name == "som_epoch":
        samples = tensor((sizes[0], sizes[1]), 1)
        seconds, nodes = timed(torch_som(torch, samples, sizes[2]), torch.cuda.synchronize)
        return seconds / 10, quantization_error(cupy, cupy.asarray(samples), cupy.asarray(nodes))
    if name == "nearest":
        x, w = tensor((sizes[0], sizes[1]), 1), tensor((sizes[2] ** 2, sizes[1]), 2)
        seconds, best = timed(
            lambda: torch.cat([torch.addmm((w * w).sum(1), r, w.T, alpha=-2).argmin(1) for r in x.split(131072)]),
            torch.cuda.synchronize,
        )
        return seconds, float(torch.linalg.vector_norm((x - w[best]).double()))
    if name.startswith("axis_"):
        x = tensor((sizes[0], sizes[1]), 1)
        return stored(lambda: (torch.sum if name == "axis_sum" else torch.linalg.vector_norm)(x, dim=sizes[2]))
    if name in ("matmul", "lu", "cholesky", "svd"):
        a, b = tensor((sizes[0], sizes[0]), 1), tensor((sizes[0], sizes[0]), 2)
        definite = a + a.T + sizes[0] * torch.eye(sizes[0], device="cuda")
        calls: dict[str, Callable[[], Any]] = {
            "matmul": lambda: a @ b,
            "lu": lambda: torch.linalg.lu(definite)[2],
            "cholesky": lambda: torch.linalg.cholesky(definite),
            "svd": lambda: torch.linalg.svd(a)[1],
        }
        return stored(calls[name])
    a = tensor((2 ** sizes[0],), 1)
    if name == "fused_norm":
        b, c = tensor(a.shape, 2), tensor(a.shape, 3)
        return timed(lambda: torch.linalg.vector_norm(a - b * c).item())
    host = a.cpu()
    if name == "upload":
        return stored(host.cuda)
    return timed(lambda: host.copy_(a)[-1].item())


def run_cupy(name: str, sizes: list[int]) -> Result:
    """One iteration of conjugate gradients, the only job here."""
    cupy, sparse = importlib.import_module("cupy"), importlib.import_module("cupyx.scipy.sparse")
    solvers = importlib.import_module("cupyx.scipy.sparse.linalg")
    side, iterations = sizes[0], 200
    line = sparse.diags([-1, 2, -1], [-1, 0, 1], shape=(side, side), dtype=cupy.float32)
    identity = sparse.identity(side, dtype=cupy.float32)
    matrix = (sparse.kron(identity, line, format="csr") + sparse.kron(line, identity, format="csr")).tocsr()
    b = matrix @ random(cupy, (side * side,), 1)
    seconds, x = timed(lambda: solvers.cg(matrix, b, rtol=1e-12, maxiter=iterations)[0], cupy.cuda.Device().synchronize)
    return seconds / iterations, float(cupy.linalg.norm(x.astype(cupy.float64)))


def run_som_tool(tool: str, sizes: list[int]) -> Result:
    """Whole training, from samples on the host to a codebook on the host. These tools' radius is twice our sigma."""
    xp = importlib.import_module("cupy") if tool == "XPySom-CuPy" else np
    samples, side = random(np, (sizes[0], sizes[1]), 1), sizes[2]
    start = samples[: side * side].reshape(side, side, -1)

    def xpysom() -> Any:
        som = importlib.import_module("xpysom").XPySom(
            side, side, sizes[1], sigma=side / 2, sigmaN=1, learning_rate=1, learning_rateN=1,
            decay_function="linear", xp=xp,
        )  # fmt: skip
        som._weights = start.copy()
        som.train(samples, 10)
        return som.get_weights()

    def somoclu() -> Any:
        som = importlib.import_module("somoclu").Somoclu(side, side, initialcodebook=start.copy(), compactsupport=False)
        som.train(samples, epochs=10, radius0=side / 2, radiusN=1, scale0=1, scaleN=1)
        return som.codebook

    seconds, nodes = timed(somoclu if tool == "Somoclu" else xpysom)
    return seconds, quantization_error(xp, samples, nodes)


def main() -> None:
    tool = sys.argv[1]
    for job in sys.argv[2:]:
        name, *words = job.split(":")
        sizes = [int(word) for word in words]
        runners = {"PyTorch": run_torch, "CuPy": run_cupy}
        seconds, value = runners[tool](name, sizes) if tool in runners else run_som_tool(tool, sizes)
        print(json.dumps({"tool": tool, "job": job, "seconds": seconds, "value": value}), flush=True)


if __name__ == "__main__":
    main()
