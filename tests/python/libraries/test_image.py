import struct
import zlib

import numpy as np
import pytest
from comparing import FLOATS, bound, check, noise, up, wide
from PIL import Image

import texelate as tx


def test_grey_is_the_weighted_sum_of_the_colours():
    weights = [0.2125, 0.7154, 0.0721]
    for dtype in FLOATS:
        x = noise((19, 23, 4), dtype)
        check(tx.image.rgb2gray(up(x)), wide(x[..., :3]) @ weights, dtype, 4 * bound(dtype))
    x = noise((3, 5, 7), np.uint8)
    check(tx.image.rgb2gray(x, channel_axis=0), np.tensordot(weights, x / 255, 1), np.float32, 1e-6)


@pytest.mark.parametrize("dtype", [*FLOATS, np.uint8])
def test_equalizing(dtype):
    x = noise((37, 41), dtype)
    for mask in None, noise(x.shape, bool):
        counted = x if mask is None else x[mask]
        whole = np.arange(counted.min() - 0.5, counted.max() + 1.0) if dtype == np.uint8 else None
        counts, edges = np.histogram(counted, 50 if whole is None else whole)
        wanted = np.interp(x, (edges[1:] + edges[:-1]) / 2, np.cumsum(counts) / counted.size)
        check(tx.image.equalize_hist(up(x), 50, mask), wanted, np.result_type(dtype, np.float32), 2e-6)
    check(tx.image.equalize_hist(np.full((1, 1), 3, np.uint8)), [[1]], np.float32)
    assert tx.image.equalize_hist(noise((0, 2))).shape == (0, 2)


def test_files_are_read_and_written_as_pillow_does(tmp_path):
    path = tmp_path / "é.PNG"
    for shape, dtype in ((1, 1), np.uint8), ((5, 7), np.uint16), *(((5, 7, n), np.uint8) for n in (2, 3, 4)):
        x = noise(shape, dtype) * dtype(1 + 256 * (dtype == np.uint16))
        Image.fromarray(x).save(path)
        check(tx.image.imread(path), x, dtype)
        tx.image.imsave(path, x)
        assert np.array_equal(Image.open(path), x // 257 if dtype == np.uint16 else x)
    tx.image.imsave(path, [[-1, 0.5, 2, np.nan]])
    assert np.asarray(Image.open(path)).tolist() == [[0, 128, 255, 0]]

    ramp = Image.fromarray(np.uint8(np.indices((33, 47, 3)).sum(0) * 3))
    ramp.convert("P").save(path)
    check(tx.image.imread(path), Image.open(path).convert("RGB"), np.uint8)
    for progressive in False, True:
        ramp.save(path := tmp_path / "photo.jpg", progressive=progressive)
        check(tx.image.imread(path).astype(tx.int32), np.asarray(Image.open(path), int), np.int32, 3)
    assert tx.image.imread(path, as_gray=True).shape == (33, 47)


def test_bad_files_are_named(tmp_path):
    path = tmp_path / "picture.png"
    tx.image.imsave(path, noise((40, 40)))
    whole = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + whole[24:29]
    huge = whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]
    for content, words in (b"", "no PNG"), (b"1,2\n", "no PNG"), (whole[:200], "cannot be read"), (huge, "limit"):
        path.write_bytes(content)
        with pytest.raises(tx.FileError, match=f"picture.png.*{words}"):
            tx.image.imread(path)
    for call, words in [
        (lambda: tx.image.imsave(tmp_path / "a.jpg", [[1]]), "only PNG"),
        (lambda: tx.image.imsave(path, [1]), "needs shape"),
        (lambda: tx.image.rgb2gray([[1, 2]]), "3 or 4"),
        (lambda: tx.image.equalize_hist([np.nan]), "not finite"),
        (lambda: tx.image.equalize_hist([1], mask=[0]), "no element"),
    ]:
        with pytest.raises(tx.ArgumentError, match=words):
            call()
    assert path.read_bytes() == huge
