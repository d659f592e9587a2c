"""Draws the results of run.py: the ratios, and how a sum's time grows. Usage: plot.py RESULTS.json... PICTURE.png"""

import importlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import report
from report import Row

WON, LOST = "#3b75af", "#d9822b"


def draw_ratios(axes: Any, title: str, rows: Sequence[Row], labels: Sequence[str]) -> None:
    ratios = [row.ratio or 1 for row in rows]
    axes.barh(range(len(rows)), [r - 1 for r in ratios], left=1, color=[WON if r >= 1 else LOST for r in ratios])
    axes.set_yticks(range(len(rows)), labels, fontsize=8)
    axes.set(title=title, xscale="log", xlabel="the peer's time over ours", ylim=(len(rows), -1))
    low, high = min([*ratios, 0.5]) / 1.2, max([*ratios, 2]) * 1.2
    ticks = [tick for tick in (0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 10) if low <= tick <= high]
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set_xlim(low, high)
    axes.minorticks_off()
    axes.axvline(1, color="black", linewidth=0.6)


def draw_growth(axes: Any, rows: Sequence[Row]) -> None:
    sums: dict[str, dict[int, float]] = {}
    for row in rows:
        for tool, seconds in row.seconds.items():
            sums.setdefault(tool, {})[2 ** int(row.job.split(":")[1])] = 1000 * seconds
    for tool in [tool for tool in ("compute", "fragment", "CUB", "PyTorch", "loop") if tool in sums]:
        axes.loglog(*zip(*sorted(sums[tool].items()), strict=True), marker="o", markersize=4, label=tool)
    axes.set_xscale("log", base=2)
    axes.set(title="A sum, until it is on the host", xlabel="floats", ylabel="ms")
    axes.grid(alpha=0.3)
    if sums:
        axes.legend()


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    rows = [row for row in report.load(map(Path, sys.argv[1:-1])) if row.agrees]
    plt = importlib.import_module("matplotlib.pyplot")
    figure, (left, middle, right) = plt.subplots(1, 3, figsize=(16, 7), layout="constrained")

    everyday = [row for row in report.against_pytorch(rows, "everyday") if row.ratio]
    draw_ratios(left, "Arrays against PyTorch; a dot is an odd size", everyday, [row.title for row in everyday])
    odd = {row.title: row.ratio for row in report.against_pytorch(rows, "odd")}
    left.plot([odd.get(row.title) for row in everyday], range(len(everyday)), "k.", markersize=5)
    left.autoscale(axis="x")

    kinds = ("som_epoch:", "som_train:", "matmul:4096", "matvec:8192", "cg:", "solve:2048", "svd:512")
    algorithms = ("sum", "dot", "norm", "max", "min_element", "minmax_element", "reduce_by_key", "axpy", "upload")
    chosen = [row for row in rows if row.job.startswith(kinds) or row.job in [f"{name}:28" for name in algorithms]]
    others = [best for best, *_ in report.by_job(chosen) if best.ratio and "cpu" not in best.suites]
    labels = [f"{row.title}, {row.size.split(', ')[0]} ({row.peer})" for row in others]
    draw_ratios(middle, "Against the quickest peer", others, labels)

    draw_growth(right, [row for row in rows if "growth" in row.suites])
    figure.suptitle(rows[0].device if rows else "")
    figure.savefig(sys.argv[-1], dpi=80)


if __name__ == "__main__":
    main()
