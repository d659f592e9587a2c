// Jacobi's method, which eigh and svd share. Each round pairs off all the rows and turns every pair at once.
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg::detail {
namespace {

constexpr int most_sweeps = 60;

/// The tolerance for an element off the diagonal goes by the product of these for its row and column. That keeps small
/// eigenvalues accurate; the floor stops the chase after those that are zero.
Floats tolerance_scale(const Floats& diagonal) { return maximum(sqrt(abs(diagonal)), 1e-9f); }

/// Waits for the GPU.
bool is_diagonal(const Floats& a) {
    const Floats sizes = tolerance_scale(diagonal(a.evaluate())).evaluate();
    const Array<bool> small = abs(a) <= 4 * epsilon * (expand_dims(sizes, 1) * sizes);
    return all(small || row_numbers(a) == column_numbers(a)).item();
}

/// One round. It gives each row's next partner, the matrix and the turns.
std::tuple<Ints, Floats, Floats> rotate(Sides sides, const Ints& partner, const Floats& a, const Floats& turns) {
    static const auto kernel = linalg_kernel<float, std::int32_t>("rotations");
    const Floats own = sides == Sides::both ? diagonal(a) : sum(a * a, {.axis = 1});
    const Floats coupling = sides == Sides::both
                                ? reshape(take_along_axis(a, expand_dims(partner, 1), 1, Bounds::clip), {-1})
                                : sum(a * pick(a, partner), {.axis = 1});
    Floats sine;
    Floats half_tangent;
    Ints next_partner;
    std::tie(sine, half_tangent, next_partner) = kernel(
        partner.shape(), {{"partner", partner}, {"diagonal", own}, {"coupling", coupling}, {"epsilon", epsilon}});
    // cos * x - sin * y, as a correction to x. The cosine of a small angle would round to 1 and stretch the rows.
    // As an expression it is one pass over a matrix of any number of pages.
    const auto turn = [&](const Floats& x, int axis) {
        return x - expand_dims(sine, 1 - axis) * (pick(x, partner, axis) + expand_dims(half_tangent, 1 - axis) * x);
    };
    return {next_partner, sides == Sides::both ? turn(turn(a, 0).evaluate(), 1) : turn(a, 0), turn(turns, 0)};
}

} // namespace

Rotated rotate_until_diagonal(std::string_view operation, Floats a, Sides sides, bool with_turns) {
    a.evaluate();
    const std::int64_t n = a.shape()[0];
    const auto round = compile([&](const auto&... state) { return rotate(sides, state...); });
    Ints partner = (n - arange(a.context(), n)) % n;
    Floats turns = eye(a.context(), n, with_turns ? n : 0);
    for (int sweep = 0;; ++sweep) {
        // Rounding makes the two triangles drift apart, and no rotation can remove their difference.
        if (sides == Sides::both) a = 0.5f * (a + transpose(a));
        if (is_diagonal(sides == Sides::both ? a : pairwise(a, a))) return {a, turns};
        if (sweep == most_sweeps)
            throw ConvergenceError(concat(operation, ": no convergence after ", most_sweeps, " sweeps"));
        for (std::int64_t r = 0; r < n; ++r) std::tie(partner, a, turns) = round(partner, a, turns);
    }
}

} // namespace tx::linalg::detail
