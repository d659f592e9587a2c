"""What a numpy user types without thinking gives what numpy gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import texelate as tx

pytestmark = pytest.mark.usefixtures("each_back_end")

CUBE = np.random.default_rng(1).permutation(105).reshape(3, 7, 5).astype(np.float32) / 8
COUNTS = np.random.default_rng(2).integers(0, 9, 37, np.int32)
ODD = np.float32([2, np.nan, -0.0, 2, np.inf, np.nan, 0, -1])


def agree(call, *given):
    """The call gives the same with Texelate and its arrays as with numpy and its own."""
    found, wanted = call(tx, *map(tx.asarray, given)), call(np, *(x.copy() for x in given))
    for ours, theirs in zip(*(x if isinstance(x, tuple) else (x,) for x in (found, wanted)), strict=True):
        assert isinstance(ours, tx.Array)
        assert (ours.shape, ours.dtype.kind) == (theirs.shape, theirs.dtype.kind)
        assert_allclose(ours.to_numpy(), theirs, rtol=3e-6)


@pytest.mark.parametrize("name", "all any argmax argmin cumprod cumsum max mean min prod std sum var".split())
def test_methods_take_a_positional_axis_and_leave_numpys_functions_on_the_host(name):
    x = CUBE[:2, :2] / 4
    agree(lambda xp, x: (getattr(x, name)(), getattr(x, name)(1), getattr(xp, name)(x, 1)), x)
    on_host = getattr(np, name)(tx.asarray(x), axis=1)
    assert isinstance(on_host, np.ndarray)
    assert_allclose(on_host, getattr(np, name)(x, axis=1))


def test_keywords():
    agree(lambda xp, x: (x.std(1, ddof=1), xp.var(x, ddof=2), x.ravel(), x.flatten(), x.copy()), CUBE)
    agree(lambda xp, x: (x.sum(dtype=xp.int32), xp.cumsum(x, 0, xp.int32), x.mean(0, xp.float32)), CUBE)
    agree(lambda xp, x: (xp.sort(x, 0), xp.flip(x, 1), xp.roll(x, 2, 1), xp.concatenate([x, x], 1)), CUBE)
    agree(lambda xp, x: xp.searchsorted(x, x, "right", sorter=xp.argsort(x)), COUNTS)
    with pytest.raises(tx.ArgumentError, match="only one"):
        tx.var(CUBE, ddof=1, correction=1)


def test_copies():
    x = tx.array([1, 2], tx.float32)
    assert tx.asarray(x) is tx.asarray(x, tx.float32, copy=False) is x.astype(tx.float32, copy=False) is x
    copies = [tx.array(x), tx.asarray(x, copy=True), x.copy(), tx.pad(x, 0), tx.diff(x, 0)]
    x[0] = 5
    assert [each.tolist() for each in copies] == [[1, 2]] * 5
    for given, dtype in ([1], None), (x, tx.int32):
        with pytest.raises(tx.ArgumentError, match="copy=False"):
            tx.asarray(given, dtype, copy=False)


def test_dot():
    turned = CUBE.transpose(0, 2, 1)
    for a, b in (CUBE, CUBE[0, 0]), (CUBE[0], turned[1]), (CUBE, turned), (CUBE[0, 0, 1], CUBE), (COUNTS, COUNTS):
        agree(lambda xp, a, b: xp.dot(a, b), a, b)
    with pytest.raises(tx.ShapeError, match="do not fit"):
        tx.dot(COUNTS, COUNTS[:1])


def test_diff_and_pad():
    agree(lambda xp, x: (xp.diff(x), xp.diff(x, 3, 1), xp.diff(x, 4, 0), xp.diff(x > 6)), CUBE)
    agree(lambda xp, x: xp.diff(x, axis=1, prepend=1, append=x[:, :2]), CUBE)
    agree(lambda xp, x: (xp.pad(x, 1), xp.pad(x, ((1, 0), (2, 3)), constant_values=(4, 5))), CUBE[0])
    for mode in "edge", "wrap", "reflect", "symmetric":
        agree(lambda xp, x, mode=mode: xp.pad(x, ((1, 2), (0, 11), (7, 1)), mode), CUBE[:1, :4, :3])
    for width, mode in (-1, "edge"), (1.5, "edge"), (1, "mean"), ((1, 2, 3), "edge"):
        with pytest.raises(tx.ArgumentError, match="pad: "):
            tx.pad(COUNTS, width, mode)


def test_unique():
    for given in COUNTS, COUNTS[:36].reshape(4, 9), ODD, COUNTS > 3, ODD[:0], ODD[:1]:
        agree(lambda xp, x: (xp.unique(x), *xp.unique(x, True, True, True)), given)


def test_bincount_and_histogram():
    weights = CUBE.ravel()[:37]
    agree(lambda xp, x, w: (xp.bincount(x), xp.bincount(x, w, 12), xp.bincount(x[:0], minlength=2)), COUNTS, weights)
    agree(
        lambda xp, x: (*xp.histogram(x), *xp.histogram(x, 4, (1, 9)), *xp.histogram(x, [0, 1, 5.5], density=True)), CUBE
    )
    agree(lambda xp, x, w: xp.histogram(x, 3, (1, 7), weights=w), COUNTS, weights)
    with pytest.raises(tx.ArgumentError, match="-1 is negative"):
        tx.bincount([0, -1])
    with pytest.raises(tx.ArgumentError, match="'auto' is not supported"):
        tx.histogram(COUNTS, "auto")
    with pytest.raises(tx.ShapeError, match="weights of shape"):
        tx.histogram(COUNTS, weights=[1])


def test_closeness():
    values = np.float32([0, 1e-9, 1, 1.000001, 1.001, np.inf, -np.inf, np.nan])
    agree(lambda xp, x: (xp.isclose(x[:, None], x), xp.isclose(x[:, None], x, 0.01, 0, True)), values)
    assert (tx.allclose(values, values), tx.allclose(values, values, equal_nan=True)) == (False, True)


def test_norm():
    for given in (
        {},
        {"axis": 1},
        {"ord": 1, "axis": -1},
        {"axis": (0, 2)},
        {"ord": 1, "axis": (2, 0), "keepdims": True},
    ):
        agree(lambda xp, x, given=given: xp.linalg.norm(x, **given), CUBE)
    agree(lambda xp, x: (xp.linalg.norm(x, np.inf), xp.linalg.norm(x[0], np.inf)), CUBE[0])
    with pytest.raises(tx.ArgumentError, match="over 3 axes"):
        tx.linalg.norm(CUBE, 2)


@pytest.mark.parametrize(
    "key",
    [[2, 0, 2, -3], ([0, 1], slice(None), [[4], [0]]), (..., [1, 1]), (1, CUBE[0, :, 0] > 6), np.zeros(0, int)],
    ids=["repeats", "apart", "last axis", "later mask", "none"],
)
def test_assignment_through_arrays(key):
    def assigned(xp, x, values):
        x[key] = values
        return x

    agree(assigned, CUBE, -np.arange(CUBE[key].size, dtype=np.float32).reshape(CUBE[key].shape))
    agree(assigned, CUBE, np.float32(-1))
