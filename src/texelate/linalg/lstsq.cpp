// What the SVD gives: least squares, the pseudo-inverse and the rank.
#include <texelate/linalg/common.hpp>

namespace tx::linalg {
namespace {

/// The share of the largest singular value up to which others count as zero, after checking the arguments.
double rank_cutoff(std::string_view operation, const Floats& a, std::optional<double> rtol) {
    if (rtol && !(*rtol >= 0)) throw ArgumentError(concat(operation, ": rtol must be 0 or more, but is ", *rtol));
    finite_input(operation, a);
    return rtol.value_or(4 * epsilon * std::sqrt(static_cast<double>(std::min(a.shape()[0], a.shape()[1]))));
}

std::int64_t rank_of(const Floats& singular_values, double cutoff) {
    const std::vector<float> s = singular_values.to_vector();
    return std::count_if(s.begin(), s.end(), [&](float value) { return value > cutoff * s[0]; });
}

/// A matrix, or its transpose, with each column scaled to peak near 1. A column in small units then counts for the rank
/// as the others do. As in numpy, one that is within float64's rounding of the largest does not.
struct EvenColumns {
    EvenColumns(const Floats& a, bool transposed) : turned(transposed) {
        const Floats tall = (turned ? transpose(a) : a).evaluate();
        const Floats own = largest_exponent(tall, 0);
        const Array<bool> counts = own >= largest_exponent(tall) - 48 && any(tall, {.axis = 0, .keepdims = true});
        exponents = where(counts, own, largest_exponent(tall)).evaluate();
        matrix = scaled(tall, -exponents).evaluate();
    }

    bool turned;
    Floats exponents;
    Floats matrix;
    std::int64_t rank = 0;
};

/// The scaling of columns, or in a wide or square matrix of rows, that shows a higher rank than `rank`, if any does.
std::optional<EvenColumns> revealing_scale(const Floats& a, std::int64_t rank, double cutoff) {
    std::optional<EvenColumns> best;
    for (const bool turned : {false, true}) {
        const std::int64_t columns = a.shape()[turned ? 0 : 1];
        if (rank == columns || columns > a.shape()[turned ? 1 : 0]) continue;
        EvenColumns even(a, turned);
        if ((max(even.exponents) - min(even.exponents)).item() < 4) continue; // That would only move the cutoff.
        even.rank = rank_of(svdvals(even.matrix), cutoff);
        if (even.rank <= rank) continue;
        rank = even.rank;
        best = even;
    }
    return best;
}

/// b - a x, with about three more digits than float32 gives. The leading bits of a and x are so few
/// that their product is exact.
Floats accurate_residual(const Floats& a, const Floats& x, const Floats& b) {
    const double bits = std::max(std::floor((22 - std::log2(static_cast<double>(a.shape()[1] + 1))) / 2), 0.0);
    const auto leading = [&](const Floats& values, int axis) {
        const Floats unit = (largest_exponent(values.evaluate(), axis) - bits).evaluate();
        return scaled(round(scaled(values, -unit)).evaluate(), unit).evaluate();
    };
    const Floats a_high = leading(a, 1);
    const Floats x_high = leading(x, 0);
    const auto product = [](const Floats& p, const Floats& q) { return matmul(p.evaluate(), q.evaluate()).evaluate(); };
    return ((b - product(a_high, x_high)) - (product(a_high, x - x_high) + product(a - a_high, x))).evaluate();
}

/// The pseudo-inverse of a matrix, as left right^T times 2^-exponent.
struct PseudoInverse {
    PseudoInverse(std::string_view operation, const Floats& a, std::optional<double> rtol) {
        const double cutoff = rank_cutoff(operation, a, rtol);
        const Svd parts = svd(a);
        singular_values = parts.s;
        rank = rank_of(parts.s, cutoff);
        exponent = reshape(largest_exponent(a), {});
        if (const auto even = rtol ? std::nullopt : revealing_scale(a, rank, cutoff)) {
            rank = even->rank;
            invert_scaled(operation, *even);
        } else {
            invert({parts.u, scaled(parts.s, -exponent).evaluate(), parts.vh});
        }
    }

    Floats operator()(const Floats& b) const {
        return matmul(left, matmul(right, b, {.transpose_a = true}).evaluate()).evaluate();
    }

    Floats singular_values;
    std::int64_t rank;
    Floats exponent;
    Floats left;
    Floats right;

private:
    void invert(const Svd& parts) {
        left = (transpose(slice(parts.vh, {{0, rank}})) / slice(parts.s, {{0, rank}})).evaluate();
        right = slice(parts.u, {{}, {0, rank}}).evaluate();
    }

