"""tx.SOM as its users meet it."""

import dataclasses
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import texelate as tx

IRIS_FILE = Path(__file__).parents[2] / "assets" / "iris.csv"
IRIS = pd.read_csv(IRIS_FILE)
X, SPECIES = IRIS.iloc[:, :4], IRIS.iloc[:, 4]


@pytest.fixture(scope="module")
def som():
    return tx.SOM(6, 5, scale="zscore", grid="hex").fit(X, SPECIES)


def test_scikit_learns_checks():
    excused = {"check_sample_weight_equivalence_on_dense_data": "its tolerance of 1e-7 is below float32's rounding"}
    check_estimator(tx.SOM(3, 2, epochs=3), expected_failed_checks=excused, on_skip=None)


def test_a_map_is_an_object_and_not_a_record(som):
    twin = clone(som)
    assert twin != som and len({som, twin}) == 2 and repr(twin) == repr(som)
    assert pd.DataFrame([som, twin]).shape == (2, 1)
    run = dataclasses.make_dataclass("Run", ["model"])(som)
    assert_array_equal(dataclasses.asdict(run)["model"].codebook_, som.codebook_)


def test_a_weight_is_a_repeat():
    rows, weights = np.random.default_rng(3).random((15, 4)), np.arange(15) % 4
    weighted = tx.SOM(3, 2, epochs=3).fit(rows, sample_weight=weights)
    assert_allclose(weighted.codebook_, tx.SOM(3, 2, epochs=3).fit(rows.repeat(weights, 0)).codebook_, atol=1e-5)


def test_results_agree_with_numpy(som):
    distances = np.linalg.norm((X.to_numpy()[:, None] - som.codebook_.reshape(30, 4)) / X.to_numpy().std(0), axis=2)
    assert_allclose(som.transform(X), distances, atol=1e-5)
    assert_array_equal(som.predict(X), distances.argmin(1))
    assert_array_equal(som.hits_.ravel(), np.bincount(som.bmus_, minlength=30))
    assert_allclose([som.quantization_error_, -som.score(X), som.history_[-1]], distances.min(1).mean(), rtol=1e-5)
    assert som.train_seconds_ > 0
    assert som.topographic_error(X) == som.topographic_error_
    assert np.mean(som.predict_labels(X) == SPECIES.astype(str)) > 0.9


def test_frames_are_matched_by_name(som):
    assert_array_equal(som.predict(IRIS.iloc[:, ::-1]), som.bmus_)
    assert_array_equal(som.predict(np.asfortranarray(X)), som.bmus_)
    with pytest.raises(tx.ShapeError, match=X.columns[0]):
        som.predict(X.iloc[:, 1:])
    with pytest.raises(tx.DTypeError, match="'note'.*drop it"):
        tx.SOM().fit(X.assign(note="text"))


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_missing_values(distance):
    som = tx.SOM(3, 2, epochs=2, distance=distance).fit(X)
    gaps = X.iloc[::30].astype("Float64")
    gaps.iloc[0] = gaps.iloc[1:3, 2] = pd.NA
    distances = som.transform(gaps)
    assert np.isnan(distances[0]).all()
    assert som.predict(gaps).tolist() == [-1, *distances[1:].argmin(1)]
    assert_allclose(som.quantization_error(gaps), distances[1:].min(1).mean(), atol=1e-5)


def test_the_command_and_the_estimator_share_folders(som, tmp_path):
    flags = f"--rows 6 --cols 5 --scale zscore --grid hex --label {SPECIES.name}".split()
    command = Path(sys.executable).with_name("texelate")
    subprocess.run([command, "som", "train", IRIS_FILE, "--out", tmp_path / "theirs", *flags], check=True)
    som.save(tmp_path / "ours")
    for other in tx.SOM.load(tmp_path / "theirs"), tx.SOM.load(tmp_path / "ours"), pickle.loads(pickle.dumps(som)):
        for name in "codebook_", "bmus_", "node_labels_", "feature_names_in_", "grid", "scale", "rows":
            assert_array_equal(getattr(other, name), getattr(som, name))
    assert_array_equal(tx.SOM.load(tmp_path / "theirs").fit(X).codebook_, som.codebook_)
    with pytest.raises(tx.FileError, match="model.json"):
        tx.SOM.load(tmp_path)


def test_settings_reach_the_trainer(som):
    assert_allclose(tx.SOM(init=som.codebook_, epochs=0).fit(X).codebook_, som.codebook_, atol=1e-6)
    first, again, other = (tx.SOM(3, 2, init="sample", epochs=0, random_state=seed).fit(X) for seed in (1, 1, 2))
    assert (first.codebook_ == again.codebook_).all() and (first.codebook_ != other.codebook_).any()
    for bad in {"kernel": "cone"}, {"rows": 2.5}, {"cols": 0}, {"epochs": -1}, {"sigma": (1, 2, 3)}, {"init": [1.0]}:
        with pytest.raises(tx.ArgumentError, match=next(iter(bad))):
            tx.SOM(**bad).fit(X)


def test_a_notebook_shows_pictures():
    som = tx.SOM(3, 2).fit(X, ['<b>"'] * 150)
    assert som.picture("hits")._repr_png_().startswith(b"\x89PNG")
    assert "data:image/png" in som._repr_mimebundle_()["text/html"]
    assert som.report()._repr_html_().count("<") == 2
    with pytest.raises(tx.ArgumentError):
        som.picture("cat")


def test_progress(capsys):
    tx.SOM(3, 2).fit(X)
    assert capsys.readouterr().err == ""
    tx.SOM(3, 2, progress=True).fit(X)
    assert "100%" in capsys.readouterr().err
    seen = []
    tx.SOM(3, 2, epochs=3, progress=lambda *step: seen.append(step)).fit(X)
    assert ("training", 3, 3) in [step[:3] for step in seen]


def test_ctrl_c_stops_training_and_other_threads_run_meanwhile():
    som = tx.SOM(3, 2).fit(X).set_params(epochs=10**6)
    before = som.codebook_
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        som.fit(X)
    signal.signal(signal.SIGINT, handler)
    assert som.codebook_ is before
    assert_array_equal(som.predict(X), som.bmus_)
