"""Runs texelate-demos without a display, or in a window that xdotool works."""

import json
import os
import subprocess
import threading
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TEXELATE_DEMOS", str(ROOT / "build" / "texelate-demos"))
NO_DISPLAY = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
PATIENCE = 120  # Seconds. Only a failing test waits this long.


def run(*arguments, **variables):
    command = [PROGRAM, *map(str, arguments)]
    environment = {**NO_DISPLAY, **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE, check=False)


def pixels(path, place=None):
    """A screenshot, or the part of it at [x, y, width, height], as rows of red, green and blue."""
    picture = np.asarray(Image.open(path).convert("RGB")).astype(int)
    if place is None:
        return picture
    x, y, width, height = map(round, place)
    return picture[y : y + height, x : x + width]


class Window:
    """A running demo. `now` is the report of its latest frame."""

    def __init__(self, display, folder, *arguments):
        self.environment = {**NO_DISPLAY, "DISPLAY": display, "XDG_DATA_HOME": str(folder / "data")}
        self.folder = folder
        self.now = None
        self.ended = False
        self.changed = threading.Condition()
        command = [PROGRAM, "--json", *map(str, arguments)]
        self.process = subprocess.Popen(command, env=self.environment, cwd=folder, stdout=subprocess.PIPE, text=True)
        threading.Thread(target=self.follow, daemon=True).start()

    def follow(self):
        try:
            for line in self.process.stdout:
                with self.changed:
                    self.now = json.loads(line)
                    self.changed.notify_all()
        finally:
            with self.changed:
                self.ended = True
                self.changed.notify_all()

    def attach(self):
        self.wait(lambda now: now["frame"] >= 2)
        self.id = int(self.xdotool("search", "--name", "Texelate demos").split()[0])
        self.xdotool("windowfocus", self.id)
        self.move_to(2, 2)

    def close(self):
        self.process.kill()
        self.process.wait()

    def wait(self, condition):
        with self.changed:
            met = self.changed.wait_for(lambda: self.ended or (self.now and condition(self.now)), PATIENCE)
            assert met and not self.ended, f"status {self.process.poll()}, last report {self.now}"
            return self.now

    def settle(self):
        """Waits until whatever has been seen so far has had its effect."""
        frame = self.now["frame"]
        return self.wait(lambda now: now["frame"] >= frame + 2)

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=True).stdout

    def key(self, *keys):
        self.xdotool("key", *keys)

    def move_to(self, x, y):
        self.xdotool("mousemove", "--window", self.id, x, y)
        self.wait(lambda now: now["pointer"] == f"{x},{y}")

    def hover(self, place, across=0.5, down=0.5):
        x, y, width, height = self.now["places"][place]
        self.move_to(round(x + across * width), round(y + down * height))

    def drag(self, place, *path):
        """Presses at the first point, moves through the others, and lets go."""
        self.hover(place, *path[0])
        self.xdotool("mousedown", 1)
        self.wait(lambda now: now["button"] == "down")
        for point in path[1:]:
            self.hover(place, *point)
        self.xdotool("mouseup", 1)
        self.wait(lambda now: now["button"] == "up")
        return self.settle()

    def click(self, place, across=0.5, down=0.5):
        return self.drag(place, (across, down))

    def step(self, times=1):
        steps = self.now["steps"] + times
        self.key(*["n"] * times)
        return self.wait(lambda now: now["steps"] == steps)

    def screenshot(self, place=None):
        before = self.now["message"]
        self.key("F12")
        now = self.wait(lambda now: now["message"] != before)
        assert now["message"].startswith("Saved ")
        return pixels(self.folder / now["message"].removeprefix("Saved "), place and now["places"][place])
