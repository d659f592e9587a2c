"""The inputs. They are made on the host, so every tool gets the same numbers."""

import functools
import gzip
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from harness import Absent
from numpy.typing import NDArray

Floats = NDArray[np.float32]
DEBIAN_FASHION = Path("/usr/share/datasets/fashion-mnist")
_streams: dict[int, Floats] = {}


def drawn(method: str, count: int, seed: int) -> Floats:
    """Numbers from a method of numpy's generator, made on all cores. Fewer of them are the start of more."""
    values, step = np.empty(count, np.float32), 2**20

    def fill(first: int) -> None:
        getattr(np.random.default_rng([seed, first]), method)(dtype=np.float32, out=values[first : first + step])

    with ThreadPoolExecutor() as threads:
        list(threads.map(fill, range(0, count, step)))
    return values


def uniform(shape: tuple[int, ...], seed: int = 1) -> Floats:
    """Floats in [0, 1). Arrays of one seed share their memory, so they must not be changed."""
    count = math.prod(shape)
    if len(_streams.get(seed, ())) < count:
        _streams[seed] = drawn("random", count, seed)
    return _streams[seed][:count].reshape(shape)


def normal(shape: tuple[int, ...], seed: int = 1) -> Floats:
    return drawn("standard_normal", math.prod(shape), seed).reshape(shape)


def positions(count: int) -> NDArray[np.int32]:
    """Random places in a vector of that length."""
    return np.random.default_rng(1).integers(0, count, count, np.int32)


@functools.lru_cache(maxsize=1)
def clusters(rows: int, features: int) -> Floats:
    """Thirty Gaussian clusters of uneven sizes and widths, shuffled, like the cells of a cytometry sample."""
    rng = np.random.default_rng(1)
    which = rng.choice(30, rows, p=rng.dirichlet(np.ones(30)))
    values = normal((rows, features))
    values *= rng.uniform(0.2, 1, (30, features)).astype(np.float32)[which]
    values += rng.normal(0, 2, (30, features)).astype(np.float32)[which]
    return values


def with_gaps(values: Floats) -> Floats:
    """A copy with 5% of the values missing."""
    return np.where(uniform(values.shape, 2) < 0.05, np.float32("nan"), values)


def fashion_file(given: Path, rows: int) -> Path:
    """The file that was given, or a given folder's 10,000 test images or 60,000 training images."""
    path = given if given.is_file() else given / f"{'t10k' if rows == 10_000 else 'train'}-images-idx3-ubyte.gz"
    if not path.is_file():
        raise Absent(
            f"Fashion-MNIST is not at {path}. Install Debian's dataset-fashion-mnist, or give its folder to --fashion."
        )
    return path


@functools.lru_cache(maxsize=1)
def images(path: Path, rows: int) -> Floats:
    """The first images of a gzipped IDX file, one a row, scaled to 0..1."""
    with gzip.open(path) as file:
        head = file.read(16)
        body = file.read(rows * 784)
    sizes: Any = np.frombuffer(head.ljust(16), ">u4")
    if (sizes[0], sizes[2], sizes[3]) != (0x803, 28, 28) or len(body) < rows * 784:
        raise ValueError(f"{path} does not hold {rows:,} images of 28 x 28 in the IDX format")
    return np.frombuffer(body, np.uint8).reshape(rows, 784).astype(np.float32) / np.float32(255)
