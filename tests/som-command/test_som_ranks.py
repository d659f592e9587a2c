import json
import os

import numpy as np
import pytest
from som_support import answer, lattice, run

SETTINGS = ("--rows", 3, "--cols", 4, "--epochs", 3, "--scale", "zscore", "--label", "point", "--weight", "weight")
# Open MPI's settings for a container: any user, more ranks than cores, and nothing beyond this machine.
os.environ.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_mpi_yield_when_idle="1",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_oob_tcp_if_include="lo",
    OMPI_MCA_plm="isolated",
)


def ranks(count):
    return (os.environ["MPIEXEC"], "-n", count, os.environ["TEXELATE_MPI"])


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """A table whose only missing value falls to the last rank, and its model from one process."""
    folder = tmp_path_factory.mktemp("alone")
    x, point = lattice(5003)
    x[-1, 2] = np.nan
    table = np.column_stack([x[:, :2], x[:, 2] * 0 + x[:, 0] + x[:, 1], point, 1 + np.arange(len(x)) % 3])
    np.savetxt(folder / "rows.csv", table, "%.8g", ",", header="x,y,z,point,weight", comments="")
    return (
        folder / "rows.csv",
        folder / "model",
        answer("train", folder / "rows.csv", "--out", folder / "model", *SETTINGS),
    )


@pytest.mark.parametrize(("count", "flags"), [(2, ()), (3, ("--memory-limit", "128K", "--resume"))])
def test_ranks_match_one_process(alone, count, flags, tmp_path):
    table, model, expected = alone
    result = answer("train", table, "--out", tmp_path, *SETTINGS, *flags, launcher=ranks(count))
    assert (result["ranks"], result["samples"]) == (count, 5003)
    assert result["streamed"] == bool(flags)
    for error in ("quantization_error", "topographic_error"):
        assert result[error] == pytest.approx(expected[error], rel=1e-4)
    np.testing.assert_allclose(np.load(tmp_path / "codebook.npy"), np.load(model / "codebook.npy"), atol=1e-4)
    np.testing.assert_array_equal(np.load(tmp_path / "bmus.npy"), np.load(model / "bmus.npy"))
    ours, theirs = (json.loads((folder / "model.json").read_text()) for folder in (tmp_path, model))
    for key in ("labels", "node_labels", "node_hits", "node_weights"):
        assert ours[key] == theirs[key]
    assert sum(ours["node_hits"]) == sum(1 + np.arange(5003) % 3)


def test_ranks_share_the_scale_of_weights_and_their_keys_and_notes(tmp_path):
    x = lattice(40)[0]
    rows = np.column_stack([100 + np.arange(40), x, np.repeat([1e-25, 3e-25], 20)])
    table = tmp_path / "rows.lrn"
    np.savetxt(table, rows, "%.8g", "\t", header="40\n5\n9\t1\t1\t1\t1\nKey\ta\tb\tc\tw", comments="% ")
    flags = "--rows", 3, "--cols", 4, "--epochs", 3, "--clusters", 1
    result = answer("train", table, "--out", tmp_path / "model", *flags, "--weight", "w", launcher=ranks(2))
    np.save(tmp_path / "rows.npy", x.repeat(np.repeat([1, 3], 20), axis=0))
    answer("train", tmp_path / "rows.npy", "--out", tmp_path / "repeated", *flags)
    ours, theirs = (np.load(tmp_path / name / "codebook.npy") for name in ("model", "repeated"))
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    assert json.loads((tmp_path / "model/model.json").read_text())["row_keys"] == [str(100 + i) for i in range(40)]
    assert len(result["notes"]) == len(set(result["notes"])) > 0


def test_a_rank_may_have_no_rows(tmp_path):
    np.save(tmp_path / "rows.npy", np.float32([[1, 2], [3, 6]]))
    answer("train", tmp_path / "rows.npy", "--out", tmp_path / "model", "--rows", 1, "--cols", 1, launcher=ranks(3))
    assert np.load(tmp_path / "model/codebook.npy").tolist() == [[[2, 4]]]


def test_one_rank_ends_the_job_with_its_message(tmp_path):
    x = lattice(100)[0]
    x[90, 1] = np.inf
    np.save(tmp_path / "rows.npy", x)
    done = run("train", tmp_path / "rows.npy", "--out", tmp_path / "model", launcher=ranks(2))
    assert done.returncode != 0
    assert "row 91" in done.stderr
    assert "rank 1 of 2" in done.stderr
    assert not (tmp_path / "model").exists()


def test_a_mistake_is_reported_once(tmp_path):
    done = run("train", tmp_path / "nothing.csv", "--out", tmp_path / "model", launcher=ranks(2))
    assert done.returncode != 0
    assert done.stderr.count("nothing.csv") == 1


def test_ranks_agree_on_categories_a_target_and_the_findings(tmp_path):
    x, point = lattice(3001)
    for name, rows in ("a.csv", range(1200)), ("b.csv", range(1200, 3001)):
        # Only the last rank meets the third category.
        lines = [f"{x[i, 0]},{x[i, 1]},{'pqr'[point[i] % 2 + (i == 3000)]},{point[i]}\n" for i in rows]
        (tmp_path / name).write_text("x,y,side,point\n" + "".join(lines))
    words = [
        "train",
        tmp_path / "a.csv",
        tmp_path / "b.csv",
        "--rows",
        3,
        "--cols",
        4,
        "--epochs",
        3,
        "--target",
        "point",
    ]
    words += ["--categorical", "side", "--scale", "robust", "--cluster-method", "ward", "--out"]
    one, team = answer(*words, tmp_path / "one"), answer(*words, tmp_path / "team", launcher=ranks(3))
    for key in "feature_names", "held_out", "accuracy", "clusters":
        assert team[key] == one[key]
    for name in "codebook.npy", "means.npy", "bmus.npy":
        np.testing.assert_allclose(np.load(tmp_path / "team" / name), np.load(tmp_path / "one" / name), atol=1e-4)
    one, team = (json.loads((tmp_path / name / "model.json").read_text()) for name in ("one", "team"))
    assert team["node_files"] == one["node_files"] and team["distances"][-1][2] == 3001
    assert [row["row"] for row in team["odd_rows"][:3]] == [row["row"] for row in one["odd_rows"][:3]]
