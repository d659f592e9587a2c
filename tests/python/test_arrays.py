"""The array language means what numpy's does. The engine's own suite checks its numbers; this checks the bindings."""

import copy
import inspect
import operator
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import texelate as tx

pytestmark = pytest.mark.usefixtures("each_back_end")

CUBE = np.random.default_rng(1).permutation(60).reshape(3, 4, 5).astype(np.float32)


def same(actual, expected):
    assert isinstance(actual, tx.Array)
    assert actual.shape == np.shape(expected)
    assert_allclose(np.asarray(actual), expected, rtol=2e-6)


def test_any_layout_round_trips():
    unaligned = np.frombuffer(b"\0" + CUBE.tobytes(), np.float32, offset=1)
    layouts = [CUBE.T, CUBE[::-1, 1::2], np.broadcast_to(CUBE[0, 0], (2, 5)), CUBE.astype(">f4"), unaligned]
    for given in [*layouts, CUBE[:0], CUBE[1, 1, 1], CUBE > 9, CUBE.astype(np.uint32), [[1, 2], [3, 4]]]:
        same(tx.asarray(given), given)


def test_wide_types_are_narrowed_or_refused():
    for given, held in {"f8": "f4", "f2": "f4", "i8": "i4", "i1": "i4", "u1": "i4", "u8": "u4", "c16": "c8"}.items():
        assert np.asarray(tx.asarray(np.ones(2, given))).dtype == held
    assert tx.asarray(0.1).item() == np.float32(0.1)
    assert tx.asarray([2**31], dtype=tx.float32).item() == 2**31
    for given in [2**31], [-(2**31) - 1]:
        with pytest.raises(tx.ArgumentError, match="does not fit in int32"):
            tx.asarray(given)
    for given in ["a"], [None], np.ma.array([1.0]):
        with pytest.raises(tx.DTypeError):
            tx.asarray(given)
    assert [tx.zeros(2, dtype=kind).dtype for kind in (float, int, complex)] == ["f4", "i4", "c8"]


def test_each_elementwise_name_is_its_own_operation():
    x = tx.asarray([1, 2])
    for name in set(tx._elementwise.__all__) - {"clip", "where", "positive", "reciprocal"}:
        function = getattr(tx, name)
        operands = [x.astype(tx.float32) if name in ("floor", "ceil", "trunc", "round") else x]
        operands = [x * 1j] if name in ("real", "imag", "conj") else operands
        assert f"tx_{name}" in tx.explain(function(*operands * len(inspect.signature(function).parameters)))


def test_every_function_goes_by_its_own_name():
    for module in tx, tx.linalg:
        for name in set(module.__all__) - {"empty", "empty_like"}:
            if inspect.isfunction(function := getattr(module, name)):
                assert function.__name__ == name and function.__doc__
                assert pickle.loads(pickle.dumps(function)) is function
                assert "name" not in inspect.signature(function).parameters
                with pytest.raises(TypeError, match=rf"^{name}\(\) got an unexpected keyword"):
                    function(unheard_of=1)


def test_operators_and_their_reflections():
    a, b = np.array([7, 3, 5], np.int32), np.array([2, 3, 6], np.int32)
    names = "add sub mul truediv floordiv mod pow and_ or_ xor lshift rshift lt le gt ge eq ne".split()
    operators = [getattr(operator, name) for name in names]
    x = tx.asarray(a)
    same(tx.stack([f(x, b) for f in operators]), [f(a, b) for f in operators])
    same(tx.stack([f(b, x) for f in operators]), [f(b, a) for f in operators])
    same(tx.stack([-x, +x, ~x, abs(-x), 2 - x, tx.clip(x, 4, 6), tx.where(x > 4, x, 0.5), x / 2**40]),
         [-a, a, ~a, a, 2 - a, a.clip(4, 6), [7, 0.5, 5], a / 2**40])  # fmt: skip
    assert (x == None) is False  # noqa: E711


def test_numbers_take_the_arrays_type():
    assert (tx.asarray([1], dtype=tx.uint32) + 1).dtype == tx.uint32
    assert (tx.asarray([True]) + 1).dtype == tx.int32
    assert (tx.asarray([True]) & True).dtype == tx.bool
    assert (np.float64(2) * tx.asarray([1])).dtype == tx.float32
    with pytest.raises(tx.ArgumentError, match="does not fit"):
        tx.asarray([1]) + 2**31
    assert (tx.asarray([2**31 - 1]) < 2**31).item()


def test_an_array_is_a_value():
    x = tx.asarray([1.0, 2.0])
    pending, copied, alias = x + 1, copy.copy(x), x
    x += 1
    x[0] = 9
    assert [pending.tolist(), copied.tolist(), alias.tolist()] == [[2, 3], [1, 2], [9, 3]]
    assert pickle.loads(pickle.dumps(x)).tolist() == [9, 3]
    assert repr(x) == "Array([9., 3.], dtype=float32)"
    assert [f"{value:.1f}" for value in x] == ["9.0", "3.0"]
    with pytest.raises(tx.ShapeError):
        x += np.ones((2, 2))
    with pytest.raises(tx.ShapeError):
        bool(x)
    whole = tx.asarray([1])
    with pytest.raises(tx.DTypeError):
        whole /= 2


