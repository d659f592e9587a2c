"""From a table to segments, predictions and odd rows; and the manual's worked examples, as they are printed."""

import io
import json
import os
import re
import runpy
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score
from som_support import IRIS, ROOT, TEXELATE, answer, contents, lattice, run


def placed(*words, **options):
    done = run("map", *words, **options)
    assert done.returncode == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout), keep_default_na=False, na_values=[""])


def facts(model):
    return json.loads((model / "model.json").read_text())


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """The folder in which the manual's commands have run, and the truth behind its data."""
    folder = tmp_path_factory.mktemp("examples")
    truth = runpy.run_path(ROOT / "docs/examples/make_data.py")["write_all"](folder)
    page = (ROOT / "docs/workflows.md").read_text().replace("\\\n", "")
    path = {"PATH": f"{Path(TEXELATE).parent}{os.pathsep}{os.environ['PATH']}"}
    commands = re.findall(r"^\$ (.*)", page, re.MULTILINE)
    assert len(commands) >= 8
    for command in commands:
        done = subprocess.run(command, shell=True, cwd=folder, env=os.environ | path, capture_output=True, check=False)
        assert done.returncode == 0, (command, done.stderr)
    return folder, truth


def test_customer_segments_from_a_workbook(examples):
    folder, truth = examples
    table, profiles = pd.read_csv(folder / "customers.csv"), pd.read_csv(folder / "segments/clusters.csv")
    assert adjusted_rand_score(truth["customers"], table["cluster"]) > 0.98
    assert list(table.columns[:3]) == ["Customer", "Channel", "Orders"]
    groups = table["cluster"]
    assert_array_equal(profiles["rows"], groups.value_counts().sort_index())
    assert_allclose(
        profiles["Spend"],
        table["Spend"].str.replace(r"[$,]", "", regex=True).astype(float).groupby(groups).mean(),
        1e-5,
    )
    assert_allclose(profiles["Channel=Web"], (table["Channel"] == "Web").groupby(groups).mean(), atol=2e-6)
    dates = pd.to_datetime(table["Last order"]).groupby(groups).mean().dt.round("D")
    assert list(profiles["Last order"]) == list(dates.dt.strftime("%Y-%m-%d"))
    assert "high Spend" in (folder / "segments/report.html").read_text()


def test_faults_in_a_sensor_log(examples):
    folder, truth = examples
    table = pd.read_csv(folder / "checked.csv")
    assert sorted(table["distance"].nlargest(10).index) == list(truth["faults"])
    assert (table["outlier"][truth["faults"]] == 1).all() and (table["outlier"] == 1).sum() < 20
    assert table["speed"].between(700, 3200).all()  # The decimal commas have become points.
    odd = facts(folder / "tuesday")["odd_rows"][:10]
    assert {row["row"]: row["reasons"][0]["column"] for row in odd} == {
        row: "vibration" if row < 720 else "pressure" for row in truth["faults"]
    }
    assert odd[0]["id"] == table["time"][odd[0]["row"]]


def test_cell_populations_from_fcs_files(examples):
    folder, truth = examples
    table = pd.read_csv(folder / "cells.csv")
    assert adjusted_rand_score(truth["cells"], table["cluster"]) > 0.99
    assert list(table["file"]) == ["healthy.fcs"] * 5000 + ["patient.fcs"] * 5000
    assert_array_equal(table["bmu"], np.load(folder / "cells/bmus.npy"))
    profiles = pd.read_csv(folder / "cells/clusters.csv")
    b_cells = profiles["CD19"].idxmax()
    assert abs(profiles["CD56"][b_cells]) < 20  # It would be 1,800 with the spillover.
    share = (table["cluster"][5000:] == b_cells).mean()
    assert re.search(f"patient.fcs</th>.*>{100 * share:.3g}%<", (folder / "cells/report.html").read_text())
    # Past 4,096 different distances, the scores come from bins.
    assert_allclose(table["outlier"], (table["distance"].rank(method="min") - 1) / len(table), atol=1e-3)


def test_only_a_model_with_new_steps_has_format_2(examples, tmp_path):
    answer("train", IRIS, "--out", tmp_path, "--scale", "zscore", "--cluster-method", "ward")
    assert facts(tmp_path)["format_version"] == 1
    assert [facts(examples[0] / name)["format_version"] for name in ("segments", "pump", "cells")] == [2, 2, 2]