    void invert_scaled(std::string_view operation, const EvenColumns& even) {
        const Svd parts = svd(even.matrix);
        invert(parts);
        const Floats units = transpose(exponent - even.exponents).evaluate();
        if (rank < even.matrix.shape()[1]) shorten(operation, even.matrix, transpose(slice(parts.vh, {{rank}})), units);
        left = scaled(left, units).evaluate();
        if (even.turned) std::swap(left, right);
    }

    /// Solutions are shortest in the scaled units. This moves them along the null space, to be so in the caller's.
    void shorten(std::string_view operation, const Floats& a, Floats null, const Floats& units) {
        const Floats zero = zeros(a.context(), {a.shape()[0], null.shape()[1]}).evaluate();
        null = (null + (*this)(accurate_residual(a, null, zero))).evaluate();
        // Noise in a column that is part of no dependency would be magnified by its units.
        null = where(norm(null, {.axis = 1, .keepdims = true}) > 64 * epsilon, null, 0).evaluate();
        const Floats basis = householder_qr(scaled(null, units), null.shape()[1]).q;
        const Floats along = matmul(basis, scaled(left, units), {.transpose_a = true}).evaluate();
        const Floats move = scaled(matmul(basis, along).evaluate(), -units).evaluate();
        if (norm(matmul(a, move)).item() > 0.25)
            throw LinAlgError(concat(operation, ": the matrix is rank-deficient, and its scales are too far apart to ",
                                     "find the shortest solution in float32; centre and scale it, or give rtol"));
        left = (left - move).evaluate();
    }
};

/// Solves for each column of b, and then for the residual that is left.
Lstsq fit(const Floats& a, const PseudoInverse& inverse, const Floats& b) {
    const Floats size = largest_exponent(b, 0);
    const Floats rhs = scaled(b, -size).evaluate();
    // What would vanish beside the rest of its column is solved for apart.
    const Floats small = where(abs(rhs) < 0x1p-80f && abs(b) >= least_normal, b, 0).evaluate();
    const bool apart = any(small).item();
    const Floats large = apart ? where(small == 0, rhs, 0).evaluate() : rhs;

    const Floats columns = largest_exponent(a, 0);
    const Floats even = scaled(a, -columns).evaluate();
    const Floats units = (transpose(columns) - inverse.exponent).evaluate();
    const auto residual_of = [&](const Floats& y) {
        return accurate_residual(even, scaled(y, units).evaluate(), large);
    };
    const auto lengths = [](const Floats& r) { return norm(r, {.axis = 0}).evaluate(); };
    Floats y = inverse(large);
    Floats residual = residual_of(y);
    for (int round = 0; round < 2; ++round) {
        const Floats next = (y + inverse(residual)).evaluate();
        const Floats next_residual = residual_of(next);
        // With an rtol that keeps singular values of mere rounding, refinement diverges.
        const Array<bool> sound = (lengths(next_residual) <= 2 * lengths(residual)).evaluate();
        y = where(sound, next, y).evaluate();
        residual = where(sound, next_residual, residual).evaluate();
    }

    const Lstsq most{scaled(y, size - inverse.exponent).evaluate(),
                     scaled(lengths(residual), reshape(size, {size.size()})).evaluate(), inverse.rank,
                     inverse.singular_values};
    if (!apart) return most;
    const Lstsq rest = fit(a, inverse, small);
    return {most.x + rest.x, hypot(most.residual_norms, rest.residual_norms).evaluate(), most.rank,
            most.singular_values};
}

} // namespace

Lstsq lstsq(const Floats& a, const Floats& b, std::optional<double> rtol) {
    const auto scope = scope_for_matrix("lstsq", a);
    const Floats columns = right_hand_side("lstsq", a, b);
    const Lstsq found = fit(a, PseudoInverse("lstsq", a, rtol), columns);
    const Floats x = finite_result("lstsq", found.x);
    if (b.rank() == 2) return found;
    return {reshape(x, {x.size()}), reshape(found.residual_norms, {}), found.rank, found.singular_values};
}

Floats pinv(const Floats& a, std::optional<double> rtol) {
    const auto scope = scope_for_matrix("pinv", a);
    const PseudoInverse inverse("pinv", a, rtol);
    return finite_result("pinv", scaled(pairwise(inverse.left, inverse.right), -inverse.exponent));
}

std::int64_t matrix_rank(const Floats& a, std::optional<double> rtol) {
    const auto scope = scope_for_matrix("matrix_rank", a);
    const double cutoff = rank_cutoff("matrix_rank", a, rtol);
    const std::int64_t rank = rank_of(svdvals(a), cutoff);
    const auto even = rtol ? std::nullopt : revealing_scale(a, rank, cutoff);
    return even ? even->rank : rank;
}

} // namespace tx::linalg
