"""Each binding of tx.linalg reaches the right method with the right arguments."""

import signal

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from scipy.spatial.distance import cdist

import texelate as tx
from texelate import linalg

pytestmark = pytest.mark.usefixtures("each_back_end")

RANDOM = np.random.default_rng(2)
A = RANDOM.normal(size=(4, 4)) + 3 * np.eye(4)
TALL = RANDOM.normal(size=(6, 4))
B = RANDOM.normal(size=4)
BAND = scipy.sparse.diags([-1.0, 4.0, -1.0], [-1, 0, 1], (30, 30))
RIGHT = BAND @ np.arange(30.0)


def close(actual, expected):
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)


def test_products_and_norms():
    close(TALL @ tx.asarray(A), TALL @ A)
    close(linalg.outer(B, B[:2]), np.outer(B, B[:2]))
    close(linalg.trace(TALL, offset=-1), np.trace(TALL, -1))
    close(linalg.vecdot(A, B), A @ B)
    close(linalg.vector_norm(A, axis=0, ord=1), abs(A).sum(0))
    close(linalg.matrix_power(A, 2), A @ A)
    for order in "fro", 1, -1, np.inf, -np.inf:
        close(linalg.matrix_norm(A, ord=order, keepdims=True), np.linalg.norm(A, order, keepdims=True))
    close(linalg.pairwise_distances(TALL, A, metric="manhattan"), cdist(TALL, A, "cityblock"))
    close(linalg.nearest(TALL, A)[0], cdist(TALL, A).argmin(1))


def test_solving():
    close(linalg.solve(A, B), np.linalg.solve(A, B))
    close(linalg.inv(A), np.linalg.inv(A))
    close(linalg.lu_solve(linalg.lu(A), B), np.linalg.solve(A, B))
    close(linalg.solve_triangular(A, B, lower=True), np.linalg.solve(np.tril(A), B))
    close([linalg.det(A), *linalg.slogdet(A)], [np.linalg.det(A), *np.linalg.slogdet(A)])
    close(linalg.cholesky(A @ A.T, upper=True), np.linalg.cholesky(A @ A.T).T)
    with pytest.raises(linalg.SingularMatrixError):
        linalg.solve(np.ones((4, 4)), B)
    with pytest.raises(np.linalg.LinAlgError):
        linalg.cholesky(-np.eye(4))


def test_decompositions():
    q, r = map(np.asarray, linalg.qr(TALL))
    close(q @ r, TALL)
    u, s, vh = map(np.asarray, linalg.svd(TALL, full_matrices=False))
    close(u * s @ vh, TALL)
    close(linalg.svdvals(TALL), s)
    close([linalg.matrix_norm(TALL, ord=order).item() for order in ("nuc", 2, -2)], [s.sum(), s[0], s[-1]])
    values, vectors = map(np.asarray, linalg.eigh(A + A.T))
    close(vectors * values @ vectors.T, A + A.T)
    fit = linalg.lstsq(TALL, TALL @ B)
    close(fit.x, B)
    assert fit.rank == linalg.matrix_rank(TALL) == 4


def test_sparse_matrices(tmp_path):
    given = scipy.sparse.coo_array(np.where(TALL > 0, TALL, 0))
    scipy.io.mmwrite(tmp_path / "a.mtx", given)
    for a in (
        linalg.CsrMatrix(given),
        linalg.CsrMatrix.from_triplets(given.row, given.col, given.data, shape=given.shape),
        linalg.CsrMatrix.from_matrix_market(tmp_path / "a.mtx"),
    ):
        assert (a.shape, a.nnz) == (given.shape, given.nnz)
        close(a.to_scipy().toarray(), given.toarray())
    close(a @ B, given @ B)
    close(a.T.to_dense(), given.T.toarray())
    with pytest.raises(OSError, match="absent"):
        linalg.CsrMatrix.from_matrix_market(tmp_path / "absent.mtx")


@pytest.mark.parametrize("name", "cg bicg bicgstab bicgstab_l cgs gmres lsqr qmr tfqmr".split())
def test_solvers(name):
    found = getattr(linalg, name)(BAND, RIGHT)
    assert found.converged and found.iterations > 0 and found.relative_residual <= 1e-5
    np.testing.assert_allclose(found.x, np.arange(30), atol=2e-3)


def test_operators_and_options():
    matrix = linalg.CsrMatrix(BAND)
    for a in BAND.toarray(), scipy.sparse.linalg.aslinearoperator(BAND), linalg.Operator((30, 30), matrix.__matmul__):
        np.testing.assert_allclose(linalg.cg(a, RIGHT, preconditioner=linalg.jacobi(BAND)).x, np.arange(30), atol=2e-3)
    assert linalg.cg(matrix, RIGHT, x0=np.arange(30)).iterations == 0
    with pytest.warns(linalg.ConvergenceWarning, match="max_iterations") as caught:
        assert not linalg.cg(matrix, RIGHT, max_iterations=1).converged
    assert caught[0].filename == __file__
    with pytest.raises(ZeroDivisionError):
        linalg.cg(linalg.Operator((30, 30), lambda x: 1 / 0), RIGHT)


def test_a_signal_stops_a_solver():
    slow = linalg.CsrMatrix(scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (10**5, 10**5)))
    right = tx.asarray(np.ones(10**5))
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        linalg.cg(slow, right)
    signal.signal(signal.SIGALRM, before)
