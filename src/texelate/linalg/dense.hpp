// Dense linear algebra in float32, with numpy's names and meanings. linalg.hpp adds the other types.
// The matrices are the last two axes, and any others make a stack. Products, distances and norms pass NaN on.
// Factorizations and solvers check their input and their result, and so wait for the GPU.
#pragma once

#include <texelate/array/promotion.hpp>
#include <texelate/linalg/error.hpp>
#include <texelate/ops/matmul/product.hpp>
#include <texelate/ops/nearest/nearest.hpp>

namespace tx::linalg {

struct MatmulOptions {
    /// Swaps the last two axes of that operand first; a vector stays as it is.
    bool transpose_a = false;
    bool transpose_b = false;
};

/// numpy's a @ b: leading axes broadcast, and a vector counts as a row on the left and a column on the right.
Array<float> matmul(const Array<float>& a, const Array<float>& b, const MatmulOptions& options = {});
/// The same for any other two types, in the one that they promote to.
template <Element A, Element B> auto matmul(const Array<A>& a, const Array<B>& b) {
    return Array<tx::detail::CommonElement<Array<A>, Array<B>>>(dynamic::matrix_product(a, b));
}

/// The array with its last two axes swapped.
Array<float> matrix_transpose(const Array<float>& a);
/// The array with zeros above a diagonal (positive is above the main one) of its last two axes.
Array<float> tril(const Array<float>& a, Index diagonal = 0);
/// The array with zeros below a diagonal of its last two axes.
Array<float> triu(const Array<float>& a, Index diagonal = 0);

/// For a of shape (..., M, D) and b of shape (..., N, D), the (..., M, N) distances between their rows.
Array<float> pairwise_distances(const Array<float>& a, const Array<float>& b, Metric metric = Metric::euclidean);

/// numpy's orders "fro", "nuc", 1, -1, 2, -2, inf and -inf.
enum class MatrixNorm { frobenius, nuclear, one, minus_one, two, minus_two, inf, minus_inf };

/// A norm over the last two axes.
Array<float> matrix_norm(const Array<float>& a, MatrixNorm ord = MatrixNorm::frobenius);

/// A square matrix, or a stack of them, to a whole power. A negative power inverts.
Array<float> matrix_power(const Array<float>& a, Index power);

struct TriangularOptions {
    /// Which triangle holds the matrix; the other is not read.
    bool lower = false;
    /// Solves with the transpose of the matrix.
    bool transpose = false;
    /// Takes the diagonal as ones, without reading it.
    bool unit_diagonal = false;
};

/// Solves a x = b, with b as in solve(); throws a SingularMatrixError for a zero on the diagonal.
Array<float> solve_triangular(const Array<float>& a, const Array<float>& b, const TriangularOptions& options = {});

/// Row i of l u is row permutation[i] of the (M, N) matrix. With K = min(M, N), l is (M, K) and u is (K, N).
struct Lu {
    Array<std::int32_t> permutation;
    Array<float> l;
    Array<float> u;
};

/// LU with partial pivoting. A singular matrix has one too, with zero or tiny values on the diagonal of u.
Lu lu(const Array<float>& a);

/// Solves with the factors of a square matrix. Unlike solve(), it accepts any pivot but zero. It throws a LinAlgError
/// if the elements grew a thousandfold in the elimination.
Array<float> lu_solve(const Lu& factors, const Array<float>& b);

/// The lower triangular l with l l^T = a, from the lower triangle of a; throws a NotPositiveDefiniteError if none
/// exists.
Array<float> cholesky(const Array<float>& a);

/// q has orthonormal columns, and r is upper triangular with no negative value on its diagonal.
struct Qr {
    Array<float> q;
    Array<float> r;
};

/// With K = min(M, N), `reduced` gives factors of K columns or rows, and `complete` gives square orthogonal ones.
enum class Factors { reduced, complete };

/// Householder QR of any matrix.
Qr qr(const Array<float>& a, Factors factors = Factors::reduced);

/// Solves a x = b for b of shape (N) or (..., N, K), and checks the residual; throws a SingularMatrixError if a is
/// singular to float32's precision.
Array<float> solve(const Array<float>& a, const Array<float>& b);
/// The inverse; throws as solve() does.
Array<float> inv(const Array<float>& a);

/// The determinant is sign * exp(logabsdet); a zero one has sign 0 and logabsdet -inf.
struct Slogdet {
    double sign = 0;
    double logabsdet = 0;
};

/// The sign and logarithm of the determinant of one matrix, which never overflow.
Slogdet slogdet(const Array<float>& a);
/// The determinant, as a double because it soon leaves the range of a float.
double det(const Array<float>& a);

/// Eigenvalues in ascending order, and an orthonormal eigenvector in the matching column.
struct Eigh {
    Array<float> eigenvalues;
    Array<float> eigenvectors;
};

/// The eigenvalues and eigenvectors of a symmetric matrix, from its lower triangle.
Eigh eigh(const Array<float>& a);
/// The eigenvalues alone, which is quicker.
Array<float> eigvalsh(const Array<float>& a);

/// The matrix is u diag(s) vh, with s descending, and orthonormal columns in u and rows in vh.
struct Svd {
    Array<float> u;
    Array<float> s;
    Array<float> vh;
};

/// The singular value decomposition of any matrix.
Svd svd(const Array<float>& a, Factors factors = Factors::reduced);
/// The singular values alone, which is quicker.
Array<float> svdvals(const Array<float>& a);

struct Lstsq {
    /// The shortest x that minimises |b - a x|.
    Array<float> x;
    /// |b - a x| for each column of b. (numpy gives its square.)
    Array<float> residual_norms;
    std::int64_t rank = 0;
    Array<float> singular_values;
};

/// Least squares for one matrix, and b as in solve(). Singular values up to rtol times the largest count as zero; the
/// default, 4 sqrt(min(M, N)) times float32's epsilon, is just above their rounding error. With the default, a
/// matrix that looks rank-deficient only through the units of its columns is solved with those scaled.
Lstsq lstsq(const Array<float>& a, const Array<float>& b, std::optional<double> rtol = {});
/// The pseudo-inverse, with rtol as in lstsq().
Array<float> pinv(const Array<float>& a, std::optional<double> rtol = {});
/// The number of singular values of one matrix that lstsq() would keep.
std::int64_t matrix_rank(const Array<float>& a, std::optional<double> rtol = {});

} // namespace tx::linalg

namespace tx {
using linalg::matmul;
} // namespace tx
