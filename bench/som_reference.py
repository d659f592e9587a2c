"""A SOM's geometry, and checks of a trained one in float64."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from data import Floats
from harness import Mismatch
from numpy.typing import NDArray

EPOCHS = 10
LAST_SIGMA = 0.5


@dataclass(frozen=True)
class Map:
    """A square map. The variant is "rect", "hex", "toroid", "cosine", "manhattan" or "missing"."""

    side: int
    variant: str = "rect"

    def options(self) -> dict[str, Any]:
        """The arguments of tx.SOM that choose the variant."""
        if self.variant in ("cosine", "manhattan"):
            return {"distance": self.variant}
        return {"grid": "hex" if self.variant == "hex" else "rect", "toroid": self.variant == "toroid"}

    def sigmas(self) -> list[float]:
        return [float(sigma) for sigma in np.linspace(self.side / 4, LAST_SIGMA, EPOCHS)]

    def squares(self, xp: Any, some: Any, others: Any) -> Any:
        """The squared distances on the grid between two lists of nodes, with numpy or PyTorch."""

        def apart(place: Any) -> Any:
            gap = abs(place(some)[:, None] - place(others)[None, :])
            return xp.minimum(gap, self.side - gap) if self.variant == "toroid" else gap

        shift, height = (0.5, 0.75) if self.variant == "hex" else (0.0, 1.0)
        across = apart(lambda node: node % self.side + node // self.side % 2 * shift)
        return across**2 + apart(lambda node: node // self.side) ** 2 * height


def sampled(count: int, wanted: int) -> NDArray[np.int64]:
    """Places spread over a length, with the first and the last."""
    return np.linspace(0, count - 1, min(count, wanted)).astype(np.int64)


def distances(samples: Floats, codebook: Floats, variant: str) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Some rows, and their distances to every node over the values that they know."""
    nodes = codebook.reshape(-1, samples.shape[1]).astype(np.float64)
    rows = sampled(len(samples), 2**26 // nodes.size + 8 if variant == "manhattan" else 1500)
    known = (~np.isnan(samples[rows])).astype(np.float64)
    x = np.nan_to_num(samples[rows]).astype(np.float64)
    if variant == "manhattan":
        return rows, np.array([np.abs(nodes - row).sum(1) for row in x])
    lengths, node_lengths, products = (x * x).sum(1, keepdims=True), known @ (nodes * nodes).T, x @ nodes.T
    if variant == "cosine":
        return rows, 1 - products / np.sqrt(lengths * node_lengths)
    return rows, np.sqrt(np.maximum(lengths - 2 * products + node_lengths, 0))


def expect_winners(samples: Floats, codebook: Floats, winners: NDArray[Any], variant: str, slack: float = 1e-5) -> None:
    """An exact winner is within 1e-5 of the least distance, relatively."""
    rows, table = distances(samples, codebook, variant)
    chosen, least = table[np.arange(len(rows)), winners[rows]], table.min(1)
    if not (exact := (winners[rows] >= 0) & (chosen <= least * (1 + slack) + 1e-12)).all():
        at = exact.argmin()
        raise Mismatch(f"row {rows[at]} went to a node at {chosen[at]:.8g}, and the nearest is at {least[at]:.8g}")


def expect_epoch(samples: Floats, winners: NDArray[Any], before: Floats, after: Floats, grid: Map) -> None:
    """Checks an epoch at the last sigma on a few features of some nodes, given every row's winner before it."""
    count = grid.side**2
    nodes = sampled(count, 256)
    kernel = np.exp(grid.squares(np, nodes, np.arange(count)) / (-2 * LAST_SIGMA**2))
    for feature in sampled(samples.shape[1], 4):
        column = np.ascontiguousarray(samples[:, feature])
        known = ~np.isnan(column)
        sums, weights = (kernel @ np.bincount(winners, x, count) for x in (np.where(known, column, 0), known))
        old, new = (codebook.reshape(count, -1)[nodes, feature] for codebook in (before, after))
        wanted = np.where(weights < 1e-20, old, sums / np.maximum(weights, 1e-20))
        # A near tie may go either way, which moves the nodes round it.
        wrong = ~np.isclose(new, wanted, 0, 1e-3 * np.abs(wanted).max())
        if wrong.mean() > 0.05:
            raise Mismatch(f"an epoch puts feature {feature} of {wrong.sum()} in {len(nodes)} nodes in the wrong place")


def expect_same_error(samples: Floats, ours: Floats, theirs: Floats, variant: str) -> None:
    """Near ties send two trainings apart, so they are compared by their quantization errors."""
    error, other = (distances(samples, codebook, variant)[1].min(1).mean() for codebook in (ours, theirs))
    if not abs(error - other) <= 0.01 * other:
        raise Mismatch(f"the quantization error is {error:.5g}, and the peer's is {other:.5g}")
