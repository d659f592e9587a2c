"""scikit-learn and SciPy on Texelate's arrays. A program of its own, as SciPy reads SCIPY_ARRAY_API on import."""

import numpy as np
import scipy.stats
import sklearn
import texelate.array_api as xp
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.metrics import euclidean_distances, r2_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import texelate as tx

X = np.random.default_rng(0).normal([0, 5, -300], [1, 0.1, 20], (37, 3))

for work in (
    lambda x: StandardScaler().fit_transform(x),
    lambda x: MinMaxScaler().fit_transform(x),
    lambda x: euclidean_distances(x[:30, :], x[30:, :]),
    lambda x: r2_score(x, x + 0.25, multioutput="raw_values"),
    scipy.stats.zscore,
):
    with sklearn.config_context(array_api_dispatch=True):
        found = work(xp.asarray(X))
    assert isinstance(found, tx.Array) and found.dtype == xp.float64
    assert_allclose(found.to_numpy(), work(X), rtol=1e-9, atol=1e-12)

with sklearn.config_context(array_api_dispatch=True):
    score = r2_score(xp.asarray(X[:, 0]), xp.asarray(X[:, 0] + X[:, 1] - 5))
assert_allclose(score, r2_score(X[:, 0], X[:, 0] + X[:, 1] - 5), rtol=1e-12)

TARGET = X @ [1, -2, 0.1] + np.sin(np.arange(37))
CLASSES = np.arange(37) % 3

# A principal axis and a discriminant have two signs, of which scikit-learn fixes only the first.
for work in (
    lambda x, y, classes: PCA(2, svd_solver="full").fit_transform(x),
    lambda x, y, classes: PCA(2, svd_solver="covariance_eigh").fit_transform(x),
    lambda x, y, classes: PCA(
        2, svd_solver="randomized", power_iteration_normalizer="QR", random_state=0
    ).fit_transform(x),
    lambda x, y, classes: Ridge(solver="svd").fit(x, y).predict(x),
    lambda x, y, classes: LinearDiscriminantAnalysis(solver="svd").fit(x, classes).predict_proba(x),
    lambda x, y, classes: abs(LinearDiscriminantAnalysis(solver="svd").fit_transform(x, classes)),
):
    with sklearn.config_context(array_api_dispatch=True):
        found = work(*map(xp.asarray, (X, TARGET, CLASSES)))
    assert isinstance(found, tx.Array) and found.dtype == xp.float64
    assert_allclose(found.to_numpy(), work(X, TARGET, CLASSES), rtol=1e-8, atol=1e-9)
