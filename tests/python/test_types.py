"""Each of the 13 types passes through the package's functions whole. The engine's own suite checks its numbers."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import texelate as tx

NAMES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128".split()
FINE = 1 + np.arange(12.0).reshape(3, 4) ** 2 * 2.0**-40  # float32 would make these all 1.


def exactly(actual, expected):
    assert isinstance(actual, tx.Array)
    assert_array_equal(actual.to_numpy(), expected, strict=True)


def held(values):
    return tx.asarray(values, values.dtype)


def extremes(name):
    dtype = np.dtype(name)
    if dtype.kind in "iu":
        return np.array([np.iinfo(dtype).max, 3, np.iinfo(dtype).min, np.iinfo(dtype).max - 1, 7], dtype)
    values = np.array([1 / 3, 0, -1e30, np.pi, 7])
    return (values + 1j * values[::-1] if dtype.kind == "c" else values).astype(dtype)


@pytest.mark.parametrize("name", NAMES)
def test_values_survive_copies_pickles_and_assignment(name):
    values = extremes(name)
    x = tx.asarray(values.tolist(), getattr(tx, name))
    exactly(pickle.loads(pickle.dumps(x)), values)
    exactly(tx.asarray(values.astype(values.dtype.newbyteorder()), name), values)
    exactly(tx.full(2, values[0], dtype=name), values[[0, 0]])
    x[1] = values[1] = values[3].item()
    exactly(x, values)
    assert x[0].item() == values[0].item() and type(x[0].item()) is type(values[0].item())


def test_promotion_is_numpys_but_for_integers_with_floats():
    for a in map(np.dtype, NAMES):
        for b in map(np.dtype, NAMES):
            mixed = sorted((a, b), key=lambda dtype: dtype.kind in "fc")
            wanted = mixed[1] if mixed[0].kind in "iu" and mixed[1].kind in "fc" else np.promote_types(a, b)
            assert (tx.zeros(1, dtype=a) * tx.zeros(1, dtype=b)).dtype == tx.result_type(a, b) == wanted
    for dtype, number, wanted in (
        ("i1", 1, "i1"),
        ("i2", 0.5, "f4"),
        ("i8", 0.5, "f8"),
        ("f4", 1j, "c8"),
        ("f8", 1j, "c16"),
    ):
        x = tx.zeros(1, dtype=dtype)
        assert (x + number).dtype == tx.where(x == 0, x, number).dtype == tx.result_type(x, number) == wanted


def test_numbers_arrive_exactly_or_are_refused():
    x = held(np.uint64([2**64 - 2, 5]))
    exactly(x + 1, np.uint64([2**64 - 1, 6]))
    assert [(x == 2**64 - 2).tolist(), (x < 2**70).tolist(), (x > -1).tolist()] == [[True, False], [1, 1], [1, 1]]
    exactly(tx.clip(held(np.int8([-5, 5])), 0, 1000), np.int8([0, 5]))
    assert [int(tx.searchsorted(x[::-1], key)) for key in (-1, 2**64 - 2, 2**64 - 1, 2**70)] == [0, 1, 2, 2]
    for work in (
        lambda: x + 2**70,
        lambda: x + -1,
        lambda: held(np.int8([1])) * 128,
        lambda: tx.asarray([-1, 2**63], "u8"),
    ):
        with pytest.raises(tx.ArgumentError, match="does not fit"):
            work()
    for work in lambda: tx.asarray([1j], tx.float32), lambda: tx.zeros(1, dtype=np.float16):
        with pytest.raises(tx.DTypeError):
            work()


def test_host_data_is_not_rounded_on_its_way_to_doubles():
    x = held(FINE)
    exactly(x - FINE[::-1], FINE - FINE[::-1])
    exactly(tx.concat([FINE, x]), np.concatenate([FINE, FINE]))
    exactly(tx.where(FINE > FINE[1, 1], x, 0.1), np.where(FINE > FINE[1, 1], FINE, 0.1))
    exactly(tx.astype(FINE, tx.float64), FINE)
    exactly(tx.sum(FINE, 0, tx.float64), FINE.sum(0))
    exactly(tx.diff(x, prepend=0.1), np.diff(FINE, prepend=0.1))
    exactly(tx.pad(x[0], 1, constant_values=0.1), np.pad(FINE[0], 1, constant_values=0.1))
    assert not tx.allclose(x, FINE[::-1], 1e-13, 0)
    counts, edges = tx.histogram(x, 3)
    exactly(edges, np.histogram(FINE, 3)[1])
    assert counts.tolist() == np.histogram(FINE, 3)[0].tolist()


def test_the_spread_of_nists_fourth_set_has_eight_digits():
    x = tx.asarray([10000000.2, *[10000000.1, 10000000.3] * 500], tx.float64)
    assert float(x.std(ddof=1)) == pytest.approx(0.1, rel=1e-8)


def test_complex_numbers():
    values = np.complex64([[1 + 2j, -3j], [0.5, 2 - 1j]])
    z = tx.asarray(values.astype(np.complex128))
    exactly(tx.stack([z.real, z.imag, z.real.imag]), np.stack([values.real, values.imag, values.real.imag]))
    exactly(z.conj() @ z, values.conj() @ values)
    assert complex(tx.vecdot(z[0], z[1])) == np.vdot(*values) and complex(tx.dot(z[0], z[1])) == np.dot(*values)


def test_products_keep_every_type_but_the_first_releases():
    whole = np.arange(6).reshape(2, 3)
    exactly(tx.asarray(whole) @ whole.T, (whole @ whole.T).astype(np.float32))
    exactly(held(whole << 28) @ (whole.T << 28), (whole @ whole.T) << 56)
    assert_allclose(tx.linalg.matrix_power(held(FINE[:, :3]), 5), np.linalg.matrix_power(FINE[:, :3], 5), rtol=1e-14)
    for order in "fro", 1, -np.inf:
        assert_allclose(tx.linalg.matrix_norm(held(FINE), ord=order), np.linalg.norm(FINE, order), rtol=1e-14)


@pytest.mark.parametrize("name", ["float64", "complex64", "int64"])
def test_distances_do_not_round_quietly(name):
    a = tx.eye(2, dtype=name)
    for work in tx.linalg.pairwise_distances, tx.linalg.nearest:
        with pytest.raises(tx.DTypeError, match=f"{name}.*astype"):
            work(a, a)


def test_narrow_integers_index_and_add_up_beyond_their_range():
    values = np.int8([-128, 127, 127, 127])
    exactly(tx.arange(300)[held(values)], np.int32([172, 127, 127, 127]))
    exactly(tx.cumsum(held(values)), values.cumsum(dtype=np.int32))
    exactly(tx.sum(held(values)), np.asarray(values.sum(dtype=np.int64)))
    with pytest.raises(IndexError, match=f"index {2**32} is out"):
        tx.arange(300)[held(np.int64([2**32]))]


def test_kernels_and_compiled_functions_take_wide_arrays_and_numbers():
    scaled = tx.Kernel("double kernel(int i, int j) { return x(i, j) * by - y(i, j); }")
    assert_allclose(scaled(FINE.shape, x=held(FINE), y=FINE, by=1.1), FINE * 1.1 - FINE, rtol=1e-14)
    times = tx.compile(lambda x, by: x * by)
    exactly(times(held(FINE), 0.1), FINE * 0.1)
    exactly(times(FINE, 0.1), np.float32(FINE) * np.float32(0.1))
    exactly(times(held(np.int64([3])), 2**40 + 1), np.int64([3 * 2**40 + 3]))
    count = tx.count_nonzero(FINE)
    root = tx.compile(tx.sqrt)
    assert [root(x).dtype for x in (count, count.astype(tx.int64))] == [tx.float32, tx.float64]
    assert tx.Kernel("int kernel(int i) { return n() + i; }")(2, n=count).tolist() == [12, 13]
