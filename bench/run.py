"""Times Texelate and its peers in one run, checks that their results agree, and prints the ratios.

Peers that are not installed are left out. A ratio is the peer's time over ours, so above 1 we are quicker.
"""

import argparse
import json
import math
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MAPS = ["1000000:16:64", "1000000:64:32", "60000:784:50"]
MATRICES = [f"{shape}:{axis}" for shape in ("16384:16384", "16777216:16") for axis in (0, 1)]

# (job, peer, the ratio that we aim for). A job is a name and its sizes; a single size of a vector job is a power of 2.
Case = tuple[str, str, float | None]
SUITES: dict[str, list[Case]] = {
    "arrays": [
        *[(f"{name}:28", "Thrust", 0.95) for name in ("sum", "dot", "norm", "count_if", "min_element")],
        ("sum:28", "CUB", None),
        ("minmax_element:28", "Thrust", 1.4),
        ("all_of:28", "Thrust", 5),
        ("reduce_by_key:28", "Thrust", 0.5),
        ("fused_norm:28", "PyTorch", 2),
        *[(f"{name}:{matrix}", "PyTorch", 0.8) for name in ("axis_sum", "axis_norm") for matrix in MATRICES],
        ("axpy:28", "Thrust", 0.5),
        ("sum:10", "Thrust", 0.6),
        ("upload:28", "PyTorch", 0.8),
        ("download:28", "PyTorch", 0.8),
    ],
    "som": [
        ("nearest:262144:128:64", "PyTorch", None),
        *[(f"som_epoch:{shape}", "PyTorch", target) for shape, target in zip(MAPS, (2.5, 1.5, 1), strict=True)],
        *[(f"som_train:{shape}", "XPySom-CuPy", 5) for shape in MAPS],
    ],
    "linalg": [
        ("matmul:4096", "PyTorch", 0.5),
        ("cg:2048", "CuPy", 0.7),
        *[(job, "PyTorch", None) for job in ("lu:2048", "cholesky:2048", "svd:512")],
    ],
    "growth": [(f"sum:{power}", peer, None) for power in range(10, 31, 2) for peer in ("Thrust", "loop")],
    "cpu": [
        ("som_train:10000:784:20", "Somoclu", 1),
        ("som_train:10000:784:20", "XPySom", None),
        ("sum:24", "loop", None),
    ],
}


@dataclass
class Row:
    job: str
    peer: str
    target: float | None
    seconds: dict[str, float]
    ratio: float | None
    agrees: bool


def tolerance(job: str) -> float:
    """How far results may differ. Near-ties send SOM runs apart, and the peers' float32 sums are not compensated."""
    name = job.split(":")[0]
    if name in ("count_if", "min_element", "minmax_element", "all_of", "download"):
        return 1e-9
    return 0.02 if name.startswith("som_") else 1e-3 if name in ("cg", "svd") else 1e-5


def describe(job: str) -> str:
    name, *sizes = job.split(":")
    if name.startswith("axis_"):
        return f"{name[5:]} along axis {sizes[2]} of {int(sizes[0]):,} x {int(sizes[1]):,}"
    if len(sizes) == 3:
        return f"{name}, {int(sizes[0]):,} x {sizes[1]}, {sizes[2]}x{sizes[2]} nodes"
    return f"{name}, side {sizes[0]}" if int(sizes[0]) > 40 else f"{name}, 2^{sizes[0]}"


def measure(command: list[str], jobs: list[str], results: dict[tuple[str, str], tuple[float, float]]) -> str:
    """Runs one tool and adds its (seconds, value) for each job. Returns the device that it names, if any."""
    print("Running", " ".join(command), file=sys.stderr, flush=True)
    if not Path(command[0]).exists():
        return ""
    done = subprocess.run([*command, *dict.fromkeys(jobs)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print("  stopped:", (done.stderr.strip().splitlines() or ["no message"])[-1], file=sys.stderr)
    device = ""
    for entry in (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")):
        if "renderer" in entry:
            device = f"{entry['renderer']}, OpenGL {entry['version']}"
        else:
            results[entry["tool"], entry["job"]] = entry["seconds"], entry["value"]
    return device


def compare(case: Case, backends: list[str], results: dict[tuple[str, str], tuple[float, float]]) -> Row:
    job, peer, target = case
    found = {tool: results[tool, job] for tool in [*backends, peer] if (tool, job) in results}
    values = [value for _, value in found.values()]
    agrees = all(tool in found for tool in backends) and all(
        math.isclose(value, values[0], rel_tol=tolerance(job)) for value in values
    )
    ratio = found[peer][0] / found[backends[0]][0] if peer in found and backends[0] in found else None
    return Row(job, peer, target, {tool: seconds for tool, (seconds, _) in found.items()}, ratio, agrees)


def print_table(rows: list[Row], backends: list[str]) -> None:
    def milliseconds(row: Row, tool: str) -> str:
        value = 1000 * row.seconds.get(tool, math.nan)
        return "" if math.isnan(value) else f"{value:.3g}" if value < 999 else f"{value:,.0f}"

    heads = ["Job", *[f"{backend}, ms" for backend in backends], "Peer", "Peer, ms", "Ratio", "Aim"]
    print("| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for row in rows:
        missed = row.ratio is not None and row.target is not None and row.ratio < row.target
        cells = [
            describe(row.job) + ("" if row.agrees else " (RESULTS DIFFER)"),
            *[milliseconds(row, backend) for backend in backends],
            row.peer,
            milliseconds(row, row.peer),
            "" if row.ratio is None else f"{row.ratio:.3g}",
            "" if row.target is None else f"{row.target:g}" + (", missed" if missed else ""),
        ]
        print("| " + " | ".join(cells) + " |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=["arrays", "som", "linalg", "growth"])
    parser.add_argument("--backends", nargs="+", default=["compute", "fragment"], help="ratios are for the first")
    parser.add_argument("--programs", type=Path, default=HERE.parent / "build", help="where the programs were built")
    parser.add_argument("--json", type=Path, default=Path("bench.json"), help="where to write the results")
    options = parser.parse_args()

    cases = [case for suite in options.suites for case in SUITES[suite]]
    ours = str(options.programs / "texelate-bench")
    results: dict[tuple[str, str], tuple[float, float]] = {}
    devices = [measure([ours, backend], [job for job, _, _ in cases], results) for backend in options.backends]
    native = {"loop": [ours, "loop"], "Thrust": [str(options.programs / "thrust-bench")]}
    for peer in dict.fromkeys(peer for _, peer, _ in cases if peer != "CUB"):  # Thrust's program times CUB too.
        command = native.get(peer, [sys.executable, str(HERE / "peers.py"), peer])
        measure(command, [job for job, other, _ in cases if other == peer], results)

    rows = [compare(case, options.backends, results) for case in cases]
    print(devices[0] + "\n")
    print_table(rows, options.backends)
    options.json.write_text(json.dumps({"device": devices[0], "rows": [asdict(row) for row in rows]}, indent=1) + "\n")
    return 0 if all(row.agrees for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
