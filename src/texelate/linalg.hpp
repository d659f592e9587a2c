// All of linear algebra: the functions of linalg/dense.hpp and linalg/solvers.hpp for float64 and complex arrays too,
// with eig and pivoted QR. Arguments of two types give the one that they promote to.
// texelate.hpp leaves this out. It needs <complex>, which slows a build, and once a name such as linalg::inv is
// overloaded, it can no longer be passed as a value without a cast.
#pragma once

#include <texelate/linalg/any_solvers.hpp>

namespace tx::linalg {

template <class T>
concept Floating = Element<T> && tx::detail::is_floating(dtype_of<T>);

/// The arrays of the parts of T, of complex numbers with such parts, and of the type in which two others meet.
template <Floating T> using RealArray = Array<decltype(std::real(T{}))>;
template <Floating T> using ComplexArray = Array<std::complex<decltype(std::real(T{}))>>;
template <Element A, Element B> using CommonArray = Array<tx::detail::CommonElement<Array<A>, Array<B>>>;
/// double, or std::complex<double>.
template <Floating T> using HostNumber = std::conditional_t<std::floating_point<T>, double, std::complex<double>>;

namespace detail {
inline const AnyArray& untyped(const AnyArray& x) { return x; }
template <Floating T> HostNumber<T> host_number(const std::complex<double>& z) {
    if constexpr (std::floating_point<T>) {
        return z.real();
    } else {
        return z;
    }
}
} // namespace detail

template <Element T> Array<T> matrix_transpose(const Array<T>& a) {
    return Array<T>(matrix_transpose(detail::untyped(a)));
}
template <Element T> Array<T> adjoint(const Array<T>& a) { return Array<T>(adjoint(detail::untyped(a))); }
template <Element T> Array<T> tril(const Array<T>& a, Index k = 0) { return Array<T>(tril(detail::untyped(a), k)); }
template <Element T> Array<T> triu(const Array<T>& a, Index k = 0) { return Array<T>(triu(detail::untyped(a), k)); }
template <Floating T>
RealArray<T> matrix_norm(const Array<T>& a, MatrixNorm ord = MatrixNorm::frobenius, const Control& control = {}) {
    return RealArray<T>(matrix_norm(detail::untyped(a), ord, control));
}
template <Floating T> Array<T> matrix_power(const Array<T>& a, Index power, const Control& control = {}) {
    return Array<T>(matrix_power(detail::untyped(a), power, control));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_OF_MATRIX(Result, name)                                                                               \
    template <Floating T> Result<T> name(const Array<T>& a, const Control& control = {}) {                             \
        return Result<T>(name(detail::untyped(a), control));                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_OF_MATRIX(Array, cholesky)
TEXELATE_OF_MATRIX(Array, inv)
TEXELATE_OF_MATRIX(ComplexArray, eigvals)
TEXELATE_OF_MATRIX(RealArray, eigvalsh)
TEXELATE_OF_MATRIX(RealArray, svdvals)
#undef TEXELATE_OF_MATRIX

template <Floating T> LuOf<Array<T>> lu(const Array<T>& a, const Control& control = {}) {
    const auto found = lu(detail::untyped(a), control);
    return {found.permutation, Array<T>(found.l), Array<T>(found.u)};
}
template <Floating T>
QrOf<Array<T>> qr(const Array<T>& a, Factors factors = Factors::reduced, const Control& control = {}) {
    const auto found = qr(detail::untyped(a), factors, control);
    return {Array<T>(found.q), Array<T>(found.r)};
}
template <Floating T>
PivotedQrOf<Array<T>> pivoted_qr(const Array<T>& a, Factors factors = Factors::reduced, const Control& control = {}) {
    const auto found = pivoted_qr(detail::untyped(a), factors, control);
    return {Array<T>(found.q), Array<T>(found.r), found.permutation};
}
template <Floating T> EigOf<ComplexArray<T>> eig(const Array<T>& a, const Control& control = {}) {
    const auto found = eig(detail::untyped(a), control);
    return {ComplexArray<T>(found.eigenvalues), ComplexArray<T>(found.eigenvectors)};
}
template <Floating T> EigOf<Array<T>, RealArray<T>> eigh(const Array<T>& a, const Control& control = {}) {
    const auto found = eigh(detail::untyped(a), control);
    return {RealArray<T>(found.eigenvalues), Array<T>(found.eigenvectors)};
}
template <Floating T>
SvdOf<Array<T>, RealArray<T>> svd(const Array<T>& a, Factors factors = Factors::reduced, const Control& control = {}) {
    const auto found = svd(detail::untyped(a), factors, control);
    return {Array<T>(found.u), RealArray<T>(found.s), Array<T>(found.vh)};
}

template <Floating A, Floating B> auto solve(const Array<A>& a, const Array<B>& b, const Control& control = {}) {
    return CommonArray<A, B>(solve(detail::untyped(a), b, control));
}
template <Floating A, Floating B>
auto solve_triangular(const Array<A>& a, const Array<B>& b, const TriangularOptions& options = {},
                      const Control& control = {}) {
    return CommonArray<A, B>(solve_triangular(detail::untyped(a), b, options, control));
}
template <Floating A, Floating B>
auto lu_solve(const LuOf<Array<A>>& factors, const Array<B>& b, const Control& control = {}) {
    return CommonArray<A, B>(lu_solve(LuOf<AnyArray>{factors.permutation, factors.l, factors.u}, b, control));
}
/// For a stack of float32 matrices, whose ranks Lstsq cannot hold, write lstsq<float>(a, b).
template <Floating A, Floating B>
auto lstsq(const Array<A>& a, const Array<B>& b, const Tolerance& rtol = {}, const Control& control = {}) {
    using Result = CommonArray<A, B>;
    using Real = RealArray<typename Result::value_type>;
    const auto found = lstsq(detail::untyped(a), b, rtol, control);
    return LstsqOf<Result, Real>{Result(found.x), Real(found.residual_norms), found.rank, Real(found.singular_values)};
}
template <Floating T> Array<T> pinv(const Array<T>& a, const Tolerance& rtol = {}, const Control& control = {}) {
    return Array<T>(pinv(detail::untyped(a), rtol, control));
}

template <Floating T> HostNumber<T> det(const Array<T>& a, const Control& control = {}) {
    return detail::host_number<T>(det(detail::untyped(a), control));
}
template <Floating T> SlogdetOf<HostNumber<T>> slogdet(const Array<T>& a, const Control& control = {}) {
    const auto found = slogdet(detail::untyped(a), control);
    return {detail::host_number<T>(found.sign), found.logabsdet};
}
template <Floating T>
DeterminantsOf<Array<T>, RealArray<T>> determinants(const Array<T>& a, const Control& control = {}) {
    const auto found = determinants(detail::untyped(a), control);
    return {Array<T>(found.det), Array<T>(found.sign), RealArray<T>(found.logabsdet)};
}

// With a sparse matrix or an operator, whose type is known only at run time, the result must have the type of b.

template <Floating T> Array<T> matmul(const AnyCsrMatrix& a, const Array<T>& b) { return Array<T>(a.times(b)); }

#define TEXELATE_SOLVER(name)                                                                                          \
    template <Floating T>                                                                                              \
    SolutionOf<Array<T>> name(const AnyOperator& a, const Array<T>& b, const AnySolverOptions& options = {}) {         \
        const auto found = name(a, detail::untyped(b), options);                                                       \
        return {Array<T>(found.x), found.residual, found.relative_residual, found.iterations, found.stop};             \
    }
TEXELATE_SOLVERS(TEXELATE_SOLVER)
#undef TEXELATE_SOLVER

} // namespace tx::linalg

namespace tx {
using linalg::matmul; // Again, as a using-declaration brings only the overloads before it.
} // namespace tx
