"""Contexts, errors, threads and forks."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import texelate as tx


def test_arrays_stay_in_their_context():
    other = tx.Context(backend="compute")
    x = tx.asarray([1.0, 2.0], device=other)
    assert (other.backend, other.info) == ("compute", tx.devices()[other.info.number])
    with other.scope():
        assert (x + [1, 1]).device is other
        assert x.tolist() == [1, 2]
    with pytest.raises(tx.ContextError, match="different contexts"):
        x + tx.ones(2)
    assert x.to_device(tx.default_context()).tolist() == [1, 2]
    assert other.counters()["bytes_uploaded"] == 16


def test_errors_have_types():
    with pytest.raises(tx.ShapeError, match=r"\(2,?\) and \(3,?\)"):
        tx.ones(2) + tx.ones(3)
    with pytest.raises(TypeError):
        tx.ones(2) << 1
    with pytest.raises(ValueError, match="cuda"):
        tx.Context(backend="cuda")
    with pytest.raises(TypeError, match="Context"):
        tx.ones(2, device="gpu")
    with pytest.raises(MemoryError):
        tx.asarray(np.ones(10**6), device=tx.Context(memory_limit=10**6))


def test_threads_share_a_context_while_one_calls_back_into_python():
    rows = np.random.default_rng(0).random((50, 4))
    shared = tx.asarray([1.0, 2.0]) + 1

    def work(number):
        if number == 0:
            return tx.SOM(3, 3, epochs=50, progress=lambda *_: None).fit(rows).hits_.sum() == 50
        return all((shared + number).tolist() == [2 + number, 3 + number] for _ in range(20))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(4), timeout=300))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_is_told_to_spawn():
    x = tx.asarray([1.0])
    if (child := os.fork()) == 0:
        try:
            x.item()
        except tx.ContextError as error:
            os._exit("spawn" not in str(error))
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def test_import_is_light_and_exit_is_quiet():
    code = "import sys, texelate as tx; assert 'sklearn' not in sys.modules; kept = tx.asarray([1.0])"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert all(hasattr(module, name) for module in (tx, tx.linalg) for name in module.__all__)
