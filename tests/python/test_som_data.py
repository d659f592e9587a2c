"""tx.SOM on awkward data: outliers, extreme scales, lost digits and missing labels."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import texelate as tx

ROWS = np.random.default_rng(5).standard_normal((60, 2))


def small(**settings):
    return tx.SOM(3, 2, epochs=2, clusters=2, **settings)


@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_an_outlier_does_not_spoil_the_other_rows(scale):
    rows = np.vstack([np.random.default_rng(0).standard_normal((600, 2)), np.full((30, 2), 2147483647)])
    som = tx.SOM(20, 20, scale=scale, clusters=1).fit(rows)
    distances = np.linalg.norm(rows[:600, None].astype(np.float32) - som.codebook_.reshape(-1, 2), axis=2)
    assert distances[range(600), som.bmus_[:600]].mean() < 0.145  # In float64 it is 0.127.
    assert_allclose(som.transform(rows[:600]) * som.scales_[0], distances, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("factor", [1e-25, 1e25])
def test_scale_does_not_matter_to_weights_or_the_cosine(factor):
    plain = small(distance="cosine").fit(ROWS)
    som = small(distance="cosine").fit(ROWS * factor, sample_weight=factor)
    assert_allclose(som.codebook_ / factor, plain.codebook_, atol=1e-5)
    assert_array_equal(som.hits_, plain.hits_)
    assert_allclose(som.node_weights_, plain.hits_ * factor, rtol=1e-6)
    gaps = np.vstack([ROWS, [np.nan, 1]])
    for model in som, plain:
        assert_array_equal(model.predict(ROWS * factor), plain.bmus_)
        assert_allclose(model.transform(ROWS * factor), plain.transform(ROWS), atol=1e-5)
        assert_allclose(model.transform(gaps * factor), plain.transform(gaps), atol=1e-5)


@pytest.mark.parametrize("dtype", [np.float64, np.int64, np.int32, "Int64"])
def test_lost_digits_are_noted(dtype):
    frame = pd.DataFrame({"a": ROWS[:, 0], "time": pd.array(1_700_000_000 + np.arange(60), dtype)})
    with pytest.warns(UserWarning, match="loses digits of column 'time'"):
        som = small().fit(frame)
    assert "'time'" in pickle.loads(pickle.dumps(som)).notes_[0]
    with pytest.warns(UserWarning, match="loses digits of column 0"):
        small().fit(np.asarray(frame[["time"]]).tolist())


def test_ordinary_rounding_is_not_noted():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        som = small().fit(np.column_stack([ROWS + 100, np.full(60, 0.1), np.full(60, np.nan)]))
    assert not any("digits" in note for note in som.notes_)


def test_missing_labels_are_no_class():
    every = [None, np.nan, pd.NA, np.float32("nan"), "", "NA"]
    masked = np.ma.array(np.arange(60) % 2 + 7, mask=np.arange(60) % 2)
    for labels in np.array([*every * 9, *["7"] * 6], object), [7, np.nan] * 30, ["7", np.nan] * 30, masked:
        assert set(small().fit(ROWS, labels).node_labels_.ravel()) - {""} == {"7"}
    assert small().fit(ROWS, [None] * 60).node_labels_ is None


def test_rows_in_other_units_get_a_warning():
    som = small().fit(ROWS)
    for method in som.predict, som.transform:
        with pytest.warns(UserWarning, match="same units"):
            method(ROWS * 1.8 + 32)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            method(ROWS[::-1] * 1.1)


def test_saving_and_exporting_replace_nothing_foreign(tmp_path):
    som = small().fit(ROWS)
    som.save(tmp_path / "ours")
    (tmp_path / "link.wts").symlink_to(tmp_path / "ours/model.json")
    with pytest.raises(tx.FileError, match="replace model.json"):
        som.export(tmp_path / "link.wts")
    for name in "model.json", "codebook.npy":
        (tmp_path / name).write_text("{}")
    with pytest.raises(tx.FileError, match="not a map's"):
        som.save(tmp_path)
    np.save(tmp_path / "ours/codebook.npy", som.codebook_ + 1)
    with pytest.raises(tx.FileError, match="codebook.npy is damaged"):
        tx.SOM.load(tmp_path / "ours")
