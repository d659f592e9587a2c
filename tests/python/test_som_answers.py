"""Classes, numbers, filled-in values, clusters and outliers from the estimators."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, squareform
from sklearn.metrics import adjusted_rand_score, davies_bouldin_score
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import check_estimator

import texelate as tx

ASSETS = Path(__file__).parents[2] / "assets"
WINE = pd.read_csv(ASSETS / "wine.csv")


@pytest.mark.parametrize("kind", ["SOMClassifier", "SOMRegressor", "SOMImputer"])
def test_scikit_learns_checks(kind):
    check_estimator(getattr(tx, kind)(), on_skip=None)


def test_digits_that_were_held_out_are_recognised():
    digits = pd.read_csv(ASSETS / "digits.csv")
    X, new, y, truth = train_test_split(digits.drop(columns="label"), digits["label"], random_state=0)
    assert tx.SOMClassifier().fit(X, y).score(new, truth) >= 0.95


@pytest.mark.parametrize("classes", [[True, False], [10, 9], ["NA", "na"], [2.0, -1.0], np.array([3, 1], np.uint8)])
def test_classes_come_back_in_their_own_type(classes, tmp_path):
    X, y = np.repeat([[0.0, 1], [5, 3]], 6, axis=0), np.repeat(classes, 6)
    fitted = tx.SOMClassifier(2, 2).fit(X, y)
    for model in fitted, pickle.loads(pickle.dumps(fitted)):
        assert model.predict(X).dtype == y.dtype
        assert_array_equal(model.predict(X), y)
    fitted.save(tmp_path)
    assert len(set(tx.SOMClassifier.load(tmp_path).predict(X))) == 2
    with pytest.raises(ValueError, match="not trained with a target for SOMRegressor"):
        tx.SOMRegressor.load(tmp_path)


def test_a_regressor_predicts_numbers_even_if_they_are_few_and_whole():
    X = np.random.default_rng(0).random((400, 2))
    y = pd.Series(np.round(4 * X[:, 0]), name="stars")
    model = tx.SOMRegressor(transforms={"stars": "log1p"}).fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.85 and np.any(model.predict(X) % 1 > 0.1)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_imputing_wine_beats_the_column_means(seed):
    X = WINE.drop(columns="label").to_numpy()
    hidden = np.random.default_rng(seed).random(X.shape) < 0.2
    gaps = np.where(hidden, np.nan, X)
    filled, means = tx.SOMImputer().fit_transform(gaps), np.where(hidden, np.nanmean(gaps, axis=0), X)
    assert_array_equal(filled[~hidden], X[~hidden])
    for unit in 1, X.std(axis=0):
        assert np.linalg.norm((filled - X) / unit) < 0.9 * np.linalg.norm((means - X) / unit)


def test_a_frame_with_categories_dates_and_money(tmp_path):
    kind = np.arange(60) % 2
    frame = pd.DataFrame(
        {
            "Region": pd.Categorical(np.array(["NA", "EU"])[kind]),
            "paid": [f"${1000 * k + i}.50" for i, k in enumerate(kind)],
            "code": 7 + kind,
            "seen": pd.Timestamp("1970-01-11") + pd.to_timedelta(100 * kind, "D"),
        }
    )
    steps = {"categorical": ["code"], "parse": ["paid", "seen"], "transforms": {"paid": "log1p"}}
    som = tx.SOM(3, 3, scale="robust", clusters=2, column_weights={"region": 2}, **steps).fit(frame)
    assert som.features_ == ["paid", "seen", "Region=EU", "Region=NA", "code=7", "code=8"]
    assert (som.n_features_in_, list(som.feature_names_in_)) == (4, list(frame.columns))
    clusters = som.predict_clusters(frame.iloc[:, ::-1].rename(columns=str.upper))
    assert_allclose(som.cluster_profiles_[clusters[:2]], [[29.5, 10, 0, 1, 1, 0], [1030.5, 110, 1, 0, 0, 1]], 1e-5)
    assert_array_equal(som.transform(frame).argmin(axis=1), som.bmus_)
    som.save(tmp_path)
    for copy in tx.SOM.load(tmp_path), pickle.loads(pickle.dumps(som)):
        assert_array_equal(copy.predict(frame), som.bmus_)
        assert_allclose(copy.fit(frame).cluster_profiles_, som.cluster_profiles_)
    with pytest.warns(UserWarning, match="such as '9'|far from the map"):
        som.predict(frame.assign(code=9))

    gaps = frame.assign(Region=frame["Region"].mask(frame.index < 2), code=frame["code"].mask(frame.index == 3))
    filled = tx.SOMImputer(3, 3, **steps).fit_transform(gaps)
    assert list(filled[:4, 0]) == ["NA", "EU"] * 2 and list(filled[:4, 2]) == [7, 8] * 2
    with pytest.raises(TypeError, match=r"column 'paid' holds .* categorical= or parse="):
        tx.SOM().fit(frame)


def test_columns_of_an_array_go_by_index():
    X = np.array([[1.0, "a", 5], [2, "b", 50], [3, "a", 500]] * 4, object)
    som = tx.SOM(2, 2, categorical=[1], transforms={-1: "log1p"}, column_weights={0: 4}).fit(X)
    assert_allclose(som.scales_, [0.5, 1, 2**0.5, 2**0.5])
    assert_array_equal(som.predict(X), som.bmus_)


@pytest.mark.parametrize("method", ["average", "ward"])
def test_a_linkage_is_scipys_on_the_rows_nodes(method):
    som = tx.SOM(7, 6, scale="zscore").fit(WINE.drop(columns="label"))
    nodes = (som.codebook_.reshape(42, -1) / som.scales_).astype(float)
    # A node's weight is its hits and a hundredth of their mean, which is a repeat of whole numbers here.
    hits = som.hits_.ravel()
    repeats = np.repeat(np.arange(42), np.where(hits > 0, np.round(12 * (hits + hits.mean() / 100)), 0).astype(int))
    chosen = np.unique(repeats)
    paths = np.zeros((42, 42))
    paths[np.ix_(chosen, chosen)] = np.sqrt(shortest_path(cdist(nodes[chosen], nodes[chosen]) ** 2))
    pairs = squareform(paths[np.ix_(repeats, repeats)], checks=False)
    tree = linkage(nodes[repeats] if method == "ward" else pairs, method)
    for count in 2, 3, 6:
        clusters = som.recluster(count, method=method).clusters_.ravel()[repeats]
        assert adjusted_rand_score(fcluster(tree, count, "maxclust"), clusters) == 1
        assert som.cluster_scores_[count][0] == pytest.approx(davies_bouldin_score(nodes[repeats], clusters), 0.02)


def test_outlier_scores_rank_the_training_rows():
    X = WINE.drop(columns="label")
    som = tx.SOM(4, 4, scale="zscore").fit(X)
    distances = som.transform(X).min(axis=1)
    assert_allclose(som.outlier_scores(X), distances.argsort().argsort() / len(X), atol=1e-9)
    assert som.outlier_scores(X[:1] * 3)[0] == 1


def test_a_picture_is_saved_as_svg_by_its_name(tmp_path):
    picture = tx.SOM(3, 3).fit(WINE.drop(columns="label")).picture("codes")
    picture.save(tmp_path / "codes.SVG")
    assert (tmp_path / "codes.SVG").read_text().startswith("<svg") and ">proline</text>" in picture.svg
