"""ndimage's filters, morphology and labels."""

import numpy as np
import pytest
from comparing import FLOATS, bound, check, noise, up, wide
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

import texelate as tx

PADDING = {"reflect": "symmetric", "constant": "constant", "nearest": "edge", "mirror": "reflect", "wrap": "wrap"}


def agree(name, x, *arguments, gain=0.0, **options):
    """`gain` is the sum of the weights' sizes, for a result that is rounded."""
    exact = x.dtype.kind in "iub"
    wanted = getattr(ndimage, name)(x if exact else wide(x), *arguments, **options)
    dtype = wanted.dtype if exact or "output" in options else np.result_type(x, 1j if np.iscomplexobj(wanted) else 0)
    largest = max(np.abs(x[np.isfinite(x)]).max(initial=0), abs(options.get("cval", 0)))
    check(getattr(tx.ndimage, name)(up(x), *arguments, **options), wanted, dtype, gain * largest * bound(dtype))


def windows(x, shape, mode):
    """scipy reads stray memory for some windows that are far larger than their input, so this stands in."""
    padded = np.pad(wide(x), [(n // 2, n - 1 - n // 2) for n in shape], PADDING[mode])
    return sliding_window_view(padded, shape).reshape(*x.shape, -1)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("mode", PADDING)
def test_each_filter_in_each_mode(mode, dtype):
    x, weights, options = noise((31, 47), dtype), noise((4, 7), dtype, 1), {"mode": mode, "cval": 1.5}
    for name in "correlate", "convolve":
        agree(name, x, weights, origin=(1, -2), gain=np.abs(weights).sum(), **options)
    agree("gaussian_filter", x, (1.3, 3), gain=2, **options)
    agree("uniform_filter", x, (3, 4), origin=(-1, 1), gain=2, **options)
    agree("sobel", x, 0, gain=16, **options)
    for size in 3, 5, (4, 7):
        agree("median_filter", x, size, **options)
    for name in "grey_erosion", "grey_dilation":
        agree(name, x, (3, 4), origin=(1, -1), **options)
        agree(name, x, footprint=weights > 0, structure=weights, gain=1, **options)


@pytest.mark.parametrize("mode", PADDING)
def test_windows_larger_than_their_input(mode):
    for shape in (1, 1), (1, 5), (3, 2):
        x, weights = noise(shape), noise((13, 11), seed=1)
        under = windows(x, weights.shape, mode)
        check(tx.ndimage.correlate(x, weights, mode=mode), under @ wide(weights).ravel(), np.float32, 2e-4)
        check(tx.ndimage.median_filter(x, weights.shape, mode=mode), np.median(under, -1), np.float32)
        check(tx.ndimage.grey_dilation(x, weights.shape, mode=mode), under.max(-1), np.float32)
        agree("gaussian_filter", x, 5, mode=mode, gain=2)


def test_any_number_of_axes():
    for shape, window in [((1301,), (5,)), ((7, 19, 21), (2, 3, 3)), ((3, 4, 5, 2, 3), (2, 1, 3, 1, 1))]:
        x, weights = noise(shape), noise(window, seed=1)
        agree("convolve", x, weights, gain=np.abs(weights).sum())
        agree("gaussian_filter", x, 0.8, gain=len(shape))
        agree("median_filter", x, window)
        agree("grey_dilation", x, footprint=weights > -0.5)
    x = noise((19, 21, 3))
    agree("gaussian_filter", x, (2, 1), order=(1, 2), mode=("wrap", "mirror"), radius=(5, None), axes=(1, 0), gain=2)
    agree("gaussian_filter", x, (2, 2, 0), order=3, truncate=2.5, gain=2)
    agree("correlate", x, noise((3, 2)), origin=(1, 0), axes=(0, 2), gain=6)
    agree("median_filter", x, (5, 3), axes=(0, 1))
    check(tx.ndimage.median_filter(x, (3, 5), axes=(1, 0)), ndimage.median_filter(x, (5, 3, 1)), np.float32)
    agree("uniform_filter", x, 2, axes=1, mode="grid-wrap", gain=1)
    check(tx.ndimage.gaussian_filter(2.5, 1), 2.5, np.float32)


def test_empty_arrays():
    for name, argument in ("correlate", np.ones((3, 2))), ("gaussian_filter", 2), ("median_filter", 3), ("sobel", 0):
        check(getattr(tx.ndimage, name)(noise((0, 4)), argument), np.empty((0, 4)), np.float32)
    labels, count = tx.ndimage.label(noise((4, 0)))
    assert (labels.shape, count) == ((4, 0), 0)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32])
def test_integers_are_cut_and_wrapped_as_in_scipy(dtype):
    x = noise((19, 23), dtype)
    agree("correlate", x, noise((3, 3), np.float64))
    agree("gaussian_filter", x, 1.5)
    agree("uniform_filter", x, 3)
    agree("sobel", x)
    agree("sobel", x, output=np.float32)
    agree("median_filter", x, 3)
    agree("grey_dilation", x, 3)
    flat = np.full((5, 5), 100, dtype)
    check(tx.ndimage.gaussian_filter(flat, 2), flat, dtype)


def test_complex_numbers_and_bools():
    x, weights = noise((9, 11), np.complex64), noise((3, 2), np.complex64, 1)
    for name in "correlate", "convolve":
        agree(name, x, weights, mode="constant", cval=2, gain=12)
        agree(name, x.real, weights, gain=12)
    agree("gaussian_filter", x, 1, gain=2)
    agree("grey_erosion", noise((9, 11), bool), 2)


def test_nan_and_infinities_reach_only_the_windows_that_hold_them():
    x = noise((23, 29))
    x[3, 4], x[10, 20], x[11, 21], x[20, 0] = np.nan, np.inf, np.inf, -np.inf
    agree("correlate", x, np.float32([[0, 1, 0], [1, 2, 1], [0, 1, 0]]), gain=6)
    agree("gaussian_filter", x, 0.5, gain=2)
    for size in 3, 7:
        under = windows(x, (size, size), "reflect")
        check(tx.ndimage.median_filter(x, size), np.median(under, -1), np.float32)
        check(tx.ndimage.grey_erosion(x, size), under.min(-1), np.float32)


def test_a_median_of_values_of_any_spread_and_with_ties():
    spread = (2.0 ** np.random.default_rng(0).integers(-120, 120, (19, 23))).astype(np.float32)
    for x in spread, np.round(noise((19, 23))):
        agree("median_filter", x, footprint=noise((5, 6)) > -0.5)


def test_a_long_window_keeps_the_bound(paged):
    size = 2001 if paged else 70_001
    x = np.full(5, 0.1, np.float32)
    check(tx.ndimage.uniform_filter(x, size), x, np.float32, 1e-7)


def spiral(side):
    path = np.zeros((side, side), bool)
    for i in range(0, side // 2, 2):
        path[i, max(i - 2, 0) : side - i] = path[i : side - i, -1 - i] = True
        path[-1 - i, i : side - i] = path[i + 2 : side - i, i] = True
    return path


def test_labels_are_scipys():
    diagonals = np.eye(3)[::-1]
    for x, structure in [
        (noise((37, 41)) > -0.2, None),
        (noise((37, 41)) > 0.2, np.ones((3, 3))),
        (noise((11, 13)) > 0, diagonals),
        (noise((7, 11, 13)) > 0.5, None),
        (spiral(41)[::-1, ::-1], None),
        (np.float32([0, np.nan, 2, 0, -1]), None),
        (np.zeros((3, 3)), None),
        (np.ones((1, 1)), None),
    ]:
        labels, count = tx.ndimage.label(x, structure)
        wanted, wanted_count = ndimage.label(x, structure)
        check(labels, wanted, np.int32)
        assert count == wanted_count


def test_mistakes_are_named():
    x = noise((4, 4))
    for call, words in [
        (lambda: tx.ndimage.correlate(x, [1, 2]), "cannot filter 2 axes"),
        (lambda: tx.ndimage.correlate(x, x, origin=2), "origin along axis 0"),
        (lambda: tx.ndimage.correlate(x, x, output=x), "writing into an array"),
        (lambda: tx.ndimage.correlate(x * 1j, x, output=np.float32), "complex result"),
        (lambda: tx.ndimage.sobel(x, mode="edge"), "not 'edge'"),
        (lambda: tx.ndimage.sobel(x, cval=1j), "complex cval"),
        (lambda: tx.ndimage.gaussian_filter(x, (1, 2, 3)), "sigma has 3 values for 2 axes"),
        (lambda: tx.ndimage.gaussian_filter(x, np.nan), "not nan"),
        (lambda: tx.ndimage.median_filter(x), "a size or a footprint"),
        (lambda: tx.ndimage.median_filter(x, 0), "the size 0"),
        (lambda: tx.ndimage.median_filter(x, 3, x), "not both"),
        (lambda: tx.ndimage.grey_erosion(x, footprint=0 * x), "no element"),
        (lambda: tx.ndimage.label(x, np.triu(np.ones((3, 3)))), "symmetric"),
        (lambda: tx.ndimage.label(np.arange(600) % 2, output=np.uint8), "300 components"),
    ]:
        with pytest.raises(tx.ArgumentError, match=words):
            call()
    for call in lambda: tx.ndimage.gaussian_filter(x, 1e30), lambda: tx.ndimage.median_filter(x, 1000):
        with pytest.raises(tx.LimitError, match="over"):
            call()
