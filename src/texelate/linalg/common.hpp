// What the dense methods share: argument checks, exact scaling and substitution. Not part of the public API.
#pragma once

#include <texelate/array/creation.hpp>
#include <texelate/array/glsl_function.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/linalg/dense.hpp>
#include <texelate/ops/reduce/reductions.hpp>

#include <cmath>
#include <limits>

namespace tx::linalg::detail {

using Floats = Array<float>;
using Ints = Array<std::int32_t>;

inline constexpr double epsilon = std::numeric_limits<float>::epsilon();
/// Some drivers keep the subnormal numbers below this and others flush them, so no decision may depend on one.
inline constexpr double least_normal = std::numeric_limits<float>::min();

/// The text of a file in shaders/linalg/, which is compiled into the library.
std::string_view linalg_file(std::string_view path);

/// The row number and the column number of each element of a matrix, in shapes that broadcast against it.
inline Ints row_numbers(const Floats& a) { return expand_dims(arange(a.context(), a.shape()[-2]), 1); }
inline Ints column_numbers(const Floats& a) { return arange(a.context(), a.shape()[-1]); }

/// The rows (axis 0) or columns (axis 1) at positions that are known to exist.
template <Element T> Array<T> pick(const Array<T>& a, const Ints& positions, int axis = 0) {
    return take(a, positions, {.axis = axis, .bounds = Bounds::clip});
}

inline void expect_square(std::string_view operation, const Shape& shape) {
    if (shape.rank() != 2 || shape[0] != shape[1])
        throw ShapeError(concat(operation, ": needs one square matrix, but the shape is ", shape));
}

/// A method begins with one of these, which check the shape of its matrix and hold the context.
inline Context::Scope scope_for_matrix(std::string_view operation, const Floats& a) {
    if (a.rank() != 2) throw ShapeError(concat(operation, ": needs one matrix, but the shape is ", a.shape()));
    return a.context().scope();
}
inline Context::Scope scope_for_square(std::string_view operation, const Floats& a) {
    expect_square(operation, a.shape());
    return a.context().scope();
}

/// Whether no element is NaN or infinite. Waits for the GPU.
inline bool is_finite(const Floats& a) { return all(isfinite(a.evaluate())).item(); }

/// The argument, evaluated and checked.
inline Floats finite_input(std::string_view operation, const Floats& a, std::string_view name = "the matrix") {
    if (!is_finite(a)) throw ArgumentError(concat(operation, ": ", name, " holds NaN or an infinity"));
    return a;
}

/// The result, evaluated and checked.
inline Floats finite_result(std::string_view operation, const Floats& result) {
    if (!is_finite(result)) throw LinAlgError(concat(operation, ": the result is too large for float32"));
    return result;
}

/// A checked right-hand side for the matrix, with a vector turned into one column.
inline Floats right_hand_side(std::string_view operation, const Floats& a, const Floats& b) {
    if (b.rank() < 1 || b.rank() > 2 || b.shape()[0] != a.shape()[0])
        throw ShapeError(concat(operation, ": b of shape ", b.shape(), " does not fit a matrix of shape ", a.shape()));
    return finite_input(operation, b.rank() == 1 ? expand_dims(b, 1) : b, "b");
}

// Scaling by a power of two rounds nothing. So each method brings its input near 1, where squares neither overflow nor
// vanish, and scales its result back.

/// floor(log2(x)) within the range of float32, and 0 where x is not positive.
inline Floats exponent_of(const Floats& x) { return where(x > 0, clip(floor(log2(x)), -126, 126), 0); }

/// The evaluated exponent of the largest magnitude along the axes, which are kept.
inline Floats largest_exponent(const Floats& a, const Axes& axes = {}) {
    const ReduceOptions along{.axis = axes, .keepdims = true};
    if (a.size() == 0) return sum(a, along).evaluate();
    return exponent_of(max(abs(a), along).evaluate()).evaluate();
}

/// x times 2^exponent, which is an array or a number. It is cut off at twice the range of float32.
template <class Exponent> Floats scaled(const Floats& x, const Exponent& exponent) {
    static const GlslFunction<float> function(std::string(linalg_file("scaled.glsl")), "linalg/scaled");
    return function(x, exponent);
}

/// A function that solves one system for the columns of its argument.
using DirectSolver = std::function<Floats(const Floats&)>;

/// A matrix whose rows and columns all peak near 1. The original is matrix * 2^(rows + columns).
struct Balanced {
    explicit Balanced(const Floats& a);
    /// Solves the original system, given a function that solves the balanced one, and refines the solution until each
    /// equation holds to the rounding of its own terms. Throws a LinAlgError if it cannot, or if the solution
    /// overflows.
    Floats solve(std::string_view operation, const Floats& b, const DirectSolver& solve_balanced) const;

    Floats original;
    Floats rows;
    Floats columns;
    Floats matrix;
};

/// Solves l x = b, reading only what is below the diagonal of l and taking the diagonal as ones.
Floats substitute_unit(const Floats& l, const Floats& b);
/// Solves t x = b, reading only one triangle of t.
Floats substitute(const Floats& t, const Floats& b, bool lower);
/// Throws a SingularMatrixError if the diagonal holds a zero.
void expect_pivots(std::string_view operation, const Floats& t);

/// LU of a finite matrix in LAPACK's packed form: u, with the multipliers of l below its diagonal.
struct PackedLu {
    Ints permutation;
    Floats factors;
};
PackedLu packed_lu(const Floats& a);

/// QR of a finite matrix, with the given number of columns in q: none, min(M, N) or M.
Qr householder_qr(const Floats& a, std::int64_t q_columns);

} // namespace tx::linalg::detail

namespace tx::linalg {
using namespace detail;
} // namespace tx::linalg
