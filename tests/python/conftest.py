import pytest

import texelate as tx


@pytest.fixture(scope="module", params=["fragment", "compute"])
def each_back_end(request):
    """Runs a module's tests once for each back end, as the default context."""
    before = tx.default_context()
    if request.param == "compute" and not before.info.compute:
        pytest.skip(f"{before.info.renderer} has no compute shaders")
    tx.set_default_context(tx.Context(backend=request.param))
    yield
    tx.set_default_context(before)
