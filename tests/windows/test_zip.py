"""The zip for Windows under Wine, as a user unpacks and runs it. scripts/windows runs this, and CI the smoke tests."""

import contextlib
import csv
import gzip
import io
import json
import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image

LINUX = os.environ["TEXELATE"]
IRIS = ("som", "train", "assets\\iris.csv", "--scale", "zscore")
LONG_FIT = ("som", "train", "assets\\digits.csv", "--epochs", "10000")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (archive,) = Path(os.environ["TEXELATE_WINDOWS_BUILD"]).glob("*.zip")
    place = tmp_path_factory.mktemp("zip") / "Mes données à l'école"
    zipfile.ZipFile(archive).extractall(place)
    return place / archive.stem


@pytest.fixture(scope="module")
def run(folder):
    def run(*words, program="texelate", status=0, **more):
        command = [LINUX] if program == "linux" else ["wine", str(folder / f"{program}.exe")]
        done = subprocess.run([*command, *words], cwd=folder, capture_output=True, timeout=900, check=False, **more)
        assert done.returncode == status, done.stdout.decode() + done.stderr.decode()
        return (done.stderr if status else done.stdout).decode()

    return run


def places(text):
    return [(row["bmu"], row["cluster"]) for row in csv.DictReader(io.StringIO(text))]


def plain(shown):
    """What Wine's console shows, without the codes that it moves the cursor with."""
    return re.sub(rb"\x1b\[[?0-9;]*[A-Za-z]", b"", shown)


def test_smoke_no_dll_is_missing(folder):
    system = {"advapi32", "gdi32", "imm32", "kernel32", "msvcrt", "opengl32", "shell32", "user32"}
    programs = list(folder.glob("*.exe"))
    assert programs
    for file in [*programs, *folder.glob("*.dll")]:
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", file], text=True)
        for name in re.findall(r"DLL Name: (.*)\.dll", headers):
            assert name.lower() in system or (folder / f"{name}.dll").exists(), (file.name, name)
        if file in programs:
            assert "NvOptimusEnablement" in headers
            assert "AmdPowerXpressRequestHighPerformance" in headers


def test_smoke_a_model_opens_on_the_other_system_with_the_same_places(run, folder):
    run(*IRIS, "--out", "carte 地図\\Ж")
    run(*(word.replace("\\", "/") for word in IRIS), "--out", "from linux", program="linux")
    for model in ("carte 地図/Ж", "from linux"):
        here, there = (run("som", "map", model, "assets/iris.csv", program=on) for on in ("linux", "texelate"))
        assert places(here) == places(there)
        assert [int(node) for node, _ in places(there)] == np.load(folder / model / "bmus.npy").tolist()
        assert len(places(there)) == 150
    assert "setosa" in (folder / "carte 地図/Ж/report.html").read_text()


def test_smoke_standard_streams_are_binary(run):
    # These bytes hold Ctrl-Z and both line ends.
    values = np.frombuffer(b"\r\n\x1a\x00\n\x1a\r\x00" * 9, "<i4")
    packed = io.BytesIO()
    np.save(packed, values)
    assert run("reduce", "sum", "-", input=packed.getvalue()) == f"{values.sum()}\n"


def test_smoke_with_no_driver_the_error_says_what_to_install(run):
    old = {**os.environ, "MESA_GL_VERSION_OVERRIDE": "3.0"}
    assert re.search("offers OpenGL 3.0.*NVIDIA, AMD or Intel.*Mesa", run("info", status=1, env=old))


def test_no_exit_hangs_on_a_busy_machine(run):
    # Wine kills a program that hangs at its exit, and `run` checks the status. Such a race shows in a few runs of 100.
    old = {**os.environ, "MESA_GL_VERSION_OVERRIDE": "3.0"}
    with ThreadPoolExecutor(2 * os.cpu_count()) as pool:
        said = list(pool.map(lambda i: run("info", status=1, env=old) if i % 2 else run("info"), range(150)))
    assert all("OpenGL" in text for text in said)


def test_check(run):
    report = json.loads(run("check", "--json"))
    assert report["passed"]
    assert {check["name"].split("/")[0] for check in report["checks"]} >= {"fragment", "compute"}