def test_robust_scaling_uses_numpys_quartiles(tmp_path):
    x = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))
    answer("train", IRIS, "--out", tmp_path, "--scale", "robust", "--init", "sample")
    low, middle, high = np.quantile(x, [0.25, 0.5, 0.75], axis=0)
    assert_allclose(facts(tmp_path)["offsets"], middle, 1e-6)
    assert_allclose(facts(tmp_path)["scales"], high - low, 1e-6)


def test_clustering_again_is_as_training_with_those_flags(tmp_path):
    flags = "--clusters", 5, "--cluster-method", "average"
    answer("train", IRIS, "--out", tmp_path / "direct", *flags)
    answer("train", IRIS, "--out", tmp_path / "later")
    assert answer("cluster", tmp_path / "later", *flags)["clusters"] == 5
    assert contents(tmp_path / "later") == contents(tmp_path / "direct")
    scores = answer("cluster", tmp_path / "later", "--max-clusters", 12)["cluster_scores"]
    assert [score["clusters"] for score in scores] == list(range(2, 13))


@pytest.mark.parametrize("method", ["kmeans", "average", "ward"])
def test_more_than_eight_clusters_are_found(method, tmp_path):
    x, point = lattice(1200)
    np.save(tmp_path / "x.npy", x)
    assert answer("train", tmp_path / "x.npy", "--out", tmp_path / "m", "--cluster-method", method)["clusters"] == 12
    assert adjusted_rand_score(point, placed(tmp_path / "m", tmp_path / "x.npy")["cluster"]) == 1


def test_a_released_model_is_clustered_again_and_the_users_files_stay(tmp_path):
    model = shutil.copytree(ROOT / "tests/som/model-1", tmp_path / "model")
    assert placed(model, IRIS)["outlier"].isna().all()
    assert run("map", model, IRIS, "--out", model / "clusters.csv").returncode == 0
    assert "its clusters.csv is not a map's" in run("cluster", model).stderr
    (model / "clusters.csv").rename(model / "mine.csv")
    assert answer("cluster", model, "--clusters", 4, "--cluster-method", "ward")["clusters"] == 4
    assert pd.read_csv(model / "clusters.csv")["rows"].sum() == 150 and (model / "mine.csv").exists()
    assert "would replace clusters.csv" in run("map", model, IRIS, "--out", model / "clusters.csv").stderr


def test_accuracy_comes_from_rows_that_training_never_saw(tmp_path):
    # On classes that are noise, a map with a node for every row is right about the rows that it has seen.
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((200, 3)), columns=list("abc")).assign(kind=random.choice(["p", "q"], 200))
    table.to_csv(tmp_path / "t.csv", index=False)
    result = answer(
        "train", tmp_path / "t.csv", "--out", tmp_path / "m", "--target", "KIND", "--rows", 20, "--cols", 20
    )
    right = placed(tmp_path / "m", tmp_path / "t.csv")["prediction"] == table["kind"]
    held = (np.arange(1, 201) * (5**0.5 - 1) / 2) % 1 < 0.2
    assert (result["held_out"], result["accuracy"]) == (held.sum(), right[held].mean())
    assert result["accuracy"] < 0.7 and right[~held].mean() > 0.9
    assert "accuracy" not in answer(
        "train", tmp_path / "t.csv", "--out", tmp_path / "m", "--target", "kind", "--holdout", 0
    )