@pytest.mark.parametrize(
    "key",
    [
        *np.s_[1, -1, ::-1, 9:, -9::-1, 2:0:-2, ..., None, (), [2, -1, 0], []],
        np.s_[1, 2, 3], np.s_[..., None, 1::2], np.s_[:, -9:9, 3::-1], np.s_[:, [[0], [3]], [1, 2, 4]],
        np.s_[[0, 2], :, [1, 3]], np.s_[1, :, [1, 3]], np.s_[:, 1, [1, 3]], np.s_[:, [1], ..., [2]],
        CUBE > 30, CUBE > 99, np.s_[:, CUBE[0] > 30],
    ],
)  # fmt: skip
def test_indexing(key):
    same(tx.asarray(CUBE)[key], CUBE[key])


def test_assignment():
    mask = CUBE[..., 0] > 30
    for key, values in (np.s_[1, ::-2], CUBE[0, 0]), (CUBE > 9, -1), (mask, -CUBE[mask]), (np.s_[5:], 0):
        x, expected = tx.asarray(CUBE), CUBE.copy()
        x[key] = expected[key] = values
        same(x, expected)


@pytest.mark.parametrize("key", [3, -4, [0, 3], [-4], (0, 0, 0, 0), (..., ...), 1.0, [0.5], True, [True, False]])
def test_bad_indices(key):
    with pytest.raises(IndexError):
        tx.asarray(CUBE)[key]


def test_rearranging():
    x = tx.asarray(CUBE)
    same(x.T, CUBE.T)
    same(x.mT, CUBE.swapaxes(1, 2))
    same(tx.moveaxis(x, 0, -1), np.moveaxis(CUBE, 0, -1))
    same(tx.squeeze(tx.expand_dims(x, -1)), CUBE)
    same(tx.flip(x, axis=1), CUBE[:, ::-1])
    same(tx.roll(x, 7), np.roll(CUBE, 7))
    same(tx.concat([x, CUBE], axis=None), np.tile(CUBE.ravel(), 2))
    same(tx.triu(x, k=1) + tx.tril(x, k=-1), np.triu(CUBE, 1) + np.tril(CUBE, -1))
    same(tx.take(x, [3, -1], axis=1), CUBE[:, [3, -1]])
    same(tx.meshgrid([1, 2, 3], [4, 5])[1], np.meshgrid([1, 2, 3], [4, 5])[1])


def test_a_bad_axis_names_its_function():
    for function in tx.expand_dims, tx.squeeze, tx.flip, tx.cumulative_sum:
        with pytest.raises(tx.ShapeError, match=f"^{function.__name__}: axis 7 is out of range"):
            function(CUBE, axis=7)
    same(tx.expand_dims(CUBE, axis=np.int8(1)), CUBE[:, None])


def test_creation():
    same(tx.arange(7, 1, -2), [7, 5, 3])
    same(tx.linspace(0, 1, 4, endpoint=False), [0, 0.25, 0.5, 0.75])
    same(tx.eye(2, 3, k=1), np.eye(2, 3, 1))
    same(tx.full_like(CUBE, 2.5), np.full_like(CUBE, 2.5))
    assert [x.dtype for x in (tx.arange(2), tx.arange(2.0), tx.ones(1), tx.full(1, True))] == ["i4", "f4", "f4", "?"]
    assert abs(np.mean(tx.random_uniform((40, 50), seed=1).to_numpy()) - 0.5) < 0.03


@pytest.mark.parametrize("name", "sum prod mean var std min max argmin argmax any all count_nonzero nanmax".split())
def test_reductions(name):
    given = np.where(CUBE[0] == CUBE[0, 0, 0], np.nan if name == "nanmax" else 0, CUBE[0])
    same(getattr(tx, name)(given, axis=1, keepdims=True), getattr(np, name)(given, axis=1, keepdims=True))


def test_integer_sums_are_exact():
    total = tx.sum(tx.asarray([-(2**31), -(2**31), -5]))
    assert (total.dtype, int(total), float(total / 2)) == (np.int64, -(2**32) - 5, -(2**31))
    assert int(total + 1) == -(2**32) - 4
    x = tx.asarray(CUBE.ravel())
    place = tx.argmax(x)
    assert x[place].item() == 59
    place += 1
    assert place.item() == CUBE.argmax() + 1


def test_scans_sorts_and_searches():
    ties = CUBE[0] % 3
    same(tx.cumulative_sum(ties, axis=0, include_initial=True), np.vstack([np.zeros(5), ties.cumsum(0)]))
    same(tx.cumulative_prod(tx.arange(300.0)), np.zeros(300))
    same(tx.sort(ties), np.sort(ties))
    order = tx.argsort(ties, axis=0, descending=True)
    same(order, np.argsort(-ties, axis=0, stable=True))
    same(tx.take_along_axis(ties, order, axis=0), np.sort(ties, axis=0)[::-1])
    same(tx.top_k(CUBE[0], 2)[1], np.argsort(-CUBE[0])[:, :2])
    same(tx.searchsorted([1, 2, 2, 3], [2, 2.5], side="right"), [3, 3])
    assert_array_equal(tx.nonzero(ties), np.nonzero(ties))


def test_glsl():
    shifted = tx.GlslFunction("float shifted(float x, int by) { return x + float(by); }")
    same(shifted(CUBE, 2), CUBE + 2)
    same(tx.GlslReducer("float combine(float a, float b) { return max(a, b); }")(CUBE, axis=(0, 2)), CUBE.max((0, 2)))
    with pytest.raises(tx.ArgumentError, match="takes 2"):
        shifted(CUBE)
    with pytest.raises(tx.CompileError, match="mine.*2"):
        tx.GlslFunction("float f(float x) {\n return missing; }", "mine")(CUBE).evaluate()
