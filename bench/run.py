"""Times Texelate and its peers in one run, checks every result, and prints the ratios.

A ratio is the peer's time over ours, so above 1 we are quicker. Peers that are not installed are left out. A tool that
crashes or disagrees fails its row, and the exit status is then 1.
"""

import argparse
import contextlib
import faulthandler
import fnmatch
import functools
import multiprocessing
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import arrays
import data
import harness
import libraries
import linalg
import report
import som
import tools
from harness import Job, Setup
from report import Row

SUITES: dict[str, Callable[[Setup], list[Job]]] = {
    "large": arrays.large,
    "everyday": arrays.round_sizes,
    "odd": arrays.odd_sizes,
    "som": som.jobs,
    "linalg": linalg.jobs,
    "libraries": libraries.jobs,
    "growth": arrays.growth,
    "cpu": lambda setup: [som.without_gpu(setup), arrays.total(setup, 2**24)],
}
ARRAYS = ["large", "everyday", "odd"]
# The jobs that a second back end runs, as the fragment one is slow on the GPUs that have CUDA.
SELECTION = [
    *[f"{name}:28" for name in ("sum", "dot", "norm", "m*", "count_if", "reduce_by_key", "fused_norm", "axpy")],
    *[
        "*:26",
        "tiny_steps:10",
        "*:8192:8192",
        "*:8191:8191:?",
        "distances:1000003:5",
        "sum:??",
        "matmul:4096",
        "matvec:8192",
    ],
    *["nearest:*", "som_epoch:60000:*", "som_epoch:1000000:16:*", "som_epoch:5000000:*", "som_epoch_missing:5000000:*"],
    "som_train:10000:*",
]


@functools.cache
def catalogue(setup: Setup) -> dict[str, Job]:
    """Every job by its name. One that is in several suites is the same in each."""
    return {job.name: job for suite in reversed(SUITES.values()) for job in suite(setup)}


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def choose(setup: Setup, suites: Sequence[str], patterns: Sequence[str]) -> dict[str, list[str]]:
    """The names of the jobs to run, each with the suites that hold it."""
    chosen: dict[str, list[str]] = {}
    for suite in dict.fromkeys(part for given in suites for part in (ARRAYS if given == "arrays" else [given])):
        for job in SUITES[suite](setup):
            if matches(job.name, patterns):
                chosen.setdefault(job.name, []).append(suite)
    for name in [name for name in chosen if ":784:" in name]:
        try:
            data.fashion_file(setup.fashion, int(name.split(":")[1]))
        except harness.Absent as absent:
            if setup.fashion != data.DEBIAN_FASHION:
                raise
            print(f"Leaving out {name}. {absent}", file=sys.stderr)
            del chosen[name]
    return chosen


def backends_of(name: str, backends: Sequence[str]) -> Sequence[str]:
    return backends if matches(name, SELECTION) else backends[:1]


def measure(setup: Setup, name: str, backends: Sequence[str]) -> list[Row]:
    rows = harness.measure(catalogue(setup)[name], backends, once=setup.tiny)
    with contextlib.suppress(Exception):  # The rows say what is wrong with the device.
        info = tools.use(backends[0]).info
        for row in rows:
            row.device = f"{info.renderer}, OpenGL {info.version}"
        tools.free_memory()
    return rows


def call_peers(setup: Setup, name: str) -> None:
    """Makes the calls of a job's peers that compile. What fails here is reported when it is timed."""
    for tool in [peer for name, peer in catalogue(setup)[name].peers if name in ("PyTorch", "Triton", "CuPy", "cuFFT")]:
        with contextlib.suppress(Exception), tool() as trial:
            trial.call()
    tools.free_memory(inputs_too=True)


