"""The playground keeps what the user types. Each window has the test's own folder as its data folder."""

import json
import os

import pytest
from demo_driver import ROOT, run
from desktop import Desktop

CONSTANT = "float map(float x, float y, float t) { return %d.0; }\n"


def example(name):
    return (ROOT / "demos/shaders/playground" / f"{name}.glsl").read_text()


def append(window, editor, words):
    """Types a comment at the end of a box, and returns the box's text."""
    expected = window.now[f"{editor}-text"] + f"//{words}"
    window.click(f"{editor}-editor", 0.9, 0.5)
    window.wait(lambda now: now[f"{editor}-focus"])
    window.key("ctrl+End")
    window.xdotool("type", f"//{words}")
    window.wait(lambda now: now[f"{editor}-text"] == expected)
    return expected


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data/texelate/playground"


@pytest.fixture
def playground(launch):
    return lambda *arguments: launch("playground", "--paused", "--set=side=16", *arguments)


def test_code_outlives_examples_escape_the_gallery_and_a_kill(playground, folder):
    window = playground("--set=map=disc")
    assert not folder.exists()
    first = append(window, "map", "first")
    window.key("Escape")
    window.wait(lambda now: not now["map-focus"])
    assert window.settle()["map-text"] == first
    assert window.click("map=disc")["map-text"] == example("disc")
    second = append(window, "map", "second")
    reducer = append(window, "reducer", "third")
    assert window.click("map=mine-1")["map-text"] == first
    assert contents(folder) == {"map-1.glsl": first, "map-2.glsl": second, "reducer-1.glsl": reducer}

    window.key("Escape")
    window.wait(lambda now: now["demo"] == "gallery")
    window.key("3")
    window.wait(lambda now: now.get("map-text") == second and now["steps"] > 0)
    assert window.click("map=mine-1")["map-text"] == first
    first = append(window, "map", "again")
    window.close()
    window = playground()
    assert (window.now["map"], window.now["map-text"], window.now["reducer-text"]) == ("mine-1", first, reducer)
    assert window.click("map=mine-2")["map-text"] == second


def test_other_files_are_never_overwritten(playground, folder, display, tmp_path):
    folder.mkdir(parents=True)
    for number in range(1, 9):
        (folder / f"map-{number}.glsl").write_text(CONSTANT % number)
        os.utime(folder / f"map-{number}.glsl", (0, 1000 - number))
    (folder / "notes").write_text("not a draft")
    window = playground()
    assert window.now["all-reduced"] == 1
    assert {place for place in window.now["places"] if "mine" in place} == {f"map=mine-{n}" for n in range(1, 7)}

    (folder / "map-1.glsl").write_text("// from another window")
    before = contents(folder)
    typed = append(window, "map", "mine")
    # The box still has the cursor when the file arrives.
    (tmp_path / "own.glsl").write_text(CONSTANT % 50)
    Desktop(display).drop(window.id, tmp_path / "own.glsl")
    window.wait(lambda now: now["all-reduced"] == 50)
    changed = append(window, "map", "changed")
    assert contents(folder) == {**before, "map-9.glsl": typed, "map-10.glsl": changed}
    assert (tmp_path / "own.glsl").read_text() == CONSTANT % 50


def test_a_failed_save_is_shown_and_made_up_for(playground, folder, tmp_path):
    (tmp_path / "data").write_text("a file where the folder should be")
    window = playground()
    text = append(window, "map", "unsaved")
    assert window.now["map-problem"].startswith("Not saved") and str(folder) in window.now["map-problem"]
    assert window.click("map=disc")["map-problem"] == ""
    assert window.click("map=mine-1")["map-text"] == text
    (tmp_path / "data").unlink()
    text = append(window, "map", "saved")
    assert (window.now["map-problem"], contents(folder)) == ("", {"map-1.glsl": text})


def test_a_headless_run_ignores_drafts(folder, tmp_path):
    folder.mkdir(parents=True)
    (folder / "map-1.glsl").write_text(CONSTANT % 1)
    done = run("playground", "--headless", "--json", "--frames=1", "--set=side=16", XDG_DATA_HOME=tmp_path / "data")
    assert json.loads(done.stdout)["map-text"] == example("ripples")
