"""tx.linalg with stacks, doubles and complex numbers: the types and shapes that Python gives and gets."""

import signal

import numpy as np
import pytest
import scipy.io
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg

import texelate as tx
from texelate import linalg

RANDOM = np.random.default_rng(3)
STACK = RANDOM.normal(size=(2, 3, 4, 4))
COMPLEX = STACK[0, 0] + 1j * STACK[0, 1] + 4 * np.eye(4)


def doubles(values):
    return tx.asarray(values, dtype=np.asarray(values).dtype)


def close(actual, expected, tolerance=1e-4):
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("left", [(0, 0), (0,), (slice(None), slice(1))])
@pytest.mark.parametrize("shape", [(4,), (4, 2), (3, 4, 2), (2, 1, 4, 2), (3, 4, 0)])
def test_right_hand_sides_broadcast_as_in_numpy(left, shape):
    a, b = STACK[left], RANDOM.normal(size=shape)
    close(linalg.solve(a, b), np.linalg.solve(a, b))


def test_stacks_give_arrays_where_one_matrix_gives_numbers():
    close(linalg.det(STACK), np.linalg.det(STACK))
    close(linalg.slogdet(STACK), np.linalg.slogdet(STACK))
    assert linalg.matrix_rank(STACK, rtol=[0, 1, 0]).to_numpy().tolist() == [[4, 0, 4]] * 2
    fit = linalg.lstsq(STACK[..., :2], STACK[0, 0, 0])
    close(fit.x, np.linalg.pinv(STACK[..., :2]) @ STACK[0, 0, 0])
    assert fit.rank.shape == fit.residual_norms.shape == (2, 3)
    assert linalg.lstsq(STACK[0, 0], STACK[..., :1]).residual_norms.shape == (2, 3, 1)
    with pytest.raises(linalg.SingularMatrixError, match=r"at \[1, 2\] in the stack"):
        linalg.inv(STACK * (np.arange(6) < 5).reshape(2, 3, 1, 1))


@pytest.mark.parametrize("shape", [(0, 3, 3), (2, 0, 0)])
def test_empty_stacks_and_matrices(shape):
    a = np.ones(shape, np.float32)
    for name in "cholesky inv pinv det eigvals eigvalsh svdvals".split():
        close(getattr(linalg, name)(a), getattr(np.linalg, name)(a))
    for parts in linalg.eig(a), linalg.eigh(a), linalg.lu(a), linalg.qr(a, pivoting=True), linalg.svd(a):
        assert {part.shape for part in parts} == {shape, shape[:-1]}


def test_arrays_keep_their_precision_and_host_data_follows_them():
    a, b = STACK[0, 0], STACK[0, 1, 0]
    close(linalg.solve(doubles(a), b), np.linalg.solve(a, b), 1e-13)
    assert linalg.solve(a, b).dtype == linalg.solve(tx.eye(4, dtype=tx.int32), b).dtype == tx.float32
    assert linalg.solve(tx.eye(4, dtype=tx.int64), b).dtype == tx.float64
    found = linalg.solve(a, COMPLEX[0])
    assert found.dtype == tx.complex64
    close(found, np.linalg.solve(a, COMPLEX[0]))
    assert type(linalg.det(COMPLEX)) is complex and type(linalg.slogdet(a).sign) is float
    close([linalg.det(COMPLEX), *linalg.slogdet(COMPLEX)], [np.linalg.det(COMPLEX), *np.linalg.slogdet(COMPLEX)])
    close(linalg.adjoint(COMPLEX), COMPLEX.conj().T)
    square = COMPLEX @ COMPLEX.conj().T
    close(linalg.cholesky(square, upper=True), np.linalg.cholesky(square, upper=True))


def test_eig_and_pivoted_qr():
    a = STACK[0, 0]
    values, vectors = map(np.asarray, linalg.eig(a))
    close(a @ vectors, vectors * values)
    close(np.sort(np.asarray(linalg.eigvals(a))), np.sort(np.linalg.eigvals(a)))
    q, r, order = map(np.asarray, linalg.qr(a, pivoting=True))
    close(q @ r, a[:, order])
    assert order.tolist() == scipy.linalg.qr(a, pivoting=True)[2].tolist()


def test_complex_sparse_matrices_and_operators(tmp_path):
    given = scipy.sparse.coo_array(COMPLEX + COMPLEX.conj().T)
    scipy.io.mmwrite(tmp_path / "a.mtx", given, symmetry="hermitian")
    a = linalg.CsrMatrix.from_matrix_market(tmp_path / "a.mtx")
    assert a.dtype == linalg.CsrMatrix(given).dtype == tx.complex64
    close(a.to_scipy().toarray(), given.toarray())
    close([a.H.to_dense(), a.T.to_dense()], [given.toarray(), given.toarray().T])
    exact = linalg.CsrMatrix.from_matrix_market(tmp_path / "a.mtx", dtype=tx.complex128)
    close(exact.to_scipy().toarray(), given.toarray(), 1e-15)
    for matrix in a, given, scipy.sparse.linalg.aslinearoperator(given):
        close(linalg.cg(matrix, STACK[0, 0, 0]).x, np.linalg.solve(given.toarray(), STACK[0, 0, 0]))
    with pytest.raises(tx.DTypeError, match="int32"):
        linalg.CsrMatrix(given.real, dtype=tx.int32)


def test_a_float64_right_hand_side_keeps_a_scipy_matrix_exact():
    band = scipy.sparse.diags([-0.1, 4.1, -0.1], [-1, 0, 1], (30, 30))
    close(linalg.cg(band, doubles(band @ np.arange(30.0)), rtol=1e-14).x, np.arange(30), 1e-11)


@pytest.mark.parametrize("name", ["svd", "eigvals"])
def test_a_signal_stops_a_factorization(name):
    a = tx.asarray(RANDOM.normal(size=(600, 600)))
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    passes = a.device.counters()["passes"]
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        getattr(linalg, name)(a)
    signal.signal(signal.SIGALRM, before)
    assert a.device.counters()["passes"] - passes < 10_000  # The whole takes over 20,000.
