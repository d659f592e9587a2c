"""The peers of the SOM: a batch SOM in PyTorch with either of two searches, XPySom and Somoclu."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import tools
from data import Floats
from harness import Trial
from som_reference import EPOCHS, Map

# The samples, and the nodes to start from.
Inputs = Callable[[], tuple[Floats, Floats]]


def search_by_products(torch: Any, samples: Any, nodes: Any, offsets: Any) -> Any:
    """For each sample x, the node w with the least offset - 2 x.w, from a product and an argmin in float32."""
    return torch.cat([torch.addmm(offsets, rows, nodes.T, alpha=-2).argmin(1) for rows in samples.split(131072)])


def search_of(peer: str) -> Callable[..., Any]:
    if peer == "PyTorch":
        return search_by_products
    tools.installed("triton")
    search: Callable[..., Any] = importlib.import_module("triton_search").search
    return search


def padded(peer: str, arrays: tools.Parts) -> list[Any]:
    """Arrays on the GPU. For Triton, zeros fill each row to a multiple of 16, which it reads several times as fast."""
    pad = tools.pytorch().nn.functional.pad
    return [pad(x, (0, -x.shape[1] % 16 if peer == "Triton" else 0)) for x in tools.tensors(arrays)]


class Trainer:
    """A batch SOM that sums by node, as Texelate does. With missing values, a row x with mask m is held as [m x, m]."""

    def __init__(self, peer: str, grid: Map) -> None:
        self.torch, self.search, self.grid = tools.pytorch(), search_of(peer), grid
        index = self.torch.arange(grid.side**2, device=tools.DEVICE)
        self.squares = grid.squares(self.torch, index, index)

    def rows(self, samples: Any) -> Any:
        if self.grid.variant != "missing":
            return samples
        return self.torch.cat([samples.nan_to_num(), ~samples.isnan()], 1)

    def winners(self, rows: Any, nodes: Any) -> Any:
        torch = self.torch
        if self.grid.variant == "missing":
            return self.search(torch, rows, torch.cat([nodes, nodes * nodes / -2], 1), nodes.new_zeros(len(nodes)))
        if self.grid.variant == "cosine":
            return self.search(torch, rows, torch.nn.functional.normalize(nodes), nodes.new_zeros(len(nodes)))
        return self.search(torch, rows, nodes, (nodes * nodes).sum(1))

    def train(self, rows: Any, nodes: Any) -> Any:
        torch = self.torch
        for sigma in self.grid.sigmas():
            winners, kernel = self.winners(rows, nodes), torch.exp(self.squares * (-0.5 / sigma**2))
            sums = kernel @ rows.new_zeros(len(nodes), rows.shape[1]).index_add_(0, winners, rows)
            if self.grid.variant == "missing":
                sums, weights = sums.chunk(2, 1)
            else:
                weights = kernel @ torch.bincount(winners, minlength=len(nodes)).float()[:, None]
            nodes = torch.where(weights < 1e-20, nodes, sums / weights)
        return nodes


@contextmanager
def epochs(peer: str, grid: Map, inputs: Inputs) -> Iterator[Trial]:
    """One epoch of ten, on samples that are on the GPU."""
    trainer = Trainer(peer, grid)
    samples, start = padded(peer, inputs())
    rows, features = trainer.rows(samples), inputs()[0].shape[1]
    yield tools.torch_trial(trainer.torch, lambda t: trainer.train(rows, start)[:, :features], [], EPOCHS)


@contextmanager
def training(peer: str, grid: Map, inputs: Inputs) -> Iterator[Trial]:
    """From samples in pinned memory to the nodes and every row's winner on the host."""
    trainer = Trainer(peer, grid)
    pinned = [trainer.torch.as_tensor(x).pin_memory() for x in inputs()]

    def call() -> Any:
        rows, start = (x.to(tools.DEVICE, non_blocking=True) for x in pinned)
        nodes = trainer.train(rows, start)
        return nodes.cpu(), trainer.winners(rows, nodes).cpu()

    yield Trial(call, tools.on_host)


@contextmanager
def nearest(peer: str, inputs: Inputs) -> Iterator[Trial]:
    torch, search = tools.pytorch(), search_of(peer)
    yield tools.torch_trial(torch, lambda t, x, w: search(t, x, w, (w * w).sum(1)), padded(peer, inputs()))


@contextmanager
def on_cpu(peer: str, grid: Map, inputs: Inputs) -> Iterator[Trial]:
    """Whole training in XPySom or Somoclu, on all cores. Their radius is twice our sigma."""
    module, side = tools.installed(peer.lower()), grid.side
    samples, start = inputs()
    start = start.reshape(side, side, -1)

    def xpysom() -> Any:
        som = module.XPySom(
            side, side, samples.shape[1], sigma=side / 2, sigmaN=1, learning_rate=1, learning_rateN=1,
            decay_function="linear", xp=np,
        )  # fmt: skip
        som._weights = start.copy()
        som.train(samples, EPOCHS)
        return som.get_weights()

    def somoclu() -> Any:
        som = module.Somoclu(side, side, initialcodebook=start.copy(), compactsupport=False)
        som.train(samples, epochs=EPOCHS, radius0=side / 2, radiusN=1, scale0=1, scaleN=1)
        return som.codebook

    yield Trial(xpysom if peer == "XPySom" else somoclu, tools.on_host)
