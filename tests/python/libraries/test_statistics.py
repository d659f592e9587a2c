import numpy as np
import pytest
from comparing import FLOATS, bound, check, noise, up, wide
from scipy import stats
from scipy.spatial.distance import cdist

import texelate as tx

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
PICKING = ["lower", "higher", "nearest", "inverted_cdf", "closest_observation"]
BLENDING = ["linear", "midpoint", "averaged_inverted_cdf", "interpolated_inverted_cdf", "hazen", "weibull"]


def agree(name, x, *arguments, size=None, **options):
    wanted = getattr(np, name)(wide(x), *arguments, **options)
    size = size or np.abs(x[np.isfinite(x)]).max(initial=1)
    check(getattr(tx, name)(up(x), *arguments, **options), wanted, x.dtype, size * bound(x.dtype))


@pytest.mark.parametrize("dtype", FLOATS)
def test_quantiles_by_every_method(dtype):
    q = [0, 0.05, 0.1, 0.25, 0.3, 0.5, 0.7, 0.95, 0.999, 1]
    for n in 1, 2, 10, 11:
        x = noise((3, n), dtype)
        x[0, 0] = x[1, n // 2 :] = np.nan
        for method in [*PICKING, *BLENDING, "median_unbiased", "normal_unbiased"]:
            agree("quantile", x, q, 1, method=method, size=8)
            agree("nanquantile", x, q, 1, method=method, size=8)


def test_medians_and_percentiles_along_any_axes():
    x = noise((13, 17, 6))
    for axis in None, 0, -1, (2, 0):
        agree("median", x, axis)
        agree("percentile", x, [[10, 50], [99, 100]], axis, keepdims=True)
    x[x > 1] = np.nan
    agree("nanmedian", x, 1, keepdims=True)
    agree("nanpercentile", x, 30)
    agree("median", noise(()))
    agree("median", noise((0, 3)), 0)
    agree("median", noise((0, 3)), 1)


def test_a_few_quantiles_of_long_rows_are_selected():
    x = noise((4, 1301))
    x[1], x[2, ::3], x[3] = np.round(x[1]), np.nan, -np.abs(x[3])
    x[3, :3] = -np.inf, 0, np.inf
    for q in 0.5, [0.3333, 0.9]:
        agree("nanquantile", x, q, 1)
    agree("median", x[:, 1:], 1)
    agree("quantile", x, [0, 1], 1, method="nearest")
    check(tx.nanmedian(x * np.nan), np.nan, np.float32)


def test_quantiles_of_integers_and_of_extremes():
    big = np.int32([2**24 + 1, 5, 2**30 + 1])
    check(tx.quantile(big, 0.9, method="nearest"), 2**30 + 1, np.int32)
    check(tx.median([1, 2]), 1.5, np.float32)
    rows = np.float32([[1, np.inf], [np.inf, np.inf], [-np.inf, 1], [-3e38, 3e38], [3e38, 3e38]])
    check(tx.median(rows, 1), np.median(wide(rows), 1), np.float32)


@pytest.mark.parametrize("dtype", [*FLOATS, np.complex64])
def test_averages_covariances_and_correlations(dtype):
    x, weights = noise((5, 211), dtype), np.abs(noise(211, dtype, 1))
    agree("average", x)
    agree("average", x, 1, weights, keepdims=True)
    agree("average", x, (1, 0), np.abs(x).T)
    repeats = noise(211, np.uint8) % 4
    for options in {}, {"bias": True}, {"y": x[0]}, {"fweights": repeats, "aweights": weights, "ddof": 2}:
        agree("cov", x, **options)
    agree("cov", x[0])
    agree("cov", x[:1, :4], rowvar=False, bias=True)
    agree("corrcoef", x.T, rowvar=False, size=2)
    agree("corrcoef", x[0], x[1], size=2)


def test_a_covariance_survives_an_offset_and_passes_nan_on():
    x = noise((3, 500)) + np.float32(1e5)
    x[2, 7] = np.nan
    agree("cov", x, size=2)
    agree("corrcoef", np.float32([[1, 2, 4], [3, 3, 3]]))
    agree("cov", noise((2, 1)))
    agree("cov", noise((2, 0)))
    mean, total = tx.average([[1, 2], [3, 4]], 0, [1, 3], returned=True)
    assert (mean.tolist(), total.tolist()) == ([2.5, 3.5], [4, 4])


@pytest.mark.parametrize("dtype", FLOATS)
def test_interp(dtype):
    xp, fp = np.sort(noise(31, dtype)), noise(31, dtype, 1)
    x = np.concatenate([2 * noise(1301, dtype, 2), xp, np.array([np.nan, np.inf, -np.inf], dtype)])
    agree("interp", x, xp, fp)
    agree("interp", x[1:].reshape(2, -1), xp, fp, -7, 9)
    agree("interp", x[:-3], xp[:1], fp[:1], 5)
    agree("interp", np.arange(-9, 9, 0.25, dtype), [3, -2, 0.5], fp[:3], period=4)
    agree("interp", np.arange(0, 5, 0.5, dtype), [0, 1, 1, 2, 3, 4], [1, 2, 5, np.inf, np.inf, 3])
    check(tx.interp([0.5], [0, 1], [1j, 2]), [1 + 0.5j], np.complex64)


@pytest.mark.parametrize("dtype", [*FLOATS, np.int32])
def test_histogram2d(dtype):
    x, y, weights = noise(1301, dtype), noise(1301, dtype, 1), noise(1301, seed=2)
    for options in [
        {},
        {"bins": (3, 7), "range": [(-1, 1), (0, 2)], "density": True},
        {"bins": [-1, 0, 0, 0.5, 2], "weights": weights},
        {"bins": (2, [-1, 0, 5])},
    ]:
        counts, *edges = tx.histogram2d(up(x), up(y), **options)
        for ours, wanted in zip(edges, np.histogram2d(wide(x), wide(y), **options)[1:], strict=True):
            check(ours, wanted, ours.dtype, 1e-6)
        wanted = np.histogram2d(x, y, **{**options, "bins": [each.to_numpy() for each in edges]})[0]
        exact = "weights" not in options and "density" not in options
        check(counts, wanted, np.int32 if exact else counts.dtype, 0 if exact else 1e-5 * np.abs(wanted).max())


def test_histogram2d_of_nothing_and_of_nan():
    check(tx.histogram2d([], [], 2)[0], np.zeros((2, 2)), np.int32)
    check(tx.histogram2d([0, np.nan, 1], [0, 0, 1], 1, [(0, 1), (0, 1)])[0], [[2]], np.int32)


def test_random_permutations():
    for n in 0, 1, 1301:
        assert sorted(tx.random_permutation(n, seed=1).tolist()) == list(range(n))
    order = tx.random_permutation(1301, seed=1).to_numpy()
    assert (
        order.tolist() == tx.random_permutation(1301, seed=1).tolist() != tx.random_permutation(1301, seed=2).tolist()
    )
    assert stats.spearmanr(order, np.arange(1301)).pvalue > 1e-3 < stats.spearmanr(order[1:], order[:-1]).pvalue
    x = noise((2, 1301))
    check(tx.random_permutation(x, 1, seed=1), x[:, order], np.float32)


def test_random_integers_are_even_over_any_range():
    for low, high, dtype in (-3, 4, np.int8), (0, 3 * 2**30, np.uint32), (-(2**63), 2**62, np.int64):
        drawn = tx.random_integers(low, high, (3, 700), dtype, seed=5)
        assert (drawn.dtype, drawn.shape) == (dtype, (3, 700))
        values = [value - low for value in drawn.ravel().tolist()]
        assert min(values) >= 0 and max(values) < high - low
        for classes in [7 * value // (high - low) for value in values], [value % 7 for value in values]:
            assert stats.chisquare(np.bincount(classes, minlength=7)).pvalue > 1e-3
    assert set(tx.random_integers(1, 2, 50, endpoint=True, seed=0).tolist()) == {1, 2}
    assert tx.random_integers(9, size=5, seed=0).tolist() == tx.random_integers(9, size=8, seed=0).tolist()[:5]


def check_neighbours(queries, points, k, metric="euclidean"):
    index, distance = (part.to_numpy() for part in tx.k_nearest(queries, points, k, metric=metric))
    every = cdist(wide(queries), wide(points), metric.replace("manhattan", "cityblock"))
    near = {"rtol": 1e-5, "atol": 1e-6 * (metric == "cosine")}
    np.testing.assert_allclose(distance, np.sort(every)[:, :k], **near)
    np.testing.assert_allclose(distance, np.take_along_axis(every, index, 1), **near)
    assert all(len(set(row)) == k for row in index.tolist())
    return index


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "chebyshev"])
def test_the_k_nearest(metric, paged):
    for count, points, features, k in (1, 1, 2, 1), (7, 13, 3, 13), (5, 1301, 5, 4), (3 if paged else 131, 4999, 6, 3):
        check_neighbours(noise((count, features)), noise((points, features), seed=1), k, metric)


