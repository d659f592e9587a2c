"""The jobs of linear algebra. Factors are not unique, so they are compared by their products."""

import functools
import importlib
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import data
import numpy as np
import tools
from harness import Job, Setup, Trial, expect_close
from tools import Function, Parts, array_job

import texelate as tx


def product(setup: Setup, name: str, title: str, shapes: list[tuple[int, ...]], function: Function, flops: int) -> Job:
    def inputs() -> Parts:
        return [data.uniform(tuple(map(setup.size, shape)), seed + 1) for seed, shape in enumerate(shapes)]

    size = " x ".join(f"{side:,}" for side in shapes[0])
    # The peer's long sums are not compensated.
    return replace(array_job(name, title, size, inputs, function, function, tolerance=1e-4), flops=flops)


def matmul(setup: Setup, side: int, batch: tuple[int, ...] = ()) -> Job:
    name, shape = ":".join(map(str, ("matmul", *batch, side))), (*batch, side, side)
    return product(setup, name, "matmul", [shape, shape], lambda xp, a, b: a @ b, 2 * side * math.prod(shape))


def matvec(setup: Setup, side: int) -> Job:
    shapes: list[tuple[int, ...]] = [(side, side), (side,)]
    return product(setup, f"matvec:{side}", "matrix times vector", shapes, lambda xp, a, v: a @ v, 2 * side**2)


def gram(setup: Setup, rows: int, cols: int) -> Job:
    return product(setup, f"gram:{rows}:{cols}", "t.T @ t", [(rows, cols)], lambda xp, a: a.T @ a, 2 * rows * cols**2)


def unpermuted(*parts: Any) -> Parts:
    """The matrix from its LU factors. PyTorch gives the permutation as a matrix."""
    order, lower, upper = parts[:3]
    rows = order.argmax(axis=0) if order.ndim == 2 else order
    return [(np.tril(lower) @ np.triu(upper))[np.argsort(rows)]]


def orthogonality(q: Any) -> Any:
    """The identity, moved away from 0 so that it has a relative error."""
    return q.T @ q + 1


VIEWS: dict[str, Function | None] = {
    "solve": lambda x, a, b: [a @ x],
    "lu": unpermuted,
    "cholesky": None,
    "qr": lambda q, r, a: [q @ np.triu(r), orthogonality(q)],
    "eigh": lambda values, vectors, a: [values, vectors * values @ vectors.T, orthogonality(vectors)],
    "svd": lambda u, s, vh, a: [s, u * s @ vh, orthogonality(u), orthogonality(vh)],
}


def factorization(setup: Setup, name: str, side: int) -> Job:
    n = setup.size(side) // 12 if setup.tiny else side

    @functools.cache
    def inputs() -> Parts:
        a = data.normal((n, n))
        if name == "cholesky":
            return [a @ a.T / n + np.eye(n, dtype=np.float32)]
        return [a + a.T] if name == "eigh" else [a, a @ data.uniform((n,))] if name == "solve" else [a]

    def factor(xp: Any, *arrays: Any) -> Any:
        return getattr(xp.linalg, name)(*arrays)

    view = VIEWS[name]
    job = array_job(f"{name}:{side}", name, f"{side:,} x {side:,}", inputs, factor, factor, view=view, tolerance=2e-3)
    if name == "lu":  # numpy has none.
        job.verify = lambda ours: expect_close(unpermuted(*ours)[0], inputs()[0], 2e-3)
    return job


def tall_qr(setup: Setup, rows: int, cols: int) -> Job:
    def inputs() -> Parts:
        return [data.normal((setup.size(rows), setup.size(cols)))]

    def factor(xp: Any, a: Any) -> Any:
        return xp.linalg.qr(a)

    size = f"{rows:,} x {cols:,}"
    return array_job(f"qr:{rows}:{cols}", "qr", size, inputs, factor, factor, view=VIEWS["qr"], tolerance=2e-3)


