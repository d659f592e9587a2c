"""Running the command, and data on which float32 and float64 agree."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
IRIS = ROOT / "assets/iris.csv"
TEXELATE = os.environ.get("TEXELATE", str(ROOT / "build/texelate"))


def run(*words, launcher=(TEXELATE,), **options):
    command = [str(word) for word in (*launcher, "som", *words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)


def answer(*words, **options):
    done = run(*words, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def lattice(rows):
    """Rows close to the points of a 3 x 4 lattice, and which point each is close to."""
    random = np.random.default_rng(1)
    point = random.integers(12, size=rows)
    centres = np.stack([point % 4 * 5.0, point // 4 * 4.0, 100 + 0 * point], axis=1)
    return (centres + random.uniform(-0.1, 0.1, (rows, 3))).astype(np.float32), point
