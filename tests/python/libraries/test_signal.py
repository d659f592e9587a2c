from decimal import Decimal, localcontext

import numpy as np
import pytest
from comparing import FLOATS, bound, check, noise, up, wide
from scipy import signal

import texelate as tx

MODES = ["full", "same", "valid"]


def agree(name, a, b, *arguments, **options):
    exact = a.dtype.kind in "iub"
    wanted = getattr(signal, name)(*((a, b) if exact else (wide(a), wide(b))), *arguments, **options)
    dtype = np.result_type(a, b)
    error = 0 if exact else bound(dtype, 2e-6) * np.linalg.norm(np.nan_to_num(a)) * np.linalg.norm(b)
    check(getattr(tx.signal, name)(up(a), up(b), *arguments, **options), wanted, dtype, error)


@pytest.mark.parametrize("dtype", [*FLOATS, np.complex64])
@pytest.mark.parametrize("method", ["direct", "fft"])
def test_convolutions_and_correlations(method, dtype):
    for first, second in [(1, 1), (1301, 6), (4, 13), (7, 7), ((23, 19), (4, 5)), ((2, 3), (5, 4))]:
        for mode in MODES:
            for name in "convolve", "correlate":
                agree(name, noise(first, dtype), noise(second, dtype, 1), mode, method)


def test_three_axes_and_the_choice_of_method():
    agree("convolve", noise((5, 2, 7)), noise((2, 3, 4), seed=1), "same")
    agree("correlate", noise(3001), noise(2003, seed=1))
    agree("convolve", noise(()), noise((), seed=1))


def test_fftconvolve_broadcasts_the_other_axes():
    for mode in MODES:
        agree("fftconvolve", noise((5, 31)), noise((1, 8), seed=1), mode, axes=1)
        agree("fftconvolve", noise((1, 9)), noise((4, 2), seed=1), mode)
    assert tx.signal.fftconvolve([], [1.0]).shape == (0,)


@pytest.mark.parametrize("boundary", ["fill", "wrap", "symm"])
def test_convolve2d(boundary):
    for first, second in [((23, 19), (4, 5)), ((2, 3), (7, 8)), ((1, 1), (1, 1))]:
        for mode in MODES:
            agree("convolve2d", noise(first), noise(second, seed=1), mode, boundary, 0.25)


def test_integers_are_exact():
    for dtype in np.uint8, np.int32, np.int64:
        agree("convolve", noise(50, dtype), noise(7, dtype, 1), method="direct")
    agree("correlate", 1000 * noise(50, np.int32), noise(7, np.int32, 1), method="fft")
    agree("convolve", np.int32([2**24 + 1, 2**30]), np.int32([1, 4]), method="direct")
    with pytest.raises(tx.LimitError, match="floating type"):
        tx.signal.convolve(up(np.int64([2**53 + 1])), [1])


def test_nan_stays_within_a_direct_convolution():
    x = noise(40)
    x[17] = np.nan
    agree("convolve", x, noise(5), method="direct")


@pytest.mark.parametrize("dtype", [*FLOATS, np.complex64])
def test_lfilter_with_and_without_recursion(dtype):
    for b, a in [([0.5, 0.2, 0.1], [2, -1.2, 0.5]), ([1], [1, -1]), (noise(40, float) / 9, [2]), ([3], 1)]:
        order = max(np.size(a), len(b)) - 1
        for shape, axis in [((1,), 0), ((33,), 0), ((1301,), -1), ((2, 97, 3), 1), ((40, 31), 1)]:
            x = noise(shape, dtype)
            zi = np.moveaxis(noise((*np.delete(shape, axis), order), wide(x).dtype, 1), -1, axis)
            y, zf = tx.signal.lfilter(b, a, up(x), axis, zi=zi)
            wanted, wanted_zf = signal.lfilter(b, a, wide(x), axis, zi)
            error = max(bound(dtype), 1e-14) * max(np.abs(wanted).max(), 4)
            check(y, wanted, dtype, error)
            check(zf.astype(dtype), wanted_zf, dtype, error)


def exactly_filtered(b, a, x):
    with localcontext(prec=60):
        b, a, x, y = *([Decimal(float(value)) for value in values] for values in (b, a, x)), []
        for n in range(len(x)):
            y.append(sum(b[k] * x[n - k] - (a[k] * y[n - k] if k else 0) for k in range(min(n + 1, len(a)))))
        return np.array(y, float)


@pytest.mark.parametrize("cutoff, kind", [(0.4, "low"), (0.1, "low"), (0.02, "low"), (0.05, "high"), (0.97, "low")])
def test_an_eighth_order_butterworth_filter_is_as_accurate_as_scipys(cutoff, kind):
    (b, a), x = signal.butter(8, cutoff, kind), noise(3001, np.float64) + 1
    wanted = exactly_filtered(b, a, x)
    error = 4 * np.abs(signal.lfilter(b, a, x) - wanted).max() + 1e-14
    check(tx.signal.lfilter(b, a, up(x)), wanted, np.float64, error)
    head, state = tx.signal.lfilter(b, a, up(x[:1001]), zi=np.zeros(8))
    check(tx.concat([head, tx.signal.lfilter(b, a, up(x[1001:]), zi=state)[0]]), wanted, np.float64, error)


def test_lfilter_of_nan_and_of_nothing():
    x = noise(200)
    x[45] = np.nan
    for a in [1, -0.5], [1]:
        check(tx.signal.lfilter([1, 2], a, x), signal.lfilter([1, 2], a, wide(x)), np.float32, 1e-5)
        y, zf = tx.signal.lfilter([1, 2], a, [], zi=[3])
        assert (y.shape, zf.tolist()) == ((0,), [3])
        assert tx.signal.lfilter([1, 2], a, noise((0, 5))).shape == (0, 5)


def test_mistakes_are_named():
    for call, words in [
        (lambda: tx.signal.convolve([1], [[1]]), "number of axes"),
        (lambda: tx.signal.convolve([1], []), "empty"),
        (lambda: tx.signal.convolve([1], [1], "middle"), "'same'"),
        (lambda: tx.signal.correlate(noise((2, 3)), noise((3, 2)), "valid"), "must cover"),
        (lambda: tx.signal.convolve2d([1], [1]), "two matrices"),
        (lambda: tx.signal.fftconvolve(noise((2, 3)), noise((3, 3)), axes=1), "axis 0"),
        (lambda: tx.signal.lfilter([1], [0, 1], [1]), "not 0"),
        (lambda: tx.signal.lfilter([1j], [1], [1]), "not supported"),
        (lambda: tx.signal.lfilter([1], [1, 2], [1], zi=[1, 2]), r"zi needs shape \(1,\)"),
    ]:
        with pytest.raises(tx.ArgumentError, match=words):
            call()
    with pytest.raises(tx.LimitError, match="512"):
        tx.signal.lfilter([1], np.ones(600), [1])
