"""Prints the results of run.py as Markdown. Several files are joined, and where they overlap the later one counts."""

import argparse
import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

SHAPES = {
    "60000:784:50": "Fashion-MNIST",
    "1000000:16:64": "1M x 16",
    "1000000:64:32": "1M x 64",
    "5000000:32:10": "5M x 32",
}
BACKENDS = ("compute", "fragment", "auto")
EVERYDAY_JOBS = 28
# Jobs, and the ratio to PyTorch that each should reach.
LIBRARY_AIMS = {
    "a complex FFT of 2^24; 4096 x 4096; 4,096 rows of 1,000": (
        ["fft:16777216", "fft2:4096:4096", "fft:4096:1000"],
        "cuFFT",
        0.5,
    ),
    "Gaussian; 7 x 7; medians of 3 x 3 and 5 x 5; rotation, of 4096 x 4096": (
        [f"{name}:4096:4096" for name in ("gaussian", "correlate", "median3", "median5", "rotate")],
        "CuPy",
        1,
    ),
    "a median of 2^26; the 10 nearest of 100,000 for 10,000": (
        ["median:67108864", "k_nearest:10000:100000:32"],
        "PyTorch",
        1,
    ),
}
PYTORCH_AIMS = {
    "a float64 sum, dot and 2a + b of 2^27": (["sum_float64:27", "dot_float64:27", "axpy_float64:27"], 0.8),
    "matmul 4,096": (["matmul:4096"], 0.75),
    "matmul 1,024": (["matmul:1024"], 0.65),
    "matmul 256": (["matmul:256"], 0.5),
    "512 products of 64 x 64; t.T @ t of 1M x 64": (["matmul:512:64", "gram:1000000:64"], 0.7),
    "solve 256 and 2,048": (["solve:256", "solve:2048"], 0.2),
    "cholesky 256 and 2,048": (["cholesky:256", "cholesky:2048"], 0.15),
    "qr 2,048": (["qr:2048"], 0.25),
    "qr of 1M x 64": (["qr:1000000:64"], 1),
    "eigh and svd 512": (["eigh:512", "svd:512"], 0.3),
    "100,000 solves of 8 x 8": (["solve:100000:8"], 1),
}


@dataclass
class Row:
    """A job against one peer, or against none. The ratio is the peer's time over that of `backend`."""

    job: str
    peer: str
    target: float | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    ratio: float | None = None
    agrees: bool = True
    errors: list[str] = field(default_factory=list)
    title: str = ""
    size: str = ""
    flops: float | None = None
    backend: str = ""
    device: str = ""
    suites: list[str] = field(default_factory=list)


def save(rows: Sequence[Row], path: Path) -> None:
    device = next((row.device for row in rows if row.device), "")
    path.write_text(json.dumps({"device": device, "rows": [asdict(row) for row in rows]}, indent=1) + "\n")


def load(paths: Iterable[Path]) -> list[Row]:
    """A row takes the place of an earlier one from the same device, or adds its time if the back ends differ."""
    joined: dict[tuple[str, str, str], Row] = {}
    for path in paths:
        results = json.loads(path.read_text())
        for row in (Row(**fields) for fields in results["rows"]):
            row.device = row.device or results["device"]
            old = joined.setdefault(key := (row.device, row.job, row.peer), row)
            old.suites = row.suites = list(dict.fromkeys(old.suites + row.suites))
            if old.backend == row.backend:
                if old.agrees:
                    row.seconds |= {b: s for b, s in old.seconds.items() if b in BACKENDS and b not in row.seconds}
                joined[key] = row
            else:
                old.seconds |= {tool: seconds for tool, seconds in row.seconds.items() if tool in BACKENDS}
                old.agrees, old.errors = old.agrees and row.agrees, old.errors + row.errors
    return list(joined.values())


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.3g}" if value < 999.5 else f"{value:,.0f}"


def ms(row: Row, tool: str) -> str:
    return number(1000 * row.seconds[tool]) if tool in row.seconds else ""


def ratio(row: Row) -> str:
    return number(row.ratio) if row.agrees else "FAILED"


def line(rows: Sequence[Row]) -> str:
    """One job's rows, as they come."""
    ours = [f"{backend} {ms(rows[0], backend)} ms" for backend in BACKENDS if backend in rows[0].seconds]
    peers = [f"{row.peer} {ms(row, row.peer)} ms, ratio {ratio(row)}" for row in rows if row.peer in row.seconds]
    errors = dict.fromkeys(error for row in rows for error in row.errors)
    return f"{rows[0].job:36} " + "; ".join([*ours, *peers, *(f"FAILED {error}" for error in errors)])


