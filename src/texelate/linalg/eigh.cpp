// Symmetric eigenproblems by two-sided Jacobi rotations.
#include <texelate/linalg/rotations.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

Eigh diagonalise(std::string_view operation, const Floats& matrix, bool with_vectors) {
    expect_square(operation, matrix);
    const Context gpu = matrix.context();
    const auto scope = gpu.scope();
    const Floats lower = finite_input(operation, tril(matrix));
    const Floats exponent = reshape(largest_exponent(lower), {});
    Floats a = scaled(lower + transpose(tril(lower, -1)), -exponent).evaluate();
    Floats vectors = with_vectors ? eye(gpu, a.shape()[0]).evaluate() : Floats(); // One in each row.

    // Rounding makes the two triangles drift apart, and no rotation can remove their difference.
    const auto symmetric = [&] { return a = (0.5f * (a + transpose(a))).evaluate(); };
    sweep_until_diagonal(operation, symmetric, [&](const Ints& partner) {
        const Floats coupling = take_along_axis(a, expand_dims(partner, 1), 1, Bounds::clip);
        const Rotations turn(partner, diagonal(a), reshape(coupling, {-1}));
        a = turn(turn(a), 1);
        if (with_vectors) vectors = turn(vectors);
    });

    const Floats values = diagonal(a).evaluate();
    const Ints order = argsort(values).evaluate();
    return {finite_result(operation, scaled(pick(values, order), exponent)),
            with_vectors ? transpose(pick(vectors, order)).evaluate() : Floats()};
}

} // namespace
} // namespace detail

Eigh eigh(const Floats& a) { return detail::diagonalise("eigh", a, true); }
Floats eigvalsh(const Floats& a) { return detail::diagonalise("eigvalsh", a, false).eigenvalues; }

} // namespace tx::linalg
