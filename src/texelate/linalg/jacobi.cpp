// Eigenvalues and singular values by Jacobi's method. Each round pairs off all the rows and turns every pair at once.
#include <texelate/linalg/kernels.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::linalg {
namespace {

constexpr int most_sweeps = 60;

/// Whether the rotations turn the rows of a matrix until they are orthogonal, or both the rows and the columns of a
/// symmetric one until it is diagonal.
enum class Sides { rows, both };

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

/// Sweeps over a square matrix whose elements are near 1 or less. It gives that matrix, and the identity after the same
/// rotations of its rows, which has no columns unless it is asked for. The host looks once in each sweep.
std::pair<Floats, Floats> rotate_until_diagonal(std::string_view operation, Floats a, Sides sides, bool with_turns) {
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

Eigh diagonalise(std::string_view operation, const Floats& matrix, bool with_vectors) {
    const auto scope = scope_for_square(operation, matrix);
    const Floats lower = finite_input(operation, tril(matrix));
    const Floats exponent = reshape(largest_exponent(lower), {});
    const Floats a = scaled(lower + transpose(tril(lower, -1)), -exponent);
    const auto [rotated, turns] = rotate_until_diagonal(operation, a, Sides::both, with_vectors);
    const Floats values = diagonal(rotated).evaluate();
    const Ints order = argsort(values).evaluate();
    return {finite_result(operation, scaled(pick(values, order), exponent)), transpose(pick(turns, order)).evaluate()};
}

/// QR takes a matrix that is not wide down to a square, whose rows are then turned. With no columns wanted in u, it
/// gives only s.
Svd tall_svd(std::string_view operation, const Floats& a, std::int64_t u_columns) {
    const Context gpu = a.context();
    const std::int64_t n = a.shape()[1];
    const bool with_vectors = u_columns > 0;
    if (n == 0) return {eye(gpu, a.shape()[0], u_columns), zeros(gpu, {0}), zeros(gpu, {0, 0})};
    const Floats exponent = reshape(largest_exponent(finite_input(operation, a)), {});
    const Qr reduced = householder_qr(scaled(a, -exponent), u_columns);

    // Then r = turns^T rows.
    const auto [rows, turns] = rotate_until_diagonal(operation, slice(reduced.r, {{0, n}}), Sides::rows, with_vectors);
    const Floats lengths = norm(rows, {.axis = 1}).evaluate();
    const Ints order = argsort((-lengths).evaluate()).evaluate();
    const Floats s = finite_result(operation, scaled(pick(lengths, order), exponent));
    if (!with_vectors) return {{}, s, {}};

    // QR normalises the rows, and also puts orthogonal directions in place of those that are zero.
    const Floats v = householder_qr(transpose(pick(rows, order)), n).q;
    Floats u = reduced.q;
    u.assign({{}, {0, n}}, pairwise(slice(u, {{}, {0, n}}), pick(turns, order)));
    return {u, s, transpose(v).evaluate()};
}

} // namespace

Eigh eigh(const Floats& a) { return diagonalise("eigh", a, true); }
Floats eigvalsh(const Floats& a) { return diagonalise("eigvalsh", a, false).eigenvalues; }

Svd svd(const Floats& a, Factors factors) {
    const auto scope = scope_for_matrix("svd", a);
    const bool wide = a.shape()[0] < a.shape()[1];
    const Floats tall = wide ? transpose(a) : a;
    const Svd result = tall_svd("svd", tall, tall.shape()[factors == Factors::complete ? 0 : 1]);
    return wide ? Svd{transpose(result.vh).evaluate(), result.s, transpose(result.u).evaluate()} : result;
}

Floats svdvals(const Floats& a) {
    const auto scope = scope_for_matrix("svdvals", a);
    return tall_svd("svdvals", a.shape()[0] < a.shape()[1] ? transpose(a) : a, 0).s;
}

} // namespace tx::linalg
