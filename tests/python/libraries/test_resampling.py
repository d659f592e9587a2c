import numpy as np
import pytest
from comparing import FLOATS, bound, check, noise, up, wide
from scipy import ndimage

import texelate as tx

MODES = ["reflect", "constant", "nearest", "mirror", "wrap", "grid-constant", "grid-wrap"]


def agree(name, x, *arguments, **options):
    wanted = getattr(ndimage, name)(x if x.dtype.kind in "iu" else wide(x), *arguments, **options)
    # A coordinate's last place counts too, in float64, and moves a value by the slope.
    error = 0 if x.dtype.kind in "iu" else np.abs(x).max() * max(bound(x.dtype, 2e-6), 1e-13)
    check(getattr(tx.ndimage, name)(up(x), *arguments, **options), wanted, x.dtype, error)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("order", [0, 1, 3])
def test_points_near_and_far_in_each_mode(order, dtype):
    # Whole and half coordinates meet the ends, and tie.
    halves = np.random.default_rng(1).integers(-150, 150, (2, 300)) / 2
    ends = np.stack(np.meshgrid([-1, -0.5, -0.25, 0, 16, 16.25, 16.5, 17], [-0.5, 0, 3.5, 18, 18.5])).reshape(2, -1)
    points = np.hstack([halves, ends, 15 * noise((2, 300), np.float64) + 8])
    for mode in MODES:
        agree("map_coordinates", noise((17, 19), dtype), points, order=order, mode=mode, cval=0.5)


def test_arrays_of_one_or_two_elements():
    for mode in MODES:
        for order in 0, 1, 3:
            # scipy's spline for `reflect` starts inexactly on so short an axis.
            shape = (1, 1) if (mode, order) == ("reflect", 3) else (1, 2)
            agree("map_coordinates", noise(shape), 2 * noise((2, 40), np.float64), order=order, mode=mode)


def test_any_number_of_axes_and_any_type():
    agree("map_coordinates", noise(23), 20 * noise((1, 3, 5)), mode="mirror")
    agree("map_coordinates", noise((5, 6, 7)), 3 + noise((3, 50)), mode="wrap", prefilter=False)
    agree("map_coordinates", noise((5, 6), np.complex64), 3 + 2 * noise((2, 50)), order=1, cval=2)
    agree("rotate", noise((17, 19), np.uint8), 25)
    check(tx.ndimage.map_coordinates([[1.0]], np.empty((2, 0))), [], np.float32)
    check(tx.ndimage.map_coordinates([[1.0]], [[np.nan, 0, np.inf], [0, 0, 0]], cval=7), [7, 1, 7], np.float32, 1e-6)


@pytest.mark.parametrize("order", [0, 1, 3])
def test_affine_maps_rotations_and_zooms(order):
    x, matrix = noise((23, 29)), np.array([[0.9, 0.31, -2.1], [-0.23, 1.17, 3.3], [0, 0, 1]])
    agree("affine_transform", x, matrix, order=order)
    agree("affine_transform", x, matrix[:2, :2], (1.1, -2.3), (31, 37), order=order, mode="nearest")
    agree("affine_transform", x, np.diag([0.5, 2]), 1, order=order, mode="reflect")
    for angle in 0, 90, -180, 270, 33.3, -400:
        agree("rotate", x, angle, order=order)
    agree("rotate", noise((17, 3, 19)), 71, (2, 0), False, order=order, mode="mirror")
    agree("zoom", x, (1.7, 0.4), order=order, mode="mirror")
    agree("zoom", x, 2, order=order, mode="grid-constant", grid_mode=True)
    agree("zoom", x, (0.03, 1), order=order)


def test_a_zoom_keeps_its_last_element():
    # 27 * (11 / 27) is over 11 in float64, for example.
    for length in range(2, 60):
        assert tx.ndimage.zoom(np.ones((1, 12)), (1, length / 12), order=1).to_numpy().min() > 0.999


def test_mistakes_are_named():
    x = noise((4, 4))
    for call, words in [
        (lambda: tx.ndimage.zoom(x, 2, order=2), "order 2 is not supported"),
        (lambda: tx.ndimage.zoom(x, -1), "length of -4"),
        (lambda: tx.ndimage.zoom(x, np.inf), "length of inf"),
        (lambda: tx.ndimage.rotate(x, np.nan), "angle is nan"),
        (lambda: tx.ndimage.rotate(x[0], 1), "2 axes"),
        (lambda: tx.ndimage.map_coordinates(x, [[1]]), "do not fit"),
        (lambda: tx.ndimage.map_coordinates(x[:0], [[1], [1]]), "empty"),
        (lambda: tx.ndimage.affine_transform(x, np.ones((3, 3))), "2 rows of 2"),
    ]:
        with pytest.raises(tx.ArgumentError, match=words):
            call()