class Worker(contextlib.AbstractContextManager["Worker"]):
    """Another process, which starts at the first call, and again after it has died or been stopped."""

    pool: ProcessPoolExecutor | None = None

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        # A crash in a driver then shows which call it was.
        spawn = multiprocessing.get_context("spawn")
        self.pool = self.pool or ProcessPoolExecutor(1, spawn, initializer=faulthandler.enable)
        try:
            return self.pool.submit(function, *arguments).result()
        except BrokenProcessPool:
            self.stop()
            raise

    def stop(self) -> None:
        if self.pool:
            self.pool.shutdown()
        self.pool = None

    def __exit__(self, *_: object) -> None:
        self.stop()


def compile_all(setup: Setup, names: Sequence[str], workers: int) -> None:
    """Fills the disk caches of torch.compile, Triton and CuPy, from several processes at once.

    Texelate's shaders wait for their turn, as NVIDIA's driver can reset an OpenGL context on so busy a GPU.
    """
    start = time.perf_counter()
    # Maps take the longest to compile, so they start first.
    waiting = deque(sorted(names, key=lambda name: not name.startswith("som_")))

    def work() -> None:
        with Worker() as worker, contextlib.suppress(IndexError):
            while name := waiting.popleft():
                try:
                    worker.call(call_peers, setup, name)
                except BrokenProcessPool:
                    print(f"{name}: the process died", file=sys.stderr, flush=True)

    with ThreadPoolExecutor(workers) as threads:
        for started in [threads.submit(work) for _ in range(workers)]:
            started.result()
    print(f"Compiled in {time.perf_counter() - start:.0f} s", file=sys.stderr, flush=True)


def time_all(setup: Setup, chosen: dict[str, list[str]], backends: Sequence[str], path: Path) -> list[Row]:
    """Times one job at a time in another process, which is replaced if a job kills it or leaves CUDA unusable."""
    rows: list[Row] = []
    start = time.perf_counter()
    with Worker() as worker:
        for name, suites in chosen.items():
            try:
                new = worker.call(measure, setup, name, backends_of(name, backends))
            except BrokenProcessPool:
                new = harness.empty_rows(catalogue(setup)[name], backends[0])
                for row in new:
                    row.agrees, row.errors = False, ["the process died"]
            if any("CUDA error" in error for row in new for error in row.errors):
                worker.stop()
            for row in new:
                row.suites = suites
            rows += new
            report.save(rows, path)
            print(f"{time.perf_counter() - start:4.0f} s  {report.line(new)}", file=sys.stderr, flush=True)
    return rows


def main() -> int:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    suites = ["arrays", "som", "linalg", "libraries", "growth"]
    add("--suites", nargs="+", choices=["arrays", *SUITES], default=suites, help=f"arrays is {', '.join(ARRAYS)}")
    add("--jobs", nargs="+", default=["*"], metavar="PATTERN", help="only jobs with such names, as in 'sort:*'")
    add("--backends", nargs="+", default=["compute", "fragment"], help="ratios are for the first; others run some jobs")
    add("--fashion", type=Path, default=data.DEBIAN_FASHION, help="Fashion-MNIST's folder, or a gzipped file of images")
    add("--programs", type=Path, default=Path(__file__).parent.parent / "build", help="where the C++ was built")
    add("--json", type=Path, default=Path("bench.json"), help="where to write the results")
    add("--workers", type=int, default=min(os.cpu_count() or 1, memory // (7 << 30)), help="that compile beforehand")
    add("--compile-only", action="store_true", help="fill the peers' caches, and time nothing")
    add("--tiny", action="store_true", help="test the benchmark itself at tiny sizes; the times mean nothing")
    options = parser.parse_args()

    setup = Setup(options.programs, options.fashion, options.tiny)
    try:
        chosen = choose(setup, options.suites, options.jobs)
    except harness.Absent as absent:
        parser.error(str(absent))
    if not chosen:
        parser.error("no job is left to run")
    if options.compile_only or (options.workers > 2 and not options.tiny):
        compile_all(setup, list(chosen), max(options.workers, 1))
    if options.compile_only:
        return 0
    rows = time_all(setup, chosen, options.backends, options.json)
    print(report.markdown(rows))
    return 0 if all(row.agrees for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