def table(heads: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    """A table without its empty columns."""
    used = [at for at in range(len(heads)) if any(cells[at] for cells in lines)]
    head, *body = ("| " + " | ".join(cells[at] for at in used) + " |" for cells in [heads, *lines])
    return "\n".join([head, "|---" * len(used) + "|", *body]) if lines else ""


def by_job(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows of each job, with the quickest peer's first."""
    jobs: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        jobs.setdefault((row.device, row.job), []).append(row)
    return [sorted(job, key=lambda row: (row.agrees, row.ratio is None, row.ratio)) for job in jobs.values()]


def against_pytorch(rows: Sequence[Row], suite: str) -> list[Row]:
    return [row for row in rows if suite in row.suites and row.peer == "PyTorch"]


def other_backend(row: Row) -> str:
    return "" if row.backend == "fragment" else ms(row, "fragment")


def plain_table(rows: Sequence[Row]) -> str:
    lines = []
    for best, *rest in by_job(rows):
        others = ", ".join(f"{row.peer} {ratio(row)}" for row in rest if ratio(row))
        peer = [best.peer, ms(best, best.peer)] if best.peer in best.seconds else ["", ""]
        lines.append([best.title, best.size, ms(best, best.backend), *peer, ratio(best), others, other_backend(best)])
    return table(["Job", "Size", "ms", "Quickest peer", "Its ms", "Ratio", "Other ratios", "fragment, ms"], lines)


def everyday_table(rows: Sequence[Row]) -> str:
    """Each of the 28 against PyTorch, beside its twin of an odd size."""
    twins = {suite: {row.title: row for row in against_pytorch(rows, suite)} for suite in ("everyday", "odd")}
    lines = []
    for title in twins["everyday"] | twins["odd"]:
        cells = [title]
        for row in (twins[suite].get(title) for suite in twins):
            cells += [row.size, ms(row, row.backend), ratio(row)] if row else [""] * 3
        first = twins["everyday"].get(title)
        job = [row for row in rows if first and (row.device, row.job) == (first.device, first.job)]
        others = ", ".join(f"{row.peer} {ratio(row)}" for row in job if row.peer in ("CUB", "Thrust") and ratio(row))
        lines.append([*cells, others, other_backend(first) if first else ""])
    return table(["Job", "Size", "ms", "Ratio", "Odd size", "ms", "Ratio", "Other ratios", "fragment, ms"], lines)


def som_table(rows: Sequence[Row]) -> str:
    """A column for each data set."""
    cells: dict[str, dict[str, str]] = {}
    for best, *_ in by_job(rows):
        versus = f" ({ratio(best)})" if ratio(best) else ""
        cells.setdefault(best.title, {})[best.size] = ms(best, best.backend) + versus
        if fragment := other_backend(best):
            cells.setdefault(f"{best.title}, fragment", {})[best.size] = fragment
    for row in (row for row in rows if row.job.startswith("som_epoch:") and row.peer in row.seconds):
        cells.setdefault(f"{row.title}, in {row.peer}", {})[row.size] = ms(row, row.peer)
    sizes = list(dict.fromkeys(row.size for row in rows))
    lines = [[title, *(cells[title].get(size, "") for size in sizes)] for title in sorted(cells)]
    return table(["ms (ratio to the quickest peer)", *sizes], lines)


def growth_table(rows: Sequence[Row]) -> str:
    sums = sorted(rows, key=lambda row: int(row.job.split(":")[1]))
    cells = {(tool, row.size): ms(row, tool) for row in sums for tool in row.seconds}
    sizes = list(dict.fromkeys(row.size for row in sums))
    tools = dict.fromkeys(tool for tool, _ in cells)
    return table(["A sum, ms", *sizes], [[tool, *(cells.get((tool, size), "") for size in sizes)] for tool in tools])


def targets_table(rows: Sequence[Row]) -> str:
    """The project's aims. One whose rows are missing or failed has no figure."""
    good = [row for row in rows if row.agrees]
    lines = []

    def aim(text: str, figures: Sequence[float | None], bound: float, at_most: bool = False) -> None:
        known = [figure for figure in figures if figure is not None]
        if known:
            missed = max(known) > bound if at_most else min(known) < bound
            verdict = "no" if missed else "yes" if len(known) == len(figures) else "in part"
            shown = ", ".join(number(figure) or "none" for figure in figures)
            lines.append([text, shown, f"{'at most ' * at_most}{bound:g}", verdict])

    def versus(job: str, peer: str) -> float | None:
        return next((row.ratio for row in good if (row.job, row.peer) == (job, peer)), None)

    def seconds(job: str, backend: str = "") -> float | None:
        return next((row.seconds.get(backend or row.backend) for row in good if row.job == job), None)

    def over(top: float | None, bottom: float | None) -> float | None:
        return top / bottom if top and bottom else None

    for suite, which in ("everyday", "the 28 array rows"), ("odd", "the same 28 at odd sizes"):
        ratios = {row.title: row.ratio for row in against_pytorch(good, suite) if row.ratio}
        if len(ratios) == EVERYDAY_JOBS:
            aim(f"{which} against PyTorch, geometric mean", [statistics.geometric_mean(ratios.values())], 0.9)
            aim(f"the worst of them: {min(ratios, key=ratios.__getitem__)}", [min(ratios.values())], 0.5)
    for key, size in ("28", "2^28"), ("250000013", "250,000,013"):
        for suffix, language in ("", "Python"), ("_cpp", "C++"):
            figures = [versus(f"{name}{suffix}:{key}", "CUB") for name in ("sum", "dot", "norm", "max", "min_element")]
            aim(f"sum, dot, norm, max and argmin of {size} from {language}, against CUB", figures, 0.97)
        aim(f"reduce_by_key of {size}, against Thrust", [versus(f"reduce_by_key:{key}", "Thrust")], 0.9)
    aim("a sum of 1,024 with no scope held, against PyTorch", [versus("sum:10", "PyTorch")], 0.7)
    fashion, *clusters = (versus(f"som_epoch:{shape}", "Triton") for shape in SHAPES)
    aim("a SOM epoch on Fashion-MNIST, against Triton tf32x3", [fashion], 2)
    aim(f"the same on clusters of {', '.join(list(SHAPES.values())[1:])}", clusters, 1)
    variants = {"hex": "on hex", "toroid": "on a toroid", "cosine": "with cosine", "missing": "with 5% missing"}
    for variant, text in variants.items():
        figures = [over(seconds(f"som_epoch_{variant}:{shape}"), seconds(f"som_epoch:{shape}")) for shape in SHAPES]
        aim(f"an epoch {text} over a plain one, on those four", figures, 2.2 if variant == "missing" else 1.3, True)
    aim("a fit of Fashion-MNIST from the default start, ms", [over(seconds("som_fit:60000:784:50"), 1e-3)], 100, True)
    for row in (job[0] for job in by_job(good) if job[0].job == "nearest:262144:128:64"):
        aim("the fragment back end's search, TFLOP/s", [over(over(row.flops, row.seconds.get("fragment")), 1e12)], 1.1)
    for text, (jobs, bound) in PYTORCH_AIMS.items():
        aim(f"{text}, against PyTorch", [versus(job, "PyTorch") for job in jobs], bound)
    for text, (jobs, peer, bound) in LIBRARY_AIMS.items():
        aim(f"{text}, against {peer}", [versus(job, peer) for job in jobs], bound)
    on_cpu = [row.ratio for row in good if row.peer == "XPySom" and "llvmpipe" in row.device]
    aim("Fashion-MNIST's test set without a GPU, against XPySom", on_cpu, 0.5)
    return table(["Aim", "Measured", "Target", "Met"], lines)


def rates(rows: Sequence[Row]) -> str:
    """The TFLOP/s of the largest search and product."""
    sentences = []
    for row, *_ in by_job(row for row in rows if row.job in ("nearest:262144:128:64", "matmul:4096")):
        if row.flops and row.agrees:
            speeds = [f"{number(row.flops / row.seconds[b] / 1e12)} on {b}" for b in BACKENDS if b in row.seconds]
            sentences.append(f"TFLOP/s of `{row.title}` at {row.size}: {', '.join(speeds)}.")
    return "\n".join(sentences)


def markdown(rows: Sequence[Row]) -> str:
    def of(suite: str) -> list[Row]:
        return [row for row in rows if suite in row.suites]

    maps = [row for row in of("som") if row.job.startswith("som_")]
    searches = [row for row in of("som") if row not in maps]
    failures = dict.fromkeys(f"- {row.job}: {error}" for row in rows for error in row.errors)
    sections = {
        "Devices": ["\n".join(dict.fromkeys(f"- {row.device}: {row.backend}" for row in rows if row.device))],
        "Aims": [targets_table(rows)],
        "Arrays": [everyday_table(rows), plain_table(of("large"))],
        "Self-organizing maps": [som_table(maps), plain_table(searches), rates(searches)],
        "Linear algebra": [plain_table(of("linalg")), rates(of("linalg"))],
        "FFT, images and statistics": [plain_table(of("libraries"))],
        "Size": [growth_table(of("growth"))],
        "Without a GPU": [plain_table(of("cpu"))],
        "Failures": ["\n".join(failures)],
    }
    return "\n\n".join(
        "\n\n".join([f"## {name}", *filter(None, parts)]) for name, parts in sections.items() if any(parts)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="JSON files from run.py")
    parser.add_argument("--json", type=Path, help="also write the joined results here")
    options = parser.parse_args()
    rows = load(options.results)
    if options.json:
        save(rows, options.json)
    print(markdown(rows))


if __name__ == "__main__":
    main()
