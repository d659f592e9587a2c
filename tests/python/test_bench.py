"""The benchmark at tiny sizes and without its peers: it runs, it notices wrong results, and its report adds up."""

import gzip
import json
import os
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

BENCH = Path(__file__).parents[2] / "bench"
PROGRAMS = Path(os.environ.get("TEXELATE_BUILD_DIR", BENCH.parent / "build"))
sys.path.insert(0, str(BENCH))
import data  # noqa: E402
import harness  # noqa: E402
import report  # noqa: E402
import run  # noqa: E402
import som_reference  # noqa: E402

sys.path.remove(str(BENCH))


def bench(folder, *arguments, **environment):
    command = [sys.executable, "-B", BENCH / "run.py", "--tiny", "--programs", PROGRAMS, "--json", folder / "a.json"]
    return subprocess.run([*command, *arguments], capture_output=True, text=True, env=os.environ | environment)


def test_each_kind_of_job_runs_and_agrees_with_float64(tmp_path):
    jobs = ["*:26", "*:8192:8192", "dist*:5", "*:8191:?", "sum:10", "tiny_steps:10", "upload:28", "matmul:256", "cg:*"]
    jobs += ["cholesky:256", "som_epoch_hex:5000000:*"]
    done = bench(tmp_path, "--backends", "fragment", "--jobs", *jobs)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "a.json").read_text())
    assert "OpenGL" in results["device"]
    assert len({row["job"] for row in results["rows"] if "everyday" in row["suites"]}) == report.EVERYDAY_JOBS
    for row in results["rows"]:
        assert row.keys() >= {"job", "peer", "target", "seconds", "ratio", "agrees"}
        assert row["agrees"] and row["seconds"]["fragment"] > 0
    assert "| softmax rows |" in done.stdout and "| epoch, hex |" in done.stdout


def test_the_jobs_in_cpp_run(tmp_path):
    if not (PROGRAMS / "libtexelate-bench.so").exists():
        pytest.skip(f"{PROGRAMS} was not built with TEXELATE_BUILD_BENCH")
    jobs = ["sum:10", "*_cpp:28", "minmax_element:28", "reduce_by_key:28", "download:*"]
    done = bench(tmp_path, "--backends", "fragment", "--jobs", *jobs)
    assert done.returncode == 0, done.stderr
    assert "loop" in done.stderr and "reduce_by_key, C++" in done.stdout
    assert all(f"| {title}, C++ |" in done.stdout for title in ("sum", "dot", "norm", "max", "argmin"))


def test_a_peer_that_kills_its_process_fails_the_run_and_later_jobs_go_on(tmp_path):
    (tmp_path / "torch.py").write_text("import os\nos._exit(9)\n")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    done = bench(tmp_path, "--backends", "fragment", "--suites", "large", "--jobs", "sum:28", "max:28", PYTHONPATH=path)
    assert done.returncode == 1 and "sum:28: the process died" in done.stdout
    assert {(row.job, row.agrees) for row in report.load([tmp_path / "a.json"])} == {
        ("sum:28", False),
        ("max:28", True),
    }


def giving(*values):
    return lambda *_: nullcontext(harness.Trial(lambda: np.array(values), lambda result: result))


def raising(error):
    def peer():
        raise error

    return peer


def test_a_peer_that_raises_or_disagrees_fails_its_own_row():
    peers = {"same": giving(1, 2.0), "other": giving(1, 2.1), "nan": giving(1, np.nan), "short": giving(1.0)}
    peers |= {"broken": raising(RuntimeError("no memory")), "absent": raising(harness.Absent())}

    def compare(ours, theirs):
        harness.expect_close(ours, theirs, 1e-5)

    job = harness.Job("job:1", "", "", giving(1, 2.0), list(peers.items()), compare, lambda x: compare(x, x + 1))
    rows = harness.measure(job, ["fragment"], once=True)
    assert [row.peer for row in rows if row.agrees] == ["same", "absent"]
    assert [row.peer for row in rows if row.ratio] == ["same"]
    [alone] = harness.measure(replace(job, peers=[]), ["fragment"])
    assert not alone.agrees and "float64" in alone.errors[0]


def test_one_wrong_element_in_many_is_found_and_integers_are_exact():
    right = np.arange(600_000)
    wrong = right.copy()
    wrong[-1] += 1
    with pytest.raises(harness.Mismatch, match="element 599999"):
        harness.expect_close(wrong, right, 1e-3)


@pytest.mark.parametrize("variant", ["rect", "cosine", "manhattan", "missing"])
def test_a_second_best_winner_is_found(variant):
    samples, nodes = data.clusters(200, 6), data.normal((9, 6), 5)
    samples = data.with_gaps(samples) if variant == "missing" else samples
    apart = np.nansum(np.abs(samples[:, None] - nodes) ** (1 if variant == "manhattan" else 2), axis=2)
    order = np.argsort(-samples @ nodes.T / np.linalg.norm(nodes, axis=1) if variant == "cosine" else apart)
    som_reference.expect_winners(samples, nodes, order[:, 0], variant)
    order[77, 0] = order[77, 1]
    with pytest.raises(harness.Mismatch, match="row 77"):
        som_reference.expect_winners(samples, nodes, order[:, 0], variant)


def test_an_epoch_on_the_wrong_grid_is_found():
    samples, index = data.normal((16, 3)), np.arange(16)
    rect = som_reference.Map(4)
    kernel = np.exp(-2 * rect.squares(np, index, index))
    after = kernel @ samples / kernel.sum(1, keepdims=True)
    som_reference.expect_epoch(samples, index, samples, after, rect)
    for variant in "hex", "toroid":
        with pytest.raises(harness.Mismatch):
            som_reference.expect_epoch(samples, index, samples, after, som_reference.Map(4, variant))


def test_fashion_mnist_is_read_or_its_absence_explained(tmp_path):
    with pytest.raises(harness.Absent, match="dataset-fashion-mnist"):
        run.choose(harness.Setup(PROGRAMS, tmp_path), ["som"], ["*"])
    path = tmp_path / "t10k-images-idx3-ubyte.gz"
    path.write_bytes(gzip.compress(np.array([0x803, 2, 28, 28], ">u4").tobytes() + bytes([255]) * 2 * 784))
    assert np.array_equal(data.images(data.fashion_file(tmp_path, 10_000), 2), np.ones((2, 784)))
    with pytest.raises(ValueError, match="does not hold 3 images"):
        data.images(path, 3)


def test_runs_are_joined_and_the_aims_need_all_their_rows(tmp_path):
    setup = harness.Setup(PROGRAMS, tmp_path)
    rows = [
        report.Row(job.name, "PyTorch", None, {"compute": 1e-3}, 1, title=job.title, backend="compute", suites=["odd"])
        for job in run.SUITES["odd"](setup)
    ]
    again = replace(rows[1], ratio=2.0**-28)
    fragment = replace(rows[0], seconds={"fragment": 0.5}, ratio=9, backend="fragment")
    files = [tmp_path / f"{index}.json" for index in range(2)]
    report.save(rows, files[0])
    report.save([again, fragment], files[1])
    joined = report.load(files)
    assert (joined[0].seconds, joined[0].ratio) == ({"compute": 1e-3, "fragment": 0.5}, 1)
    aims = report.targets_table(joined)
    assert "geometric mean | 0.5 | 0.9 | no |" in aims and "the worst of them: var" in aims
    joined[5].agrees = False
    assert "geometric mean" not in report.targets_table(joined)
