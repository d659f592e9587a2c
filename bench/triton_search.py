"""The strongest peer of the SOM's search: one kernel that multiplies on tensor cores and keeps each row's best node.

tf32x3 splits each float in two and takes three products, which comes close to float32. Its winners are not rechecked.
"""

from typing import Any

import triton
import triton.language as tl


@triton.jit  # type: ignore[untyped-decorator]
def least_scores(  # type: ignore[no-untyped-def]  # Triton compiles annotations.
    samples, nodes, offsets, winners, sample_count, node_count, features,
    ROWS: tl.constexpr, NODES: tl.constexpr, DEPTH: tl.constexpr,
):  # fmt: skip
    row = tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS)
    least = tl.full((ROWS,), float("inf"), tl.float32)
    winner = tl.zeros((ROWS,), tl.int32)
    for first_node in range(0, node_count, NODES):
        node = first_node + tl.arange(0, NODES)
        products = tl.zeros((ROWS, NODES), tl.float32)
        for first_feature in range(0, features, DEPTH):
            feature = first_feature + tl.arange(0, DEPTH)
            left = (row[:, None] < sample_count) & (feature[None, :] < features)
            right = (node[None, :] < node_count) & (feature[:, None] < features)
            x = tl.load(samples + row[:, None] * features + feature[None, :], left, 0.0)
            w = tl.load(nodes + node[None, :] * features + feature[:, None], right, 0.0)
            products = tl.dot(x, w, products, input_precision="tf32x3")
        scores = tl.load(offsets + node, node < node_count, float("inf"))[None, :] - 2 * products
        score, place = tl.min(scores, 1, return_indices=True)
        winner = tl.where(score < least, first_node + place, winner)
        least = tl.minimum(score, least)
    tl.store(winners + row, winner, row < sample_count)


def tiling(features: int) -> dict[str, int]:
    """The best of seven tilings on an H200."""
    return {"ROWS": 64, "NODES": 128, "DEPTH": 16 if features <= 16 else 32}


def search(torch: Any, samples: Any, nodes: Any, offsets: Any) -> Any:
    """For each sample x, the node w with the least offset - 2 x.w."""
    (count, features), tiles = samples.shape, tiling(samples.shape[1])
    winners = samples.new_empty(count, dtype=torch.int32)
    launch = least_scores[(triton.cdiv(count, tiles["ROWS"]),)]
    launch(samples, nodes, offsets, winners, count, len(nodes), features, **tiles)
    return winners