@pytest.mark.parametrize("header", [True, False])
def test_a_number_is_predicted_for_rows_with_or_without_it(header, tmp_path):
    iris = pd.read_csv(IRIS).iloc[:, :4]
    iris.to_csv(tmp_path / "all.csv", index=False, header=header)
    iris.drop(columns=iris.columns[2]).to_csv(tmp_path / "new.csv", index=False, header=header)
    result = answer("train", tmp_path / "all.csv", "--out", tmp_path / "m", "--target", 3, "--scale", "zscore")
    found = placed(tmp_path / "m", tmp_path / "new.csv")["prediction"]
    assert_array_equal(placed(tmp_path / "m", tmp_path / "all.csv")["prediction"], found)
    held = (np.arange(1, 151) * (5**0.5 - 1) / 2) % 1 < 0.2
    truth, errors = iris.iloc[:, 2][held], (found - iris.iloc[:, 2])[held]
    assert result["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)), 1e-5)
    assert result["r2"] == pytest.approx(1 - np.mean(errors**2) / np.var(truth), 1e-5) and result["r2"] > 0.9


def test_imputing_fills_only_what_is_missing(tmp_path):
    iris = pd.read_csv(IRIS)
    answer("train", IRIS, "--out", tmp_path, "--categorical", "label", "--scale", "zscore")
    a, b, c, d = iris.columns[:4]
    text = f"note;{d.upper()};{c};{b};{a};Label\n=x;0,2;NA;3,5;5,1;SETOSA\ny;2,3;6;3;7;\nz;;;;;\nw;1;4;3;6;rose\n"
    done = run("map", tmp_path, "-", "--impute", input=text)
    table = pd.read_csv(io.StringIO(done.stdout))
    assert list(table["note"]) == ["'=x", "y", "z", "w"] and list(table[a].dropna()) == [5.1, 7, 6]
    assert table[c][0] == pytest.approx(np.load(tmp_path / "codebook.npy").reshape(-1, 7)[table["bmu"][0], 2])
    assert list(table["Label"].fillna("")) == ["SETOSA", "virginica", "", "rose"] and "som_label" in table
    assert "filled in 2 cells" in done.stderr and "not trained on, such as 'rose'" in done.stderr


def test_a_table_of_categories_alone(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "é,1\nE\u0301. ,1.0\ny,2\n" * 5, "utf-8")
    result = answer("train", tmp_path / "t.csv", "--out", tmp_path / "m", "--categorical", "a", "--categorical", "b")
    assert len(result["feature_names"]) == 4
    only = answer("train", tmp_path / "t.csv", "--out", tmp_path / "only", "--categorical", "a", "--column", "a")
    assert len(only["feature_names"]) == 2
    assert adjusted_rand_score([0, 0, 1] * 5, placed(tmp_path / "m", tmp_path / "t.csv", "--keep-columns")["bmu"]) == 1


def test_streamed_rows_give_the_same_answers(tmp_path):
    x, point = lattice(9000)
    table = pd.DataFrame(x, columns=list("xyz")).assign(side=np.where(point % 2, "odd", "even"), point=point)
    table[:4000].to_csv(tmp_path / "a.csv", index=False)
    table[4000:].iloc[:, ::-1].to_csv(tmp_path / "b.csv", index=False)
    words = [
        "train",
        tmp_path / "a.csv",
        tmp_path / "b.csv",
        "--rows",
        3,
        "--cols",
        4,
        "--epochs",
        2,
        "--target",
        "point",
    ]
    words += ["--categorical", "side", "--transform", "arcsinh:5", "--column-weight", "z=0.01", "--out"]
    whole, streamed = (
        answer(*words, tmp_path / "whole"),
        answer(*words, tmp_path / "streamed", "--memory-limit", "256K"),
    )
    assert streamed["streamed"] and not whole["streamed"] and streamed["accuracy"] == whole["accuracy"]
    for name in "codebook.npy", "means.npy", "bmus.npy":
        assert_allclose(np.load(tmp_path / "streamed" / name), np.load(tmp_path / "whole" / name), 1e-4, 1e-4)
    assert facts(tmp_path / "streamed")["node_files"] == facts(tmp_path / "whole")["node_files"]


def test_names_stay_text_in_every_file(tmp_path):
    name = "<b>&=1"
    rows = "".join(f'{i % 7},{i % 5},"{name}{i % 2}",</td>{i}\n' for i in range(40))
    (tmp_path / "t.csv").write_text(f'"{name}\x01",=2+2,kind,who\n{rows}')
    flags = "--categorical", "kind", "--label", "kind", "--id", "who"
    answer("train", tmp_path / "t.csv", "--out", tmp_path / "m", *flags)
    page = (tmp_path / "m/report.html").read_text()
    assert "<b>" not in page and not re.search(r"</td>\d", page)
    assert ",'=2+2," in (tmp_path / "m/clusters.csv").read_text()
    for picture in (tmp_path / "m").glob("*.png"):
        texts = "".join(ElementTree.parse(picture.with_suffix(".svg")).getroot().itertext())
        assert ("<b>&" in texts) == (picture.stem in ("labels", "rows", "profiles", "codes", "components"))
