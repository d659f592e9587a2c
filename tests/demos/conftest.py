"""A private X server, and demos in windows on it."""

import os
import subprocess

import pytest
from demo_driver import Window


@pytest.fixture(scope="module")
def display():
    # Xvfb picks a free display, and writes its number when it is ready.
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset", "-r"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        try:
            with os.fdopen(reader) as pipe:
                number = pipe.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


@pytest.fixture
def launch(display, tmp_path):
    windows = []

    def launch(*arguments):
        windows.append(Window(display, tmp_path, "--size=1000x700", *arguments))
        windows[-1].attach()
        return windows[-1]

    yield launch
    for window in windows:
        window.close()