@pytest.mark.parametrize("backend", ["fragment", "compute"])
def test_training_again_replaces_the_model_and_keeps_other_files(run, folder, backend):
    run(*IRIS, "--out", backend, "--backend", backend, "--epochs", "1")
    (folder / backend / "notes.txt").write_text("mine")
    before = sorted(path.name for path in (folder / backend).iterdir())
    first = np.load(folder / backend / "codebook.npy")
    run(*IRIS, "--out", backend, "--backend", backend)
    assert sorted(path.name for path in (folder / backend).iterdir()) == before
    assert not np.array_equal(np.load(folder / backend / "codebook.npy"), first)


def test_files_as_windows_saves_them(run, folder):
    text = "Größe;Maß\r\n1,5;2\r\n2,5;4\r\n"
    for encoding in ("cp1252", "utf-8-sig", "utf-16"):
        (folder / "表.csv").write_bytes(text.encode(encoding))
        assert run("reduce", "sum", "表.csv", "--column", "Größe") == "4\n"
    (folder / "ru.csv").write_bytes("Вес\r\n1\r\n2\r\n".encode("cp1251"))
    assert run("reduce", "sum", "ru.csv", "--encoding", "windows-1251", "--column", "Вес") == "3\n"
    book = openpyxl.Workbook()
    book.active.title = "Données"
    for row in (["x"], [3], [4]):
        book.active.append(row)
    book.save(folder / "é.xlsx")
    assert run("reduce", "sum", "é.xlsx", "--sheet", "Données") == "7\n"
    assert "表 2.csv: cannot open it" in run("reduce", "sum", "表 2.csv", status=1)


def test_a_large_pipe_goes_through_a_temporary_file(run):
    assert float(run("reduce", "sum", "-", input=gzip.compress(b"1.0000000,2.0000000\n" * 1_000_000))) == 3e6


def test_a_pattern_names_several_files(run, folder):
    for name in ("part é.csv", "part 表.csv"):
        (folder / name).write_text("x,y\n1,2\n3,5\n")
    assert json.loads(run("som", "train", "part*.csv", "--out", "parts", "--json"))["samples"] == 4


def test_a_network_path(run, folder, tmp_path):
    server = Path(os.environ["WINEPREFIX"]) / "dosdevices/unc/server"
    server.mkdir(parents=True, exist_ok=True)
    (server / "share").unlink(missing_ok=True)
    (server / "share").symlink_to(tmp_path)
    for _ in range(2):
        run(*IRIS, "--out", "\\\\server\\share\\new\\map")
    run("som", "map", "\\\\server\\share\\new\\map", "assets\\iris.csv", "--out", "\\\\server\\share\\places.csv")
    assert len(places((tmp_path / "places.csv").read_text())) == 150


def test_ctrl_c_on_a_console_ends_the_bar_and_leaves_no_model(folder):
    pid, terminal = pty.fork()
    if pid == 0:
        termios.tcsetwinsize(0, (24, 100))
        os.chdir(folder)
        os.execvp("wine", ["wine", "texelate.exe", *LONG_FIT, "--out", "stopped"])
    shown, deadline = b"", time.monotonic() + 120
    try:
        while b"epoch" not in plain(shown) and time.monotonic() < deadline:
            if select.select([terminal], [], [], 1)[0]:
                shown += os.read(terminal, 4096)
        os.write(terminal, b"\x03")
        with contextlib.suppress(OSError):
            while more := os.read(terminal, 4096):
                shown += more
    finally:
        time.sleep(1)
        os.kill(pid, signal.SIGKILL)
        status = os.waitpid(pid, 0)[1]
    assert re.search(rb"\[[#.]{24}\]", plain(shown))
    assert b"texelate:" in plain(shown)[-200:]
    assert os.waitstatus_to_exitcode(status) == 130
    assert not (folder / "stopped").exists()


@pytest.mark.parametrize("how", [[], ["--headless"]])
def test_every_demo_draws(run, folder, how):
    names = [line.split()[0] for line in run("--list", program="texelate-demos").splitlines()]
    assert len(names) >= 13
    for name in [[], *([name] for name in names)]:
        picture = folder / f"écran {''.join(name + how)}.png"
        run(*name, *how, "--frames", "8", "--screenshot", picture.name, program="texelate-demos")
        assert len(Image.open(picture).getcolors(1 << 24)) > 100


def test_the_course(run):
    for lesson in range(1, 10):
        assert run(str(lesson), program="texelate-course")
    assert run("--small", program="texelate-time-machine")
    assert run(program="texelate-auto-exposure")