def test_neighbours_at_any_scale_with_ties_and_with_nan():
    queries, points = noise((15, 3)), noise((1301, 3), seed=1)
    for scale, offset in (1e-30, 0), (1e30, 0), (1, 1e5):
        check_neighbours(
            queries * np.float32(scale) + np.float32(offset), points * np.float32(scale) + np.float32(offset), 3
        )
    assert check_neighbours(queries, np.ones((1301, 3), np.float32), 4).tolist() == [[0, 1, 2, 3]] * 15
    points[:1299, 1] = np.nan
    check_neighbours(queries, points, 3)
    check(tx.k_nearest([[0, 0]], [[0, 0], [1, 0]], 2, metric="cosine")[1], [[1, 1]], np.float32)
    assert tx.k_nearest(queries[:0], points, 2)[0].shape == (0, 2)


def test_mistakes_are_named():
    for call, words in [
        (lambda: tx.quantile([1], 1.5), "from 0 to 1"),
        (lambda: tx.percentile([1], np.nan), "from 0 to 100"),
        (lambda: tx.quantile([1], 0.5, method="mean"), "hazen"),
        (lambda: tx.quantile([1], 0.5, weights=[1]), "weights is not supported"),
        (lambda: tx.median([1j]), "real numbers"),
        (lambda: tx.average([1, 2], weights=[1, -1]), "sum to 0"),
        (lambda: tx.average([[1, 2]], 0, [1, 2]), "weights of shape"),
        (lambda: tx.cov([1, 2], [1]), "observations"),
        (lambda: tx.cov([1, 2], aweights=[1, -1]), "negative"),
        (lambda: tx.interp([1], [], []), "at least 1"),
        (lambda: tx.histogram2d([np.nan], [1]), "not finite"),
        (lambda: tx.histogram2d([1], [1], [3, 2, 1]), "must not decrease"),
        (lambda: tx.random_integers(300, dtype=np.uint8, seed=0), "uint8"),
        (lambda: tx.k_nearest([[1]], [[1]], 2), "k is 2"),
    ]:
        with pytest.raises(tx.ArgumentError, match=words):
            call()
