import numpy as np
import pytest
import texelate.array_api as xp
from comparing import bound, check, noise, up, wide

import texelate as tx

COMPLEX = [np.complex64, np.complex128]


def agree(name, x, *arguments, single=1e-6, **options):
    """The error's norm is within the bound, and no element's is over five times its share."""
    ours = getattr(tx.fft, name)(up(x), *arguments, **options)
    wanted = getattr(np.fft, name)(wide(x), *arguments, **options)
    doubles = x.dtype in (np.float64, np.complex128, np.int64)
    dtype = [[np.float32, np.float64], COMPLEX][wanted.dtype.kind == "c"][doubles]
    error = bound(dtype, single) * np.linalg.norm(wanted)
    check(ours, wanted, dtype, 5 * error / np.sqrt(max(wanted.size, 1)))
    assert np.linalg.norm(ours.to_numpy() - wanted) <= error


@pytest.mark.parametrize("dtype", COMPLEX)
def test_any_length(dtype):
    for n in [*range(1, 20), 31, 64, 97, 169, 243, 1000, 1031, 3 * 5 * 7 * 11]:
        agree("fft", noise(n, dtype))
        agree("ifft", noise((2, n), dtype))


def test_lengths_that_take_several_tuned_passes(paged):
    for n in [2**11, 2 * 3**7, 4 * 11 * 125] if paged else [2**12, 2**13, 10**4, 2 * 3**7, 44_100, 10_007]:
        agree("fft", noise(n, np.complex64))
    agree("fft", noise((7, 750), np.complex64))
    agree("ifft2", noise((3, 64, 256) if not paged else (2, 32, 64), np.complex64))


def test_a_million_points_are_within_a_millionth(paged):
    agree("fft", noise(2**13 if paged else 2**20, np.complex64))


@pytest.mark.parametrize("dtype", COMPLEX)
def test_any_axes(dtype):
    x = noise((24, 17, 12), dtype)
    for axis in range(3):
        agree("fft", x, axis=axis)
    agree("ifftn", x)
    agree("fft2", x, (20, 15), norm="ortho")
    agree("ifft2", x, axes=(2, 0), norm="forward")
    agree("fftn", x, (-1, 5), (0, 1))
    agree("fftn", x[:3], axes=(2, 2))
    agree("fft", noise((1200, 3), dtype), axis=0)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_real_signals(dtype):
    for n in 1, 2, 7, 34:
        x, half = noise((3, n), dtype), noise((3, n), np.result_type(dtype, 1j))
        for norm in "backward", "ortho", "forward":
            agree("rfft", x, norm=norm)
            agree("ihfft", x, n + 1, norm=norm)
            agree("irfft", half, 2 * n - 1, norm=norm)
            agree("hfft", half, 6, norm=norm)
        assert not tx.fft.rfft(up(x)).imag[:, 0].any()
    x = noise((5, 6, 7), dtype)
    agree("rfft2", x)
    agree("rfftn", x, (4, 9), (2, 0))
    agree("irfft2", x + 1j * x[::-1])
    agree("irfftn", x + 1j * x[::-1], (3, 8, 5), (1, 2, 0))


def test_other_types_empty_arrays_and_nan():
    for dtype in bool, np.uint8, np.int64:
        agree("fft", noise(12, dtype))
    agree("fft", noise((0, 5)))
    agree("fft", noise((2, 0)), 4)
    x = noise((2, 17))
    x[0, 3] = np.nan
    assert np.isnan(tx.fft.fft(x).to_numpy()).tolist() == [[True] * 17, [False] * 17]
    check(tx.fft.fft(np.ones(16)), [16] + [0] * 15, np.complex64)


def test_frequencies_and_shifts():
    for n in 1, 2, 7, 10:
        check(tx.fft.fftfreq(n, 0.3), np.fft.fftfreq(n, 0.3), np.float32, 2e-7)
        check(xp.fft.rfftfreq(n, d=0.3), np.fft.rfftfreq(n, 0.3), np.float64)
    x = noise((4, 5, 1))
    for axes in None, 1, (0, 2):
        check(tx.fft.fftshift(x, axes), np.fft.fftshift(x, axes), np.float32)
        check(tx.fft.ifftshift(x, axes), np.fft.ifftshift(x, axes), np.float32)
    assert [tx.fft.next_fast_len(n) for n in (0, 5, 7, 13, 1001, 4097)] == [0, 5, 8, 16, 1024, 4320]


def test_a_transform_can_be_compiled():
    x = noise((3, 34))
    there_and_back = tx.compile(lambda a: tx.fft.irfft(tx.fft.rfft(a)))
    for given in x, -x:
        check(there_and_back(up(given)), given, np.float32, 5e-6)


def test_mistakes_are_named():
    for call, words in [
        (lambda: tx.fft.fft([]), "0 points"),
        (lambda: tx.fft.fft([1], -1), "-1 points"),
        (lambda: tx.fft.irfft([1]), "0 points"),
        (lambda: tx.fft.rfft([1j]), "real numbers"),
        (lambda: tx.fft.fft2([1]), "axis -2"),
        (lambda: tx.fft.fftn([[1]], (1,), (0, 1)), "2 axes"),
        (lambda: tx.fft.fft([1], norm="none"), "'ortho'"),
        (lambda: tx.fft.fft([1], out=np.zeros(1)), "out is not supported"),
        (lambda: tx.fft.fftfreq(3, 0), "0 apart"),
    ]:
        with pytest.raises(tx.ArgumentError, match=words):
            call()
    with pytest.raises(tx.LimitError, match="536870912"):
        tx.fft.fft([1], 2**40)
