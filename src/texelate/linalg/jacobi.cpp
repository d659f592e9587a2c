// Eigenvalues and singular values by Jacobi's method. Each round pairs off all the rows and turns every pair at once.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::linalg {
namespace {

constexpr int most_sweeps = 60;

/// Whether the rotations turn the rows of a matrix until they are orthogonal, or both the rows and the columns of a
/// Hermitian one until it is diagonal.
enum class Sides { rows, both };

/// The tolerance for an element off the diagonal goes by the roots of the diagonal in its row and column. That keeps
/// small eigenvalues accurate; this floor for the roots stops the chase after those that are zero.
double least_scale(const AnyArray& a) { return std::pow(Precision(a).epsilon, 1.3); }

/// Which elements off the diagonal are still too large.
AnyArray off_diagonal(const AnyArray& a) {
    const AnyArray sizes = maximum(sqrt(abs(real(diagonal(a)))), least_scale(a));
    const AnyArray small = abs(a) <= 4 * Precision(a).epsilon * (expand_dims(sizes, 2) * expand_dims(sizes, 1));
    return !small && row_numbers(a) != column_numbers(a);
}

/// Round k, on the matrices and their turns.
State rotate(Sides sides, const AnyArray& a, const AnyArray& turns, const AnyArray& k) {
    static const TypedKernel kernel("rotations");
    const std::int64_t n = a.shape()[1];
    const AnyArray row = numbers(a, n);
    const AnyArray partner = where(row <= k, k - row, k - row + n);
    const auto partners = [&](const AnyArray& x, int axis) { return take(x, partner, {axis, Bounds::clip}); };
    const AnyArray own = sides == Sides::both ? real(diagonal(a)) : sum(real(a * conj(a)), {.axis = 2});
    const AnyArray coupling = sides == Sides::both
                                  ? at(take_along_axis(a, reshape(partner, {1, n, 1}), 2, Bounds::clip), 0, 2)
                                  : sum(a * conj(partners(a, 1)), {.axis = 2});
    const std::vector<AnyArray> angles = kernel(
        a.dtype(), own.shape(), {{"k", k}, {"diagonal", own}, {"coupling", coupling}, {"least_scale", least_scale(a)}});
    // cos * x - sin * y, as a correction to x. The cosine of a small angle would round to 1 and stretch the rows.
    // As an expression it is one pass over a matrix of any number of pages.
    const auto turn = [&](const AnyArray& x, int axis) {
        const auto spread = [&](const AnyArray& angle) {
            return expand_dims(axis == 1 ? angle : conj(angle), 3 - axis);
        };
        return x - spread(angles[0]) * (partners(x, axis) + spread(angles[1]) * x);
    };
    return {sides == Sides::both ? turn(turn(a, 1), 2) : turn(a, 1), turn(turns, 1)};
}

/// Turns every pair of rows once.
State sweep_over(const Job& job, Sides sides, const State& state) {
    const std::int64_t n = state[0].shape()[1], side = factor::swept_side(n);
    const Shape padded{state[0].shape()[0], side, side};
    const bool with_turns = state[1].size() > 0;
    // A work group for each of very many tiny matrices does not pay, so their own size is asked about too.
    if (!factor::takes(state[0]) || !factor::takes(state[0], padded.with(2, side * (1 + with_turns)))) {
        const auto step = [&](const State& given, const AnyArray& k) { return rotate(sides, given[0], given[1], k); };
        return repeat(job, state, n, step);
    }
    const auto pad = [&](const AnyArray& x) { return resized(resized(x, 2, side), 1, side); };
    const AnyArray both = with_turns ? concatenate({pad(state[0]), pad(state[1])}, 2) : pad(state[0]);
    const AnyArray swept =
        factor::sweep(both, sides == Sides::both, static_cast<float>(least_scale(both)), job.poller());
    return {stored(block(swept, {0, n}, {0, n})), stored(block(swept, {0, n}, {side, side + n}))};
}

/// Sweeps over square matrices whose elements are near 1 or less. It gives those matrices, and the identity after the
/// same rotations of its rows, which has no columns unless it is asked for. The host looks once in each sweep.
State rotate_until_diagonal(const Job& job, const AnyArray& a, Sides sides, bool with_turns) {
    const std::int64_t n = a.shape()[1];
    State state{stored(a), identities(a, n, with_turns ? n : 0)};
    for (int sweep = 0;; ++sweep) {
        // Rounding makes the two triangles drift apart, and no rotation can remove their difference.
        if (sides == Sides::both) state[0] = stored(0.5 * (state[0] + adjoint(state[0])));
        const AnyArray left = off_diagonal(sides == Sides::both ? state[0] : times_adjoint(state[0], state[0]));
        if (!holds_any(left)) return state;
        if (sweep == most_sweeps) job.refuse<ConvergenceError>(left, "no convergence after ", most_sweeps, " sweeps");
        state = sweep_over(job, sides, state);
    }
}

EigOf<AnyArray> diagonalise(std::string_view operation, const AnyArray& matrices, bool with_vectors,
                            const Control& control) {
    expect_squares(operation, matrices.shape());
    Job job(operation, matrices, control);
    const AnyArray lower = job.finite(hermitian_triangle(job.matrices(matrices)));
    const AnyArray exponent = largest_exponent(lower);
    const AnyArray a = scaled(lower + adjoint(tril(lower, -1)), -exponent);
    const State rotated = rotate_until_diagonal(job, a, Sides::both, with_vectors);
    const auto [values, order] = dynamic::sort(real(diagonal(rotated[0])));
    return {job.result(job.checked(scaled(values, at(exponent, 0, 1)))), job.result(adjoint(pick(rotated[1], order)))};
}

/// QR takes a matrix that is not wide down to a square, whose rows are then turned.
SvdOf<AnyArray> tall_svd(const Job& job, const AnyArray& a, std::optional<Factors> factors) {
    const std::int64_t n = a.shape()[2];
    auto [u, r] = householder_qr(job, a, !factors ? 0 : a.shape()[factors == Factors::complete ? 1 : 2]);
    // Then r = turns^H rows.
    const State rotated = rotate_until_diagonal(job, block(r, {0, n}), Sides::rows, factors.has_value());
    const AnyArray &rows = rotated[0], &turns = rotated[1];
    const auto [s, order] = dynamic::sort(at(lengths(rows, 2), 0, 2), {}, {.descending = true});
    if (!factors) return {{}, s, {}};

    // QR normalises the rows, and also puts orthogonal directions in place of those that are zero.
    const AnyArray v = householder_qr(job, adjoint(pick(rows, order)), n).q;
    assign(u, {{}, {}, {0, n}}, times_adjoint(block(u, {}, {0, n}), pick(turns, order)));
    return {u, s, adjoint(v)};
}

SvdOf<AnyArray> checked_svd(std::string_view operation, const AnyArray& matrices, std::optional<Factors> factors,
                            const Control& control) {
    Job job(operation, matrices, control);
    const AnyArray a = job.finite(job.matrices(matrices));
    const AnyArray exponent = largest_exponent(a);
    const auto [u, s, vh] = jacobi_svd(job, scaled(a, -exponent), factors);
    const AnyArray values = job.result(job.checked(scaled(s, at(exponent, 0, 1))));
    if (!factors) return {{}, values, {}};
    return {job.result(u), values, job.result(vh)};
}

} // namespace

SvdOf<AnyArray> detail::jacobi_svd(const Job& job, const AnyArray& a, std::optional<Factors> factors) {
    if (a.shape()[1] >= a.shape()[2]) return tall_svd(job, a, factors);
    const auto [u, s, vh] = tall_svd(job, adjoint(a), factors);
    if (!factors) return {{}, s, {}};
    return {adjoint(vh), s, adjoint(u)};
}

EigOf<AnyArray> eigh(const AnyArray& a, const Control& control) { return diagonalise("eigh", a, true, control); }

AnyArray eigvalsh(const AnyArray& a, const Control& control) {
    return diagonalise("eigvalsh", a, false, control).eigenvalues;
}

SvdOf<AnyArray> svd(const AnyArray& a, Factors factors, const Control& control) {
    return checked_svd("svd", a, factors, control);
}

AnyArray svdvals(const AnyArray& a, const Control& control) { return checked_svd("svdvals", a, {}, control).s; }

} // namespace tx::linalg
