"""Saving pictures and reports."""

import subprocess
import sys

import pytest

import texelate as tx

PICTURE, REPORT = tx.Picture("umatrix", b"\x89PNG" + bytes(5000)), tx.Report("<p>Ж</p>")


@pytest.mark.parametrize("name", ["u.png", "U.PNG", "u", "sigma0.5", "u.png.tmp"])
def test_a_picture_is_saved_under_a_name_that_fits(tmp_path, name):
    PICTURE.save(tmp_path / name)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {name: PICTURE.png}


@pytest.mark.parametrize("name", ["u.svg", "u.SVG", "u.Jpg", "u.pdf", "u.png.gz"])
def test_a_name_of_another_format_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ValueError, match=r"end the name in \.png"):
        PICTURE.save(tmp_path / name)
    with pytest.raises(ValueError, match=r"end the name in \.html"):
        REPORT.save(str(tmp_path / name))
    assert (tmp_path / name).read_text() == "mine"


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    (tmp_path / "old.html").touch(0o600)
    (tmp_path / "link.HTM").symlink_to("old.html")
    REPORT.save(tmp_path / "link.HTM")
    assert (tmp_path / "old.html").read_text(encoding="utf-8") == REPORT.html
    assert (tmp_path / "old.html").stat().st_mode & 0o777 == 0o600
    with pytest.raises(FileNotFoundError, match=r"absent/u\.png"):
        PICTURE.save(tmp_path / "absent" / "u.png")


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path):
    (tmp_path / "u.png").write_text("mine")
    code = (
        "import resource, sys, texelate as tx; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
        "tx.Picture('u', bytes(5000)).save(sys.argv[1])"
    )
    result = subprocess.run([sys.executable, "-c", code, tmp_path / "u.png"], capture_output=True, check=False)
    assert b"File too large" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"u.png": "mine"}
