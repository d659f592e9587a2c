"""How `texelate som` reads tables, and what it says about them."""

import csv
import io
import json
import os
import shutil

import numpy as np
import pytest
from som_support import ROOT, answer, lattice, run

SMALL = ("--rows", 3, "--cols", 4, "--epochs", 2, "--clusters", 1)
X = lattice(24)[0].round(2)


def write(path, rows, above="", delimiter=",", encoding="utf-8"):
    path.write_text(above + "".join(delimiter.join(map(str, row)) + "\n" for row in rows), encoding=encoding)
    return path


def train(table, *flags):
    model = table.parent / "model"
    answer("train", table, "--out", model, *SMALL, *flags)
    return model, np.load(model / "bmus.npy").tolist()


def test_a_model_remembers_what_its_cells_mean(tmp_path):
    rows = X.astype(str).tolist()
    rows[1][0], rows[2][1], rows[3][1] = "-999", "faulty", "-999"
    model, bmus = train(write(tmp_path / "a.csv", rows, "a,b,c\n"), "--missing", -999, "--numeric", 2)
    other = write(tmp_path / "b.csv", [[b, c, a] for a, b, c in rows], "b;c;a\n", ";")
    for result in answer("map", model, other), answer("map", model, "-", input=other.read_text()):
        assert (result["bmus"], result["known"][:5]) == (bmus, [3, 2, 2, 2, 3])
    assert answer("map", model, other, "--missing", -1)["known"][:5] == [3, 3, 2, 3, 3]


@pytest.mark.parametrize(
    ("flags", "used"),
    [
        (("--column", 3, "--column", 1, "--column", 4, "--column", 2), [2, 0, 3, 1]),
        (("--column", 2, "--column", 1), [1, 0]),
        (("--ignore", -1), [0, 1, 2]),
        (("--weight", 4, "--label", 3), [0, 1]),
    ],
)
def test_a_model_remembers_columns_that_have_no_names(flags, used, tmp_path):
    rows = np.column_stack([X, np.arange(24) % 3 + 1])
    model, bmus = train(write(tmp_path / "a.csv", rows), *flags)
    np.save(tmp_path / "b.npy", rows[5:])
    assert answer("map", model, tmp_path / "a.csv")["bmus"] == bmus
    assert answer("map", model, tmp_path / "b.npy")["bmus"] == bmus[5:]
    assert answer("map", model, "-", input=write(tmp_path / "c.csv", rows[7:]).read_text())["bmus"] == bmus[7:]
    given = [word for place in range(len(used)) for word in ("--column", place + 1)] if len(used) == 4 else []
    assert answer("map", model, write(tmp_path / "d.csv", rows[:, used]), *given)["bmus"] == bmus


def test_a_layout_is_remembered_only_where_it_fits(tmp_path):
    def table(name, rows):
        return write(tmp_path / name, rows, "1|2|3\n400|410|420\n", "|")

    flags = "--skip-lines", 1, "--header", "--delimiter", "|", "--skip-footer", 1
    model, bmus = train(table("a.txt", [*X, [0, 0, 0]]), *flags)
    assert answer("map", model, tmp_path / "a.txt")["bmus"] == bmus
    assert answer("map", model, table("b.txt", X[3:]))["bmus"] == bmus[3:]
    assert answer("map", model, write(tmp_path / "c.csv", X))["bmus"] == bmus


def test_an_encoding_and_empty_rows_are_remembered(tmp_path):
    rows = [*X[:5], ["", "", ""], *X[5:]]
    table = write(tmp_path / "a.csv", rows, "длина,вес,рост\n", encoding="cp1251")
    model, bmus = train(table, "--encoding", "windows-1251", "--keep-empty-rows")
    assert bmus[5] == -1
    for encoding in "cp1251", "utf-8":
        other = write(tmp_path / "b.csv", rows[1:], "длина,вес,рост\n", encoding=encoding)
        assert answer("map", model, other)["bmus"] == bmus[1:]


def test_every_id_is_kept_and_known_values_are_counted(tmp_path):
    model, bmus = train(write(tmp_path / "a.csv", X, "a,b,c\n"))
    rows = [["007", "=x", *X[0], "word"], ["8", "y", X[1, 0], "", "", "word"], ["9", "z", "", "", "", "word"]]
    table = write(tmp_path / "b.csv", rows, "site,name,a,b,c,other\n")
    flags = "--id", "name", "--id", "site", "--text", "other"
    done = run("map", model, table, *flags)
    lines = list(csv.reader(io.StringIO(done.stdout)))
    assert lines[0] == ["name", "site", "bmu", "row", "col", "distance", "cluster", "known", "outlier"]
    assert lines[1][:3] == ["'=x", "007", str(bmus[0])]
    assert lines[3] == ["z", "9", "-1", "", "", "", "", "0", ""]
    assert [line[-2] for line in lines[1:]] == ["3", "1", "0"]
    assert "2 rows have missing values" in done.stderr
    assert answer("map", model, table, *flags)["ids"] == {"name": ["=x", "y", "z"], "site": ["007", "8", "9"]}


