// What the dense methods share: argument checks, exact scaling and substitution. Not part of the public API.
#pragma once

#include <texelate/array/creation.hpp>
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

/// The row number and the column number of each element of a matrix, in shapes that broadcast against it.
Ints row_numbers(const Floats& a);
Ints column_numbers(const Floats& a);

/// The rows (axis 0) or columns (axis 1) at positions that are known to exist.
template <Element T> Array<T> pick(const Array<T>& a, const Ints& positions, int axis = 0) {
    return take(a, positions, {.axis = axis, .bounds = Bounds::clip});
}

/// These throw a ShapeError that names the operation.
void expect_matrix(std::string_view operation, const Floats& a);
void expect_square(std::string_view operation, const Floats& a);
void expect_stack(std::string_view operation, const Floats& a);

/// Whether no element is NaN or infinite. Waits for the GPU.
bool is_finite(const Floats& a);
/// The argument, evaluated; throws an ArgumentError unless it is finite.
Floats finite_input(std::string_view operation, const Floats& a, std::string_view name = "the matrix");
/// The result, evaluated; throws a LinAlgError unless it is finite.
Floats finite_result(std::string_view operation, const Floats& result);
/// A checked right-hand side for the matrix, with a vector turned into one column.
Floats right_hand_side(std::string_view operation, const Floats& a, const Floats& b);

// Scaling by a power of two rounds nothing. So each method brings its input near 1, where squares neither overflow nor
// vanish, and scales its result back.

/// floor(log2(x)) within the range of float32, and 0 where x is not positive.
Floats exponent_of(const Floats& x);
/// The evaluated exponent of the largest magnitude along the axes, which are kept.
Floats largest_exponent(const Floats& a, const Axes& axes = {});
/// x times 2^exponent. The exponent is cut off at twice the range of float32.
Floats scaled(const Floats& x, const Floats& exponent);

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

/// Whether Jacobi's rotations turn the rows of a matrix until they are orthogonal, or both the rows and the columns of
/// a symmetric one until it is diagonal.
enum class Sides { rows, both };
struct Rotated {
    Floats matrix;
    /// The identity after the same rotations of its rows. It has no columns unless it was asked for.
    Floats turns;
};
/// Jacobi's method, for a square matrix whose elements are near 1 or less. The host looks once in each sweep.
Rotated rotate_until_diagonal(std::string_view operation, Floats a, Sides sides, bool with_turns);

} // namespace tx::linalg::detail
