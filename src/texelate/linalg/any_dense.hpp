// Dense linear algebra on arrays whose type is known only at run time. The functions of the same names in dense.hpp
// describe the results. Each works in the floating type that its arguments promote to, and takes stacks of matrices.
#pragma once

#include <texelate/linalg/dense.hpp>

#include <complex>

namespace tx::linalg {

/// What a caller may change in any factorization or direct solver.
struct Control {
    /// If false, as in numpy, a matrix or a column of b with NaN or an infinity gives NaN, and a result may overflow.
    bool check_finite = true;
    /// Called between the steps, on the caller's thread. It cancels the work by throwing.
    std::function<void()> poll{};
};

/// An `rtol`: the default, a number, or an array with one for each matrix of a stack.
struct Tolerance {
    Tolerance(std::optional<double> rtol = {}) : number(rtol) {}
    Tolerance(double rtol) : number(rtol) {}
    template <std::derived_from<AnyArray> A> Tolerance(const A& rtols) : each(rtols) {}

    std::optional<double> number;
    AnyArray each;
};

// The results. A is the type of the arrays, and R that of the real ones.

template <class A> struct LuOf {
    Array<std::int32_t> permutation;
    A l;
    A u;
};

template <class A> struct QrOf {
    A q;
    A r;
};

/// Column j of q r is column permutation[j] of the matrix, and the diagonal of r descends, up to rounding.
template <class A> struct PivotedQrOf {
    A q;
    A r;
    Array<std::int32_t> permutation;
};

template <class A, class Values = A> struct EigOf {
    Values eigenvalues;
    A eigenvectors;
};

template <class A, class R = A> struct SvdOf {
    A u;
    R s;
    A vh;
};

template <class A, class R = A> struct LstsqOf {
    A x;
    R residual_norms;
    Array<std::int32_t> rank;
    R singular_values;
};

/// The determinants of a stack, which may overflow, and the same as sign * exp(logabsdet).
template <class A, class R = A> struct DeterminantsOf {
    A det;
    A sign;
    R logabsdet;
};

/// The determinant of one matrix, on the host. A complex sign has size 1.
template <class Sign> struct SlogdetOf {
    Sign sign = 0;
    double logabsdet = 0;
};

AnyArray matrix_transpose(const AnyArray& a);
/// The conjugate transpose.
AnyArray adjoint(const AnyArray& a);
AnyArray tril(const AnyArray& a, Index diagonal = 0);
AnyArray triu(const AnyArray& a, Index diagonal = 0);
AnyArray matrix_norm(const AnyArray& a, MatrixNorm ord = MatrixNorm::frobenius, const Control& control = {});
AnyArray matrix_power(const AnyArray& a, Index power, const Control& control = {});

LuOf<AnyArray> lu(const AnyArray& a, const Control& control = {});
AnyArray cholesky(const AnyArray& a, const Control& control = {});
QrOf<AnyArray> qr(const AnyArray& a, Factors factors = Factors::reduced, const Control& control = {});
/// QR with column pivoting, whose diagonal shows the rank.
PivotedQrOf<AnyArray> pivoted_qr(const AnyArray& a, Factors factors = Factors::reduced, const Control& control = {});

/// The complex eigenvalues of a general matrix, in no special order, and a vector of length 1 in the matching column.
/// Those of a real matrix are exactly real, or neighbours that are exactly conjugate.
EigOf<AnyArray> eig(const AnyArray& a, const Control& control = {});
/// The eigenvalues alone, which is quicker.
AnyArray eigvals(const AnyArray& a, const Control& control = {});
EigOf<AnyArray> eigh(const AnyArray& a, const Control& control = {});
AnyArray eigvalsh(const AnyArray& a, const Control& control = {});
SvdOf<AnyArray> svd(const AnyArray& a, Factors factors = Factors::reduced, const Control& control = {});
AnyArray svdvals(const AnyArray& a, const Control& control = {});

AnyArray solve(const AnyArray& a, const AnyArray& b, const Control& control = {});
AnyArray solve_triangular(const AnyArray& a, const AnyArray& b, const TriangularOptions& options = {},
                          const Control& control = {});
AnyArray lu_solve(const LuOf<AnyArray>& factors, const AnyArray& b, const Control& control = {});
AnyArray inv(const AnyArray& a, const Control& control = {});
LstsqOf<AnyArray> lstsq(const AnyArray& a, const AnyArray& b, const Tolerance& rtol = {}, const Control& control = {});
AnyArray pinv(const AnyArray& a, const Tolerance& rtol = {}, const Control& control = {});

/// These three give numbers on the host, and so take one matrix.
std::complex<double> det(const AnyArray& a, const Control& control = {});
SlogdetOf<std::complex<double>> slogdet(const AnyArray& a, const Control& control = {});
std::int64_t matrix_rank(const AnyArray& a, const Tolerance& rtol = {}, const Control& control = {});
/// The same as arrays, for a stack.
DeterminantsOf<AnyArray> determinants(const AnyArray& a, const Control& control = {});
Array<std::int32_t> matrix_ranks(const AnyArray& a, const Tolerance& rtol = {}, const Control& control = {});

} // namespace tx::linalg