def small_solves(setup: Setup, count: int, side: int) -> Job:
    def inputs() -> Parts:
        """The shift keeps every matrix of so many away from singular."""
        a = data.normal((setup.size(count), side, side)) + side * np.eye(side, dtype=np.float32)
        return [a, a @ data.uniform((setup.size(count), side, 1))]

    def solve(xp: Any, a: Any, b: Any) -> Any:
        return xp.linalg.solve(a, b)

    size = f"{count:,} x {side} x {side}"
    return array_job(f"solve:{count}:{side}", "solve", size, inputs, solve, solve, view=VIEWS["solve"], tolerance=2e-3)


def conjugate_gradients(setup: Setup, full_side: int) -> Job:
    """One iteration on the five-point Laplacian of a square grid."""
    side = setup.size(full_side)
    n, iterations = side * side, 5 if setup.tiny else 200

    @functools.cache
    def inputs() -> Parts:
        """The rows, columns and values of the matrix, and the right-hand side."""
        rows = np.repeat(np.arange(n, dtype=np.int32), 5)
        steps = np.tile(np.array([-side, -1, 0, 1, side], np.int32), n)
        cols = rows + steps
        inside = (cols >= 0) & (cols < n) & ((abs(steps) != 1) | (cols // side == rows // side))
        values = np.where(steps[inside] == 0, np.float32(4), np.float32(-1))
        return [rows[inside], cols[inside], values, data.normal((n,))]

    def solve(xp: Any, matrix: Any, b: Any) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", tx.linalg.ConvergenceWarning)
            return tx.linalg.cg(matrix, b, rtol=0, max_iterations=iterations).x

    @contextmanager
    def ours(backend: str) -> Iterator[Trial]:
        gpu, (rows, cols, values, b) = tools.use(backend), inputs()
        matrix = tx.linalg.CsrMatrix.from_triplets(rows, cols, values, shape=(n, n))
        yield tools.texelate_trial(gpu, solve, [matrix, tx.asarray(b).evaluate()], iterations)

    @contextmanager
    def in_cupy() -> Iterator[Trial]:
        cupy, sparse = tools.installed("cupy"), importlib.import_module("cupyx.scipy.sparse")
        solvers = importlib.import_module("cupyx.scipy.sparse.linalg")
        rows, cols, values, b = map(cupy.asarray, inputs())
        matrix = sparse.csr_matrix((values, (rows, cols)), shape=(n, n))

        def call() -> Any:
            x = solvers.cg(matrix, b, rtol=1e-12, maxiter=iterations)[0]
            cupy.cuda.Device().synchronize()
            return x

        yield Trial(call, lambda x: [x.get()], iterations)

    def reference(xp: Any, rows: Any, cols: Any, values: Any, residual: Any) -> Any:
        x, direction = np.zeros(n), residual
        for _ in range(iterations):
            image, before = np.bincount(rows, values * direction[cols]), residual @ residual
            step = before / (direction @ image)
            x, residual = x + step * direction, residual - step * image
            direction = residual + residual @ residual / before * direction
        return x

    size = f"grid of {full_side:,} x {full_side:,}"
    peers = [("CuPy", in_cupy)]
    job = array_job(f"cg:{full_side}", "an iteration of cg", size, inputs, reference, peers=peers, tolerance=2e-3)
    return replace(job, ours=ours)


def jobs(setup: Setup) -> list[Job]:
    return [
        *[matmul(setup, side) for side in (4096, 3001, 1024, 1000, 256)],
        *[matmul(setup, side, (batch,)) for batch, side in ((512, 64), (700, 50))],
        *[matvec(setup, side) for side in (8192, 7001)],
        *[gram(setup, rows, cols) for rows, cols in ((1_000_000, 64), (700_001, 37))],
        conjugate_gradients(setup, 2048),
        *[factorization(setup, name, side) for name in ("solve", "cholesky", "qr") for side in (256, 1001, 2048)],
        factorization(setup, "lu", 2048),
        tall_qr(setup, 1_000_000, 64),
        *[small_solves(setup, count, side) for count, side in ((100_000, 8), (70_001, 5))],
        *[factorization(setup, name, side) for name in ("eigh", "svd") for side in (301, 512)],
    ]
