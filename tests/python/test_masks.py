"""Indexing by one mask that covers every axis."""

import numpy as np
import pytest

import texelate as tx


@pytest.mark.parametrize("dtype", [np.float32, np.int32, np.bool_])
@pytest.mark.parametrize("shape", [(0,), (7,), (3, 5), (257, 259)])
def test_a_whole_mask_selects_as_in_numpy(shape: tuple[int, ...], dtype: type) -> None:
    rng = np.random.default_rng(1)
    values, mask = rng.integers(0, 3, shape).astype(dtype), rng.random(shape) < 0.4
    chosen = tx.asarray(values)[tx.asarray(mask)].to_numpy()
    assert chosen.dtype == dtype
    np.testing.assert_array_equal(chosen, values[mask])


def test_a_mask_of_another_shape_is_refused() -> None:
    with pytest.raises(IndexError, match="does not fit"):
        tx.zeros((3, 5))[tx.ones((5, 3)) > 0]
