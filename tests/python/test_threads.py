"""Daemon threads at the interpreter's exit, and scopes that change threads. Each runs in a process of its own."""

import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import atexit, sys, threading, time
import numpy as np
import texelate as tx

gpu = tx.default_context()
x = tx.asarray(np.ones(200_000))

def on_a_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()

def refusal(function):
    try:
        function()
    except tx.ContextError as error:
        print("thread" in str(error))
"""

DAEMONS = """
def work(started):
    while True:
        WORK
        started.set()

def product(v):
    started.set()
    time.sleep(0.001)
    return v * tx.arange(1.0, 200_001.0)

for _ in range(2):
    started = threading.Event()
    threading.Thread(target=work, args=(started,), daemon=True).start()
    started.wait(HOW_LONG)
sys.exit(7)
"""


def run(code):
    """The time limit only turns a hang into a failure."""
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    return result.returncode, result.stdout.split(), result.stderr


@pytest.mark.parametrize(
    "work",
    [
        "float(tx.sum(x * x))",
        "tx.Context().synchronize()",
        "tx.linalg.cg(tx.linalg.Operator((200_000, 200_000), product), x)",
        "with gpu.scope(): float(tx.sum(x * x)); started.set(); time.sleep(1000)",
    ],
    ids=["in a pass", "making a context", "in a callback", "in a scope"],
)
def test_daemon_threads_let_the_interpreter_exit_quietly(work):
    # The second thread may be left waiting for the context.
    code = DAEMONS.replace("WORK", work).replace("HOW_LONG", "0.2 if _ else None")
    assert run(code) == (7, [], "")


def test_an_exit_handler_can_still_join_a_daemon_thread():
    code = """
        stop = threading.Event()
        def work():
            while not stop.is_set():
                float(tx.sum(x * x))
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        atexit.register(lambda: (stop.set(), thread.join(), print(int(tx.sum(x * x)))))
    """
    assert run(code) == (0, ["200000"], "")


def test_a_scope_left_on_another_thread_is_an_error():
    code = """
        scope = gpu.scope()
        scope.__enter__()
        on_a_thread(lambda: refusal(lambda: scope.__exit__(None, None, None)))
        on_a_thread(lambda: refusal(gpu.synchronize))
        gpu.synchronize()
        on_a_thread(lambda: print(int(tx.sum(x * x))))

        scope = gpu.scope()
        on_a_thread(scope.__enter__)
        refusal(lambda: scope.__exit__(None, None, None))
        print(int(tx.sum(x * x)))
    """
    assert run(code) == (0, ["True", "True", "200000", "True", "200000"], "")
