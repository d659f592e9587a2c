"""What a job is, and how it is timed and checked."""

import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from report import Row

# Seconds after which a tool is called no more, however few times it has been timed.
PATIENCE = 1.5


@dataclass(frozen=True)
class Setup:
    """Where the libraries and the data set are, and whether sizes are cut down to test the benchmark itself."""

    programs: Path
    fashion: Path
    tiny: bool = False

    def size(self, full: int) -> int:
        """The length that stands for `full`. A tiny one is odd only if the full one is."""
        return 108 + full % 2 * 3 if self.tiny and full > 16 else full


class Absent(Exception):
    """A peer or a data set is not on this machine."""


class Mismatch(Exception):
    """A result is not what it should be."""


@dataclass
class Trial:
    """One tool's way of doing a job, with its inputs in place."""

    call: Callable[[], Any]
    """Does the work and waits for it."""
    fetch: Callable[[Any], Any]
    """Brings what `call` returned to the host, off the clock."""
    steps: int = 1
    """The time is that of one of this many epochs or iterations."""
    seconds: Callable[[Any], float] | None = None
    """Takes from a result the time of its steps, if the call does more than those."""


Peer = Callable[[], AbstractContextManager[Trial]]


@dataclass
class Job:
    """One piece of work, and everything that can do it or judge it."""

    name: str
    """The operation and its sizes, as in "matmul:4096". A vector's size up to 40 is a power of 2."""
    title: str
    size: str
    ours: Callable[[str], AbstractContextManager[Trial]]
    """Takes the back end."""
    peers: Sequence[tuple[str, Peer]]
    """Where a peer has several ways, the quickest counts."""
    compare: Callable[[Any, Any], None]
    """Raises a Mismatch unless our result agrees with a peer's."""
    verify: Callable[[Any], None]
    """Raises a Mismatch unless our result agrees with float64 on the host. It runs if no peer does."""
    always_verify: bool = False
    targets: dict[str, float] = field(default_factory=dict)
    flops: float | None = None


def timed(trial: Trial, once: bool) -> tuple[float, Any]:
    """The seconds of a step, and the last result. With `once` it times the first call alone."""
    result = None

    def clock() -> float:
        nonlocal result
        result = None
        start = time.perf_counter()
        result = trial.call()
        return trial.seconds(result) if trial.seconds else time.perf_counter() - start

    def repeat(fewest: int, enough: float) -> list[float]:
        times: list[float] = []
        start = time.perf_counter()
        while time.perf_counter() - start < (PATIENCE if len(times) < fewest else enough):
            times.append(clock())
        return times

    seconds = clock()
    if not once:
        # A GPU's clock drops while the first call compiles, and pools take a call or two to fill.
        warming = repeat(1, 0.03)
        seconds = statistics.median(repeat(3, 0.07) if warming[0] < PATIENCE else warming)
    return seconds / trial.steps, result


def attempt(tool: AbstractContextManager[Trial], once: bool) -> tuple[float, Any]:
    with tool as trial:
        seconds, result = timed(trial, once)
        return seconds, trial.fetch(result)


def message(who: str, error: Exception) -> str:
    return f"{who}: {type(error).__name__}: {' '.join(str(error).split())[:300]}"


def empty_rows(job: Job, backend: str) -> list[Row]:
    return [
        Row(job.name, peer, job.targets.get(peer), title=job.title, size=job.size, flops=job.flops, backend=backend)
        for peer in dict(job.peers) or [""]
    ]


def measure(job: Job, backends: Sequence[str], once: bool = False) -> list[Row]:
    """Times a job on each back end and with each peer. A tool that raises or disagrees fails its rows."""
    rows = {row.peer: row for row in empty_rows(job, backends[0])}
    errors: list[str] = []
    ours, seconds = {}, {}
    for backend in backends:
        try:
            seconds[backend], ours[backend] = attempt(job.ours(backend), once)
        except Exception as error:
            errors.append(message(backend, error))

    compared = False
    for name, peer in job.peers:
        row = rows[name]
        try:
            taken, theirs = attempt(peer(), once)
        except Absent:
            continue
        except Exception as error:
            row.errors.append(message(name, error))
            continue
        row.seconds[name] = min(taken, row.seconds.get(name, taken))
        row.errors += faults(ours, name, job.compare, theirs)
        compared = True
    if job.always_verify or not compared:
        errors += faults(ours, "float64", job.verify)

    for row in rows.values():
        row.seconds = seconds | row.seconds
        row.errors = errors + row.errors
        row.agrees = not row.errors
        if row.agrees and row.peer in row.seconds:
            row.ratio = row.seconds[row.peer] / row.seconds[row.backend]
    return list(rows.values())


def faults(ours: dict[str, Any], judge: str, check: Callable[..., None], *more: Any) -> list[str]:
    """What a check finds wrong with each back end's result."""
    found = []
    for backend, result in ours.items():
        try:
            check(result, *more)
        except Exception as error:
            found.append(message(f"{backend} against {judge}", error))
    return found


def expect_close(got: NDArray[Any], wanted: NDArray[Any], tolerance: float) -> None:
    """Compares every element: integers exactly, and floats relative to their own size plus the usual one."""
    if np.squeeze(got).shape != np.squeeze(wanted).shape:
        raise Mismatch(f"shape {got.shape} should be {wanted.shape}")
    got, wanted = got.reshape(-1), wanted.reshape(-1)
    rtol = tolerance if got.dtype.kind == "f" else 0
    sample = np.abs(wanted[:: len(wanted) // 4099 + 1].astype(np.float64))
    atol = rtol * float(sample[np.isfinite(sample)].sum()) / max(len(sample), 1)
    step = 2**18

    def check(first: int) -> None:
        a, b = got[first : first + step], wanted[first : first + step]
        with np.errstate(invalid="ignore"):  # Most parts pass this cheaper test.
            if np.abs(a - b).max() <= atol if rtol else np.array_equal(a, b):
                return
        if not (close := np.isclose(a, b, rtol, atol) if rtol else a == b).all():
            at = int(close.argmin())
            raise Mismatch(f"element {first + at} is {a[at]}, and should be {b[at]}")

    with ThreadPoolExecutor() as threads:
        list(threads.map(check, range(0, len(got), step)))
