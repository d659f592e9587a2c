"""texelate.array_api, where it differs from texelate or adds to it, and other libraries' code running on it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import texelate.array_api as xp
from numpy.testing import assert_allclose, assert_array_equal

import texelate as tx

SMALL = np.int8([[3, -1, 3, 100], [100, 100, 0, -7], [5, 3, 2, 1]])


def agree(call, *given):
    """The call gives the same values and types here as with numpy, which follows the standard too."""
    found, wanted = call(xp, *map(xp.asarray, given)), call(np, *(x.copy() for x in given))
    for ours, theirs in zip(found, wanted, strict=True):
        assert type(ours) is tx.Array
        assert_array_equal(ours.to_numpy(), np.asarray(theirs), strict=True)


def test_the_namespace_describes_itself():
    x = tx.zeros(1)
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2023.12") is xp
    with pytest.raises(ValueError, match="2019"):
        x.__array_namespace__(api_version="2019.01")
    info = xp.__array_namespace_info__()
    assert info.devices() == (info.default_device(),) == (x.device,) and len(info.dtypes()) == 13
    assert set(info.dtypes(kind=("bool", "complex floating"))) == {"bool", "complex64", "complex128"}
    assert list(info.default_dtypes().values()) == [xp.float64, xp.complex128, xp.int64, xp.int64]
    assert (xp.finfo(xp.complex64).eps, xp.iinfo(xp.uint8).max) == (2**-23, 255)
    assert [xp.can_cast(xp.int32, to) for to in (xp.int64, xp.uint64, xp.float32)] == [True, False, False]


def test_creation_has_the_standards_types():
    agree(lambda xp: [xp.asarray(value) for value in (True, 2**40, 0.1, 0.1j, [])])
    agree(lambda xp: [xp.ones(2), xp.full(2, 2**40), xp.full(2, 0.1j), xp.eye(2, 3, k=1), xp.zeros(1, dtype=float)])
    agree(lambda xp: [xp.arange(2**60, 2**60 + 7, 3), xp.arange(0, 1, 0.25), xp.linspace(1, 2 + 4j, 5)])
    agree(lambda xp, x: [xp.where(x > 0, 0.1, 0)], SMALL)
    assert not xp.any(xp.eye(2, k=2**70))


def test_totals_and_positions_have_64_bits():
    agree(lambda xp, x: [xp.sum(x), xp.prod(x, axis=1), xp.sum(x, dtype=xp.int8), xp.sum(x) / 4], SMALL)
    agree(lambda xp, x: [xp.sum(x), xp.cumulative_sum(x, axis=1, include_initial=True)], SMALL.view(np.uint8))
    agree(lambda xp, x: [xp.argmax(x, axis=0), xp.count_nonzero(x), *xp.nonzero(x), xp.argsort(x, stable=True)], SMALL)


def test_products_have_the_promoted_type():
    agree(lambda xp, x: [xp.matmul(x, x.T), xp.vecdot(x, x), xp.tensordot(x, x, axes=([0], [0]))], SMALL)
    agree(
        lambda xp, x: [xp.matmul(x, x.T), xp.linalg.trace(x), xp.linalg.cross(x, x[::-1], axis=-2)], SMALL.astype("i4")
    )


def test_repeat_tile_and_expand_dims():
    agree(lambda xp, x: [xp.repeat(x, 2), xp.repeat(x, xp.asarray([0, 3, 0, 2]), axis=1)], SMALL)
    agree(lambda xp, x: [xp.tile(x, (2,)), xp.tile(x, (2, 0, 3)), xp.expand_dims(x, axis=(0, -1))], SMALL)
    with pytest.raises(IndexError):
        xp.expand_dims(xp.asarray(SMALL), axis=3)
    with pytest.raises(tx.ArgumentError, match="negative"):
        xp.repeat(xp.asarray(SMALL), -1)


def test_sets():
    agree(lambda xp, x: [*xp.unique_all(x), xp.isin(x, x[2]), xp.isin(x, x[:0], invert=True), xp.isin(3, x)], SMALL)
    agree(lambda xp, x: xp.unique_counts(x), np.float32([np.nan, 1, np.nan, 1]))


def test_masks_with_no_axes_or_no_elements():
    agree(lambda xp, x: [x[x[0, 0] > 0], x[x[0, 0] < 0], x[0, 0][x[0, 0] > 0], x[xp.zeros(0, dtype=xp.bool)]], SMALL)


def test_factorizations_give_arrays():
    a = xp.asarray([[2, 1], [1, 3]], dtype=xp.float32)
    found = [xp.linalg.det(a), *xp.linalg.slogdet(a), xp.linalg.matrix_rank(a)]
    assert [(x.shape, x.dtype) for x in found] == [((), xp.float32)] * 3 + [((), xp.int64)]
    assert_allclose([float(x) for x in found], [5, 1, np.log(5), 2], rtol=1e-6)


def test_factorizations_pass_nan_on():
    a = xp.asarray([[[np.nan, 1], [1, 3]], [[2, 1], [1, 3]]], dtype=xp.float32)
    assert_allclose(xp.linalg.det(a), [np.nan, 5], rtol=1e-6)
    assert_allclose(xp.linalg.qr(a).R[0], [[np.nan, np.nan], [0, np.nan]])
    assert_allclose(xp.linalg.inv(a)[:, 0], [[np.nan, np.nan], [0.6, -0.2]], rtol=1e-6)
    assert xp.linalg.svdvals(xp.full((2, 2), 3e38, dtype=xp.float32))[0] == xp.inf


def test_dlpack_goes_through_the_host():
    values = np.array([[0.1 + 1j, 2], [3, 4]]).T
    x = xp.from_dlpack(values)
    assert_array_equal(np.from_dlpack(x), values, strict=True)
    assert xp.from_dlpack(x, copy=False) is x
    for work in lambda: x.__dlpack__(copy=False), lambda: xp.from_dlpack(values, copy=False):
        with pytest.raises(BufferError):
            work()


def test_scikit_learn_and_scipy_compute_with_our_arrays():
    program = Path(__file__).with_name("array_api_users.py")
    subprocess.run([sys.executable, program], check=True, env=os.environ | {"SCIPY_ARRAY_API": "1"})
