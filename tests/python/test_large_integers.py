"""64-bit results neither narrow nor wrap, and large integers are not rounded before use."""

import operator
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import texelate as tx

pytestmark = pytest.mark.usefixtures("each_back_end")

TERMS = np.array([[2**31 - 1, -(2**31), 30_000_000, -7, 0, 5], [2**31 - 1, -(2**31), 0, 0, 0, 2**31 - 1]], np.int32)
WIDE = TERMS.sum(0)
STAMPS = (1_700_000_000 + np.arange(60)).astype(np.int32)


def exactly(actual, expected):
    assert_array_equal(np.asarray(actual), expected, strict=True)


def wide():
    return tx.sum(TERMS, axis=0)


@pytest.mark.parametrize("name", ["argmin", "argmax", "count_nonzero", "sum"])
def test_a_count_is_read_like_a_float(name):
    values = np.arange(99) % 3 == 1
    mask = tx.asarray(values)

    def spent(total):
        before = mask.device.counters()["passes"]
        return total.item(), mask.device.counters()["passes"] - before

    assert spent(getattr(tx, name)(mask)) == (getattr(np, name)(values), spent(tx.sum(mask * 1.0))[1])


def test_a_percentage_of_thirty_million():
    mask = tx.ones(30_000_000, dtype=tx.bool)
    assert float(100 * tx.sum(mask) / mask.size) == pytest.approx(100, rel=1e-6)


@pytest.mark.parametrize("name", "add sub mul and_ xor lt ge eq".split())
def test_operators_work_in_64_bits(name):
    f = getattr(operator, name)
    exactly(f(wide(), wide()[::-1]), f(WIDE, WIDE[::-1]))
    exactly(f(TERMS[0], wide()), f(TERMS[0], WIDE))
    for number in 100, -(2**32), 2**32 - 2:
        exactly(f(number, wide()), f(number, WIDE))


def test_functions_work_in_64_bits():
    for name in "negative abs sign square bitwise_invert floor cumulative_sum sum".split():
        exactly(getattr(tx, name)(wide()), getattr(np, name)(WIDE))
    exactly(wide() ** 3, WIDE**3)
    exactly(tx.clip(wide(), -1, 2**31), WIDE.clip(-1, 2**31))
    exactly(tx.where(TERMS[0] > 0, wide(), -1), np.where(TERMS[0] > 0, WIDE, -1))
    exactly(tx.concat([TERMS[0], wide()]), np.concat([TERMS[0], WIDE]))
    exactly(tx.vecdot(wide(), TERMS[0]), np.vecdot(WIDE, TERMS[0]))
    exactly(pickle.loads(pickle.dumps(wide())), WIDE)
    exactly(wide() > 2**32 - 2.5, WIDE > 2**32 - 2.5)
    assert_allclose(2**32 - 0.25 - wide(), 2**32 - 0.25 - WIDE, rtol=2e-7)
    assert_allclose(tx.mean(wide()), WIDE.mean(), rtol=2e-7)
    assert_allclose(tx.sqrt(abs(wide())), np.sqrt(abs(WIDE)), rtol=2e-7)


def test_what_is_computed_from_a_count_stays_64_bit():
    counts = wide()[2:5]
    for derived in (
        counts[0],
        tx.max(counts),
        tx.sort(counts)[-1],
        counts[0] // 1,
        counts.T[0],
        tx.stack([counts])[0, 0],
    ):
        assert int(1000 * derived) == 30_000_000_000


def test_division_shifts_powers_and_sorts_work_in_64_bits():
    small = tx.sum(tx.asarray([20, 20]))
    assert [int(x) for x in (small // 3, -small % 7, small << 30, small >> 1, 2**small)] == [13, 2, 40 << 30, 20, 2**40]
    exactly(wide() // 3, WIDE // 3)
    exactly(tx.sort(wide()), np.sort(WIDE))
    exactly(tx.cumulative_prod(tx.broadcast_to(small, 7)), np.full(7, 40).cumprod())


def test_floating_results_of_a_total_are_float32_and_need_no_doubles():
    x = wide()
    floating = [
        x / 2,
        x * 0.5,
        x - 0.5,
        x % 2.0,
        tx.exp(x),
        x.mean(),
        x.std(),
        tx.where(x > 0, x, 0.5),
        x * WIDE / 1.0,
        x @ x,
    ]
    assert {each.dtype for each in floating} == {tx.float32}
    assert "double" not in tx.explain(*floating)
    assert (x * tx.ones(1, dtype=tx.float64)).dtype == (x.astype(tx.int64) / 2).dtype == tx.float64
    assert_allclose(tx.std(x * 0 + 2**40 + np.arange(6)), np.arange(6).std(), rtol=1e-6)
    with pytest.raises(tx.DTypeError, match="cannot be written into"):
        x[0] = 1


@pytest.mark.parametrize(("dtype", "fitting", "beyond"), [(tx.int32, 3, 0), (tx.int32, 2, 1), (tx.uint32, 0, 3)])
def test_storing_a_result_checks_that_it_fits(dtype, fitting, beyond):
    x = tx.zeros(2, dtype=dtype)
    x[0] = wide()[fitting]
    x[1:] += wide()[fitting]
    total = wide()[beyond]
    for store in lambda: x.__setitem__(0, total), lambda: x.__imul__(total), lambda: tx.asarray(total, dtype=dtype):
        with pytest.raises(tx.ArgumentError, match=f"does not fit in {dtype}"):
            store()
    exactly(x, np.full(2, WIDE[fitting], dtype))


def test_a_computed_result_can_be_written_into():
    x = alias = wide() + 0
    x[1] = 2**40
    x[wide() == 0] = 3
    x *= 2
    exactly(alias, 2 * np.array([WIDE[0], 2**40, *WIDE[2:4], 3, WIDE[5]]))


def test_a_product_of_uint32_is_unsigned():
    factors = np.full(2, 2**32 - 1, np.uint32)
    product = tx.prod(factors)
    exactly(product, factors.prod())
    assert (float(product / 2), bool(product > 2**63), bool(product > -1)) == (2.0**63, True, True)
    with pytest.raises(tx.ArgumentError, match="does not fit in int64"):
        product + 1
    assert int(tx.prod(factors // 2**30) - 10) == -1


def test_large_integers_are_not_rounded_before_use():
    x = tx.asarray(STAMPS)
    for name in "std", "nanvar":
        assert_allclose(getattr(tx, name)(x), getattr(np, name)(STAMPS), rtol=1e-5)
    middle = 1_700_000_030.5
    exactly(x > middle, STAMPS > middle)
    exactly(x == tx.asarray(1.7e9), STAMPS == 1.7e9)
    assert_array_equal(middle - x, middle - STAMPS)
    keys = [middle, middle + 0.5, -np.inf, 1e10, np.nan]
    for side in "left", "right":
        assert_array_equal(tx.searchsorted(x, keys, side=side), np.searchsorted(STAMPS, keys, side=side))


def test_a_linspace_of_integers_is_numpys():
    random = np.random.default_rng(3)
    ends = [(-3, 3, 5), (1_700_000_001, 1_700_000_100, 7), *random.integers([-99, -99, 0], 99, (200, 3)).tolist()]
    for i, (start, stop, count) in enumerate(ends):
        options = {"dtype": np.int32, "endpoint": i % 3 < 2}
        exactly(tx.linspace(start, stop, count, **options), np.linspace(start, stop, count, **options))
