// Symmetric eigenproblems by two-sided Jacobi rotations.
#include <texelate/linalg/common.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

Eigh diagonalise(std::string_view operation, const Floats& matrix, bool with_vectors) {
    expect_square(operation, matrix);
    const auto scope = matrix.context().scope();
    const Floats lower = finite_input(operation, tril(matrix));
    const Floats exponent = reshape(largest_exponent(lower), {});
    const Floats a = scaled(lower + transpose(tril(lower, -1)), -exponent);
    const Rotated rotated = rotate_until_diagonal(operation, a, Sides::both, with_vectors);
    const Floats values = diagonal(rotated.matrix).evaluate();
    const Ints order = argsort(values).evaluate();
    return {finite_result(operation, scaled(pick(values, order), exponent)),
            transpose(pick(rotated.turns, order)).evaluate()};
}

} // namespace
} // namespace detail

Eigh eigh(const Floats& a) { return detail::diagonalise("eigh", a, true); }
Floats eigvalsh(const Floats& a) { return detail::diagonalise("eigvalsh", a, false).eigenvalues; }

} // namespace tx::linalg
