"""The jobs of the self-organizing map, all through `tx.SOM.fit`, and the search for the nearest node alone."""

import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import data
import numpy as np
import som_peers
import som_reference as reference
import tools
from data import Floats
from harness import Job, Peer, Setup, Trial
from som_reference import EPOCHS, LAST_SIGMA, Map
from tools import Parts

import texelate as tx

VARIANTS = ["rect", "hex", "toroid", "cosine", "manhattan", "missing"]


@dataclass(frozen=True)
class Shape:
    """Samples, and the side of their map. Those of 784 features are Fashion-MNIST, and the others are clusters."""

    rows: int
    features: int
    side: int

    def key(self) -> str:
        return f"{self.rows}:{self.features}:{self.side}"

    def size(self) -> str:
        return f"{self.rows:,} x {self.features}, {self.side}x{self.side} nodes"

    def text(self) -> str:
        return f"{'Fashion-MNIST' if self.features == 784 else 'clusters'} {self.size()}"

    def grid(self, setup: Setup, variant: str) -> Map:
        return Map(4 if setup.tiny else self.side, variant)


@functools.lru_cache(maxsize=1)
def samples_and_start(setup: Setup, shape: Shape, missing: bool) -> tuple[Floats, Floats]:
    """The nodes start as samples drawn at random."""
    rows = setup.size(shape.rows)
    if shape.features == 784:
        samples = data.images(data.fashion_file(setup.fashion, shape.rows), rows)
    else:
        samples = data.clusters(rows, shape.features)
    start = samples[np.random.default_rng(1).choice(rows, shape.grid(setup, "rect").side ** 2, replace=False)]
    return data.with_gaps(samples) if missing else samples, start


def map_job(setup: Setup, kind: str, shape: Shape, variant: str = "rect", peers: Sequence[str] = ()) -> Job:
    """An "epoch" of ten, "train" for the whole fit from a given start, or "fit" for that from the default one."""
    grid = shape.grid(setup, variant)
    inputs = functools.partial(samples_and_start, setup, shape, variant == "missing")

    @contextmanager
    def ours(backend: str) -> Iterator[Trial]:
        tools.use(backend)
        samples, start = inputs()
        init: Any = "pca" if kind == "fit" else start.reshape(grid.side, grid.side, -1)

        def fit(**options: Any) -> tx.SOM:
            settings = {"epochs": EPOCHS, "init": init} | grid.options() | options
            return tx.SOM(grid.side, grid.side, progress=False, **settings).fit(samples)

        def fetch(som: tx.SOM) -> Parts:
            """The nodes, their winners, and the nodes after one more epoch."""
            return som.codebook_, som.bmus_, fit(epochs=1, sigma=LAST_SIGMA, init=som.codebook_).codebook_

        yield Trial(fit, fetch, EPOCHS, lambda som: som.train_seconds_) if kind == "epoch" else Trial(fit, fetch)

    def verify(result: Parts) -> None:
        (codebook, winners, after), samples = result, inputs()[0]
        reference.expect_winners(samples, codebook, winners, variant)
        reference.expect_epoch(samples, winners, codebook, after, grid)

    def compare(result: Parts, theirs: Parts) -> None:
        reference.expect_same_error(inputs()[0], result[0], theirs[0], variant)

    def peer(name: str) -> tuple[str, Peer]:
        on_gpu = som_peers.epochs if kind == "epoch" else som_peers.training
        return name, functools.partial(
            on_gpu if name in ("PyTorch", "Triton") else som_peers.on_cpu, name, grid, inputs
        )

    name = f"som_{kind}{'' if variant == 'rect' else '_' + variant}:{shape.key()}"
    epoch = "epoch, 5% missing" if variant == "missing" else f"epoch, {variant}"
    title = {"epoch": epoch, "train": "fit from a given start", "fit": "fit from the default start"}[kind]
    return Job(name, title, shape.text(), ours, [peer(name) for name in peers], compare, verify, always_verify=True)


def nearest(setup: Setup, shape: Shape) -> Job:
    """The search alone. Its inputs are uniform noise, in which little can be pruned, so its TFLOP/s mean something."""
    sizes = setup.size(shape.rows), shape.grid(setup, "rect").side ** 2

    def inputs() -> tuple[Floats, Floats]:
        return data.uniform((sizes[0], shape.features), 1), data.uniform((sizes[1], shape.features), 2)

    def check(result: Parts, slack: float = 1e-5) -> None:
        reference.expect_winners(*inputs(), result[0], "rect", slack)

    return Job(
        f"nearest:{shape.key()}",
        "nearest",
        shape.size(),
        functools.partial(tools.in_texelate, lambda xp, x, w: xp.linalg.nearest(x, w), inputs, False),
        [(peer, functools.partial(som_peers.nearest, peer, inputs)) for peer in ("Triton", "PyTorch")],
        compare=lambda ours, theirs: check(theirs, slack=1e-3),
        verify=check,
        always_verify=True,
        flops=2 * shape.rows * shape.features * shape.side**2,
    )


def jobs(setup: Setup) -> list[Job]:
    found = [nearest(setup, Shape(262_144, 128, 64)), nearest(setup, Shape(200_003, 101, 57))]
    for shape in Shape(60_000, 784, 50), Shape(10**6, 16, 64), Shape(10**6, 64, 32), Shape(5 * 10**6, 32, 10):
        plain = map_job(setup, "epoch", shape, peers=["Triton", "PyTorch"])
        plain.targets = {"Triton": 2 if shape.features == 784 else 1}
        found += [plain, map_job(setup, "train", shape, peers=["Triton"]), map_job(setup, "fit", shape)]
        # No product gives Manhattan distances.
        found += [map_job(setup, "epoch", shape, v, [] if v == "manhattan" else ["Triton"]) for v in VARIANTS[1:]]
    for shape in Shape(700_001, 37, 45), Shape(100_003, 301, 23):
        found += [map_job(setup, "epoch", shape, variant, ["Triton"]) for variant in ("rect", "missing")]
    return found


def without_gpu(setup: Setup) -> Job:
    job = map_job(setup, "train", Shape(10_000, 784, 20), peers=["XPySom", "Somoclu"])
    job.targets = {"XPySom": 0.5, "Somoclu": 1}
    return job
