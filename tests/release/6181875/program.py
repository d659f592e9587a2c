"""A program written against release 6181875: its Python names, its pickle, and its command's flags and output."""

import csv
import inspect
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from functools import reduce
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import texelate as tx

HERE = Path(__file__).parent
TREES = HERE / "trees.csv"
X = np.genfromtxt(TREES, delimiter=",", skip_header=1, usecols=(0, 1, 2), encoding="utf-8")
FACTS = json.loads((HERE / "model/model.json").read_text(encoding="utf-8"))
CODEBOOK, BMUS = np.load(HERE / "model/codebook.npy"), np.load(HERE / "model/bmus.npy")


def names():
    """Each line of names.txt is a name, and then its arguments: those before * may go by position, too."""
    for line in (HERE / "names.txt").read_text().splitlines():
        name, *arguments = line.split()
        if name == "texelate":
            words = [word for word in arguments if not word.startswith("-")]
            flags = run(*words, "--help").replace(",", " ").split()
            assert set(arguments) - set(words) <= set(flags), line
            continue
        found = reduce(getattr, name.split("."), tx)
        if arguments:
            signature = inspect.signature(found)
            star = arguments.index("*")
            signature.bind(*arguments[:star], **dict.fromkeys(arguments[star + 1 :]))
            positional = signature.bind_partial(*arguments[:star]).arguments
            assert all(positional.get(word) == word for word in arguments[:star] if word != "_"), line


def arrays():
    host = np.array([[3.0, 1, 4], [1, 5, 9]])
    x = tx.asarray(host, device=tx.Context(backend="fragment", memory_limit=1 << 24))
    assert x.dtype == tx.float32 and x.shape == (2, 3) and tx.asarray(np.arange(2)).dtype == tx.int32
    assert_allclose(tx.where(x > 2, tx.sqrt(x), -x), np.where(host > 2, np.sqrt(host), -host), 1e-6)
    assert_allclose(tx.std(x, axis=1, correction=1), host.std(axis=1, ddof=1), 1e-5)
    assert_array_equal(tx.cumulative_sum(x, axis=1), host.cumsum(axis=1))
    assert_array_equal(tx.argsort(x, descending=True), [[2, 0, 1], [2, 1, 0]])
    assert_array_equal(x[x > 3], [4, 5, 9])
    assert int(tx.argmax(x)) == 5 and int(tx.sum(x > 1) + 1) == 5
    x[0, 1:] = 0
    assert x.tolist() == [[3, 0, 0], [1, 5, 9]] and isinstance(tx.explain(x + 1), str)
    double = tx.GlslFunction("float f(float x) { return 2.0 * x; }")
    assert float(tx.GlslReducer("float combine(float a, float b) { return max(a, b); }")(double(x))) == 18
    a = tx.asarray([[2.0, 1], [1, 2]])
    assert_allclose(tx.linalg.solve(a, [4, 5]), [1, 2], 1e-5)
    assert_allclose(tx.linalg.svd(a).S, [3, 1], 1e-5)
    assert isinstance(tx.linalg.det(a), float) and tx.linalg.cg(a, [4.0, 5], rtol=1e-5).converged
    try:
        tx.reshape(x, (4,))
    except ValueError as error:
        assert isinstance(error, tx.ShapeError)
    else:
        raise AssertionError("a bad shape was accepted")


def stored():
    pickled = pickle.loads((HERE / "objects.pickle").read_bytes())
    for som in tx.SOM.load(HERE / "model"), pickled["som"]:
        assert (som.rows, som.cols, som.grid, som.scale) == (3, 4, "hex", "zscore")
        assert_allclose(som.codebook_, CODEBOOK, 1e-6)
        assert_array_equal(som.bmus_, BMUS)
        assert_array_equal(som.predict(X), BMUS)
        assert_array_equal(som.hits_.ravel(), FACTS["node_hits"])
        assert_array_equal(som.clusters_.ravel(), FACTS["node_clusters"])
        assert_allclose(som.umatrix_.ravel(), FACTS["node_umatrix"], 1e-5)
        assert_allclose(som.history_, FACTS["history"], 1e-5)
        assert_allclose(som.quantization_error(X), som.quantization_error_, 1e-5)
        assert list(som.predict_labels(X[:3])) == ["ash", "birch", "cèdre"]
        assert som.transform(X).shape == (120, 12) and som.picture("hits").png.startswith(b"\x89PNG")
    assert pickled["unfitted"].fit(X).codebook_.shape == (2, 2, 3)
    assert pickled["array"].dtype == tx.int32 and pickled["array"].tolist() == [[1, -2], [3, 4]]
    assert_allclose(pickled["svd"].S, [3, 1], 1e-5)
    assert pickled["solution"].converged and pickled["picture"].png.startswith(b"\x89PNG")


def run(*arguments):
    return subprocess.run([sys.argv[1], *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def command(scratch):
    info = json.loads(run("info", "--json"))
    assert {"version", "devices", "device", "renderer", "opengl", "backend", "limits"} <= info.keys()
    assert {"index", "vendor", "renderer", "opengl", "compute", "software", "memory_bytes"} <= info["devices"][0].keys()
    means = json.loads(run("reduce", "mean", TREES, "--axis", 0, "--skip-nan", "--json"))["result"]
    assert_allclose(means, np.nanmean(X, axis=0), 1e-6)

    placed = list(csv.reader(run("som", "map", HERE / "model", TREES).splitlines()))
    assert placed[0][:7] == ["sample", "bmu", "row", "col", "distance", "label", "cluster"]
    assert [int(row[1]) for row in placed[1:]] == BMUS.tolist()
    placed = json.loads(run("som", "map", HERE / "model", TREES, "--json"))
    assert set(MAP_KEYS.split()) <= placed.keys() and placed["bmus"] == BMUS.tolist()

    shutil.copytree(HERE / "model", scratch / "model")
    shutil.copy(HERE / "model.checkpoint", scratch)
    flags = [
        "--rows",
        3,
        "--cols",
        4,
        "--grid",
        "hex",
        "--scale",
        "zscore",
        "--label",
        "kind",
        "--checkpoint",
        "--resume",
    ]
    summary = json.loads(run("som", "train", TREES, "--out", scratch / "model", "--json", *flags))
    assert set(TRAIN_KEYS.split()) <= summary.keys() and summary["features"] == 3
    assert_allclose(np.load(scratch / "model/codebook.npy"), CODEBOOK, 1e-4)
    assert FACTS.keys() <= json.loads((scratch / "model/model.json").read_text(encoding="utf-8")).keys()


MAP_KEYS = "samples quantization_error topographic_error bmus bmu_rows bmu_cols distances labels clusters"
TRAIN_KEYS = """samples features rows cols epochs quantization_error topographic_error train_seconds total_seconds
    backend renderer streamed ranks peak_gpu_bytes model notes"""

if __name__ == "__main__":  # Usage: program.py TEXELATE_COMMAND
    names()
    arrays()
    stored()
    with tempfile.TemporaryDirectory() as folder:
        command(Path(folder))
