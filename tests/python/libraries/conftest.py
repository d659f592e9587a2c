"""Runs each test on the compute back end, or under OpenGL 4.1 on the fragment one with small pages.

With TEXELATE_TEST_FULL=1 it runs every back end that there is, with both sizes of page.
"""

import functools
import os

import pytest

import texelate as tx


@functools.cache
def context(backend, paged):
    # Small pages hold 1,024 elements. With whole ones, small arrays get the kernels that are meant for large ones.
    return tx.Context(backend=backend, **({"texture_side": 16} if paged else {"large_work": 1 << 22}))


def modes():
    compute = tx.devices()[0].compute
    if os.environ.get("TEXELATE_TEST_FULL"):
        return [(backend, paged) for backend in ["compute"] * compute + ["fragment"] for paged in (False, True)]
    return [("compute", False) if compute else ("fragment", True)]


@pytest.fixture(autouse=True, scope="module", params=modes(), ids=lambda mode: "paged-" * mode[1] + mode[0])
def paged(request):
    before = tx.default_context()
    tx.set_default_context(context(*request.param))
    yield request.param[1]
    tx.set_default_context(before)
