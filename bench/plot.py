"""Draws the results of run.py: the ratios, and how the time of a sum grows. Usage: plot.py RESULTS.json PICTURE.png"""

import importlib
import json
import sys
from pathlib import Path

from run import describe


def main() -> None:
    results = json.loads(Path(sys.argv[1]).read_text())
    plt = importlib.import_module("matplotlib.pyplot")
    figure, (bars, growth) = plt.subplots(1, 2, figsize=(13, 6.5), width_ratios=(1, 1), layout="constrained")

    rows = [row for row in results["rows"] if row["target"] and row["ratio"]][::-1]
    places = range(len(rows))
    colours = ["#3b75af" if row["ratio"] >= row["target"] else "#d9822b" for row in rows]
    bars.barh(places, [row["ratio"] - 1 for row in rows], left=1, color=colours)
    bars.plot([row["target"] for row in rows], places, "k|", markersize=9)
    bars.set_yticks(places, [f"{describe(row['job'])} ({row['peer']})" for row in rows], fontsize=8)
    bars.set(xscale="log", xlabel="the peer's time over ours; a tick is the aim, and orange misses it")
    bars.set_xticks([0.5, 1, 2, 5, 10, 50], ["0.5", "1", "2", "5", "10", "50"])
    bars.axvline(1, color="black", linewidth=0.6)

    sums: dict[str, dict[int, float]] = {}
    for row in results["rows"]:
        for tool, seconds in row["seconds"].items() if row["job"].startswith("sum:") else ():
            sums.setdefault(tool, {})[2 ** int(row["job"][4:])] = 1000 * seconds
    for tool in ("compute", "fragment", "Thrust", "loop"):
        if tool in sums:
            growth.loglog(*zip(*sorted(sums[tool].items()), strict=True), marker="o", markersize=4, label=tool)
    growth.set_xscale("log", base=2)
    growth.set(xlabel="floats", ylabel="ms for their sum, until it is on the host")
    growth.grid(alpha=0.3)
    growth.legend()
    figure.suptitle(results["device"])
    figure.savefig(sys.argv[2], dpi=90)


if __name__ == "__main__":
    main()
