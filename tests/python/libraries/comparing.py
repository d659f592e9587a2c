"""Inputs for the libraries' tests, and their comparison with numpy's and scipy's results in double precision."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import texelate as tx

FLOATS = [np.float32, np.float64]


def noise(shape, dtype=np.float32, seed=0):
    rng, kind = np.random.default_rng(seed), np.dtype(dtype).kind
    if kind in "iub":
        return rng.integers(-100 * (kind == "i"), 2 if kind == "b" else 256 - 155 * (kind == "i"), shape).astype(dtype)
    return np.asarray(rng.normal(size=shape) + (1j * rng.normal(size=shape) if kind == "c" else 0)).astype(dtype)


def up(x):
    x = np.asarray(x)
    return tx.asarray(x, x.dtype)


def wide(x):
    return x.astype(np.result_type(x, np.float64))


def bound(dtype, single=1e-6):
    """A bound for float32, or the same number of last places in float64."""
    return single if np.dtype(dtype) in (np.float32, np.complex64) else single * 2**-29


def check(ours, wanted, dtype, error=0.0):
    """The type, the shape and every element, to an absolute error."""
    assert (ours.dtype, ours.shape) == (dtype, np.shape(wanted))
    if error:
        assert_allclose(ours.to_numpy(), wanted, rtol=0, atol=error)
    else:
        assert_array_equal(ours.to_numpy(), wanted)
