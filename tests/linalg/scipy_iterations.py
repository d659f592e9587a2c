"""Prints scipy_iterations.inc: the iterations that scipy's solvers take, in float64, on the problems of solvers.cpp.

Run it with scipy 1.12 or later: python tests/linalg/scipy_iterations.py > tests/linalg/scipy_iterations.inc
"""

import numpy as np
import scipy
from scipy import sparse
from scipy.sparse import linalg

RTOL = 1e-4
WIND = {"poisson": (0, 0), "convection": (0.5, 0.25)}


def grid(side, wind):
    """Five-point diffusion with upwind convection, as test::grid builds it."""
    across, down = (sparse.diags([-1.0 - w, 2.0 + w, -1.0], [-1, 0, 1], (side, side)) for w in wind)
    return sparse.kronsum(across, down).tocsr()


def uniform(count, seed):
    """The values of test::uniform(count, seed, -1, 1)."""
    bits = np.random.RandomState(seed).randint(0, 2**32, count, dtype=np.uint32)
    return (bits >> 8) * 2.0**-23 - 1


def iterations(name, a, b):
    if name == "lsqr":
        x, _, count, *_ = linalg.lsqr(a, b, atol=0, btol=RTOL)
    else:
        calls = []
        extra = {"callback_type": "pr_norm"} if name == "gmres" else {}
        x, _ = getattr(linalg, name)(a, b, rtol=RTOL, callback=calls.append, **extra)
        count = len(calls)
    assert np.linalg.norm(b - a @ x) <= RTOL * np.linalg.norm(b), name
    return count


if __name__ == "__main__":
    print(f"// Written by scipy_iterations.py with scipy {scipy.__version__}: side, problem, solver, iterations.")
    for side in (16, 64):
        for problem, wind in WIND.items():
            a = grid(side, wind)
            b = a @ uniform(side * side, 9)
            for name in ("cg", "bicg", "bicgstab", "cgs", "gmres", "lsqr", "qmr", "tfqmr"):
                if name != "cg" or problem == "poisson":
                    print(f'{{{side}, "{problem}", "{name}", {iterations(name, a, b)}}},')