def test_rows_in_other_units_get_a_note(tmp_path):
    model, _ = train(write(tmp_path / "a.csv", X, "a,b,c\n"))
    assert answer("map", model, tmp_path / "a.csv")["notes"] == []
    assert "same units" in run("map", model, write(tmp_path / "b.csv", X * 2.54, "a,b,c\n")).stderr


def test_the_summary_lists_the_features_and_na_is_no_label(tmp_path):
    rows = [[*row, ["NA", "", "NA", "x"][i % 4], "word"] for i, row in enumerate(X)]
    table = write(tmp_path / "a.csv", rows, "a,b,c,label,remark\n")
    assert (
        "\nfeatures            a, c\n" in run("train", table, "--out", tmp_path / "m", *SMALL, "--ignore", "b").stdout
    )
    assert json.loads((tmp_path / "m/model.json").read_text())["labels"] == ["x"]


def test_a_file_name_in_latin_1_gives_utf_8(tmp_path):
    table = write(tmp_path / os.fsdecode(b"gr\xf6\xdfe.csv"), [[*row, "word"] for row in X], "a,b,c,café\n")
    model = tmp_path / os.fsdecode(b"mod\xe8le")
    result = answer("train", table, "--out", model, *SMALL)
    assert result["model"].endswith("modèle")
    assert result["feature_names"] == ["a", "b", "c"]
    assert any(note.startswith("größe.csv: ") and "café" in note for note in result["notes"])
    assert "<title>größe.csv</title>" in (model / "report.html").read_text("utf-8")
    assert json.loads((model / "model.json").read_text("utf-8"))["title"] == "größe.csv"


def test_esom_files_keep_keys_and_the_toroid(tmp_path):
    rows = [[100 + 7 * i, *(["NaN"] * 3 if i == 2 else row)] for i, row in enumerate(X)]
    table = write(tmp_path / "a.lrn", rows, "% 24\n% 4\n% 9\t1\t1\t1\n% Key\ta\tb\tc\n", "\t")
    model, bmus = train(table, "--toroid")
    for name in "a.bm", "a.wts":
        answer("export", model, tmp_path / name)
    places = [f"{100 + 7 * i} {bmu // 4} {bmu % 4}" for i, bmu in enumerate(bmus) if i != 2]
    assert (tmp_path / "a.bm").read_text().splitlines() == ["%3 4 1", "%23", *places]
    answer("train", table, "--out", model, "--init", tmp_path / "a.wts", "--epochs", 0, "--clusters", 1)
    assert json.loads((model / "model.json").read_text())["toroid"]


def test_no_output_lands_on_a_model_or_an_input(tmp_path):
    model = shutil.copytree(ROOT / "tests/som/model-1", tmp_path / "model")
    other = shutil.copytree(model, tmp_path / "other")
    table = shutil.copy(ROOT / "assets/iris.csv", tmp_path / "iris.csv")
    (tmp_path / "link.wts").symlink_to(model / "codebook.npy")
    (tmp_path / "folder").symlink_to(model)
    (tmp_path / "hard.csv").hardlink_to(model / "bmus.npy")
    (tmp_path / "new.checkpoint").write_text("notes")
    (other / "codebook.npy").rename(tmp_path / "moved.cod")
    (other / "codebook.npy").symlink_to(tmp_path / "moved.cod")

    def everything():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = everything()
    outputs = ["model/model.json", "folder/../model/./report.html", "other/model.json", "link.wts", "hard.csv"]
    commands = [("map", model, table, "--out", output) for output in (*outputs, "./iris.csv")]
    commands += [("map", model, "-", "--out", table), ("export", model, "link.wts"), ("export", other, "moved.cod")]
    commands += [("train", "link.wts", "--out", "folder"), ("train", table, "--out", "new", "--checkpoint")]
    for command in commands:
        with table.open() as rows:
            done = run(*command, cwd=tmp_path, stdin=rows)
        assert done.returncode == 1 and "replace" in done.stderr, command
        assert everything() == before
    assert run("map", model, table, "--out", model / "places.csv").returncode == 0
