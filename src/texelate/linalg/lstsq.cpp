// What the SVD gives: least squares, the pseudo-inverse and the rank.
#include <texelate/linalg/common.hpp>

namespace tx::linalg {
namespace {

/// For each matrix, the share of the largest singular value up to which others count as zero.
AnyArray rank_cutoffs(const Job& job, const AnyArray& a, const Tolerance& rtol) {
    const Precision precision(a);
    const auto side = static_cast<double>(std::min(a.shape()[1], a.shape()[2]));
    const double number = rtol.number.value_or(4 * precision.epsilon * std::sqrt(side));
    if (!(number >= 0)) throw ArgumentError(concat(job.name, ": rtol must be 0 or more, but is ", number));
    if (!rtol.each.has_value()) return dynamic::scalar(std::min(number, 1.0), precision.dtype);
    const AnyArray given = astype(job.flattened(rtol.each, 0), precision.dtype);
    job.refuse<ArgumentError>(!(given >= 0), "rtol must be 0 or more");
    return expand_dims(given, 1);
}

/// The ranks, in a shape that broadcasts against the matrices.
AnyArray ranks_of(const AnyArray& s, const AnyArray& cutoffs) {
    return expand_dims(sum(s > cutoffs * slice(s, {{}, {0, 1}}), along(1)), 2);
}

/// Matrices, or their adjoints, with each column scaled to peak near 1. A column in small units then counts for the
/// rank as the others do. As in numpy, one that is within float64's rounding of the largest does not.
struct EvenColumns {
    EvenColumns(const AnyArray& a, bool adjoints) : turned(adjoints) {
        const AnyArray tall = turned ? adjoint(a) : a;
        const AnyArray own = max(exponents_of(tall), along(1));
        const AnyArray largest = largest_exponent(tall);
        exponents = where(own >= largest - 48, own, largest);
        matrix = scaled(tall, -exponents);
    }

    bool turned;
    AnyArray exponents;
    AnyArray matrix;
    /// The matrices whose rank is highest this way.
    AnyArray chosen;
};

/// The scalings of columns, or in a wide or square matrix of rows, that show a higher rank. It raises the ranks.
std::vector<EvenColumns> revealing_scales(const Job& job, const AnyArray& a, AnyArray& ranks, const AnyArray& cutoffs) {
    const std::int64_t full = std::min(a.shape()[1], a.shape()[2]);
    std::vector<EvenColumns> scales;
    for (const bool turned : {false, true}) {
        if (a.shape()[turned ? 1 : 2] > full || !holds_any(ranks < full)) continue;
        EvenColumns even(a, turned);
        // Less than this would only move the cutoff.
        const AnyArray uneven = max(even.exponents, along(2)) - min(even.exponents, along(2)) >= 4 && ranks < full;
        if (!holds_any(uneven)) continue;
        const AnyArray found = ranks_of(jacobi_svd(job, even.matrix, {}).s, cutoffs);
        even.chosen = uneven && found > ranks;
        if (!holds_any(even.chosen)) continue;
        ranks = where(even.chosen, found, ranks);
        for (EvenColumns& earlier : scales) earlier.chosen = earlier.chosen && !even.chosen;
        scales.push_back(even);
    }
    return scales;
}

/// b - a x, with nearly half as many digits again as the type has. The leading bits of a and x are so few that their
/// product is exact.
AnyArray accurate_residual(const AnyArray& a, const AnyArray& x, const AnyArray& b) {
    const auto terms = static_cast<double>(a.shape()[2] * (is_complex(a.dtype()) ? 2 : 1) + 1);
    const double bits = std::max(std::floor((Precision(a).digits - 2 - std::log2(terms)) / 2), 0.0);
    const auto leading = [&](const AnyArray& values, int axis) {
        const AnyArray unit = largest_exponent(stored(values), axis) - bits;
        return scaled(round(scaled(values, -unit)), unit);
    };
    const AnyArray a_high = leading(a, 2);
    const AnyArray x_high = leading(x, 1);
    return stored((b - times(a_high, x_high)) - (times(a_high, x - x_high) + times(a - a_high, x)));
}

/// A pseudo-inverse, as left right^H.
struct Inverse {
    Inverse(const SvdOf<AnyArray>& parts, const AnyArray& ranks)
        : left(stored(where(column_numbers(parts.s) < ranks, adjoint(parts.vh) / expand_dims(parts.s, 1), 0))),
          right(parts.u) {}
    AnyArray operator()(const AnyArray& b) const { return times(left, adjoint_times(right, b)); }

    AnyArray left;
    AnyArray right;
};

/// The pseudo-inverses of matrices times 2^-exponent, by way of their even columns.
Inverse invert_scaled(const Job& job, const EvenColumns& even, const AnyArray& ranks, const AnyArray& exponent) {
    const AnyArray& a = even.matrix;
    const SvdOf<AnyArray> parts = jacobi_svd(job, a, Factors::reduced);
    const AnyArray units = matrix_transpose(exponent - even.exponents);
    Inverse inverse(parts, ranks);
    // Solutions are shortest in the scaled units. This moves them along the null space, to be so in the caller's.
    if (const AnyArray in_null = even.chosen && column_numbers(a) < a.shape()[2] - ranks; holds_any(in_null)) {
        AnyArray null = where(in_null, adjoint(block(parts.vh, {.step = -1})), 0);
        null = null + inverse(accurate_residual(a, null, filled(a, a.shape(), 0)));
        // Noise in a column that is part of no dependency would be magnified by its units.
        null = where(lengths(null, 2) > 64 * Precision(a).epsilon, null, 0);
        const AnyArray basis = where(in_null, householder_qr(job, scaled(null, units), a.shape()[2]).q, 0);
        const AnyArray move = scaled(times(basis, adjoint_times(basis, scaled(inverse.left, units))), -units);
        job.refuse<LinAlgError>(lengths(times(a, move), {1, 2}) > 0.25,
                                "the matrix is rank-deficient, and its scales are too far apart to find the shortest ",
                                "solution in ", Precision(a).dtype, "; centre and scale it, or give rtol");
        inverse.left = inverse.left - move;
    }
    inverse.left = scaled(inverse.left, units);
    if (even.turned) std::swap(inverse.left, inverse.right);
    return inverse;
}

/// The SVD of matrices times 2^-exponent, and their ranks.
struct Spectrum {
    Spectrum(const Job& job, const AnyArray& a, const Tolerance& rtol, std::optional<Factors> factors) {
        const AnyArray cutoffs = rank_cutoffs(job, a, rtol);
        exponent = largest_exponent(a);
        parts = jacobi_svd(job, scaled(a, -exponent), factors);
        ranks = ranks_of(parts.s, cutoffs);
        if (!rtol.number && !rtol.each.has_value()) scales = revealing_scales(job, a, ranks, cutoffs);
    }

    Inverse inverse(const Job& job) const {
        Inverse found(parts, ranks);
        for (const EvenColumns& even : scales) {
            const Inverse other = invert_scaled(job, even, ranks, exponent);
            found.left = where(even.chosen, other.left, found.left);
            found.right = where(even.chosen, other.right, found.right);
        }
        return found;
    }
    Array<std::int32_t> shaped_ranks(const Job& job) const {
        return Array<std::int32_t>(job.shaped(reshape(ranks, {ranks.size()})));
    }

    AnyArray exponent;
    SvdOf<AnyArray> parts;
    AnyArray ranks;
    std::vector<EvenColumns> scales;
};

struct Fit {
    AnyArray x;
    AnyArray residual_norms;
};

/// Solves for each column of b, and then for the residual that is left. The inverse is that of a times 2^-exponent.
Fit fit(const AnyArray& a, const Inverse& inverse, const AnyArray& exponent, const AnyArray& b) {
    const Precision precision(a);
    const AnyArray size = largest_exponent(b, 1);
    // What would vanish beside the rest of its column is solved for apart.
    const AnyArray own = exponents_of(b);
    const AnyArray small = own - size < precision.least_exponent + 2 * precision.digits - 2;
    const AnyArray large = stored(where(small, 0, scaled(b, -size)));

    const AnyArray columns = largest_exponent(a, 1);
    const AnyArray even = scaled(a, -columns);
    const AnyArray units = matrix_transpose(columns) - exponent;
    const auto residual_of = [&](const AnyArray& y) { return accurate_residual(even, scaled(y, units), large); };
    AnyArray y = inverse(large);
    AnyArray residual = residual_of(y);
    for (int refinement = 0; refinement < 2; ++refinement) {
        const AnyArray next = stored(y + inverse(residual));
        const AnyArray next_residual = residual_of(next);
        // With an rtol that keeps singular values of mere rounding, refinement diverges.
        const AnyArray sound = lengths(next_residual, 1) <= 2 * lengths(residual, 1);
        y = where(sound, next, y);
        residual = stored(where(sound, next_residual, residual));
    }

    Fit most{scaled(y, size - exponent), scaled(lengths(residual, 1), size)};
    const AnyArray apart = small && own >= precision.least_exponent;
    if (!holds_any(apart)) return most;
    const Fit rest = fit(a, inverse, exponent, stored(where(apart, b, 0)));
    return {most.x + rest.x, hypot(most.residual_norms, rest.residual_norms)};
}

} // namespace

LstsqOf<AnyArray> lstsq(const AnyArray& matrices, const AnyArray& b, const Tolerance& rtol, const Control& control) {
    Job job("lstsq", matrices, control, b);
    const AnyArray columns = job.columns();
    const AnyArray a = job.finite(job.matrices(matrices));
    const Spectrum spectrum(job, a, rtol, Factors::reduced);
    const AnyArray singular_values = job.checked(scaled(spectrum.parts.s, at(spectrum.exponent, 0, 1)));
    const Fit found = fit(a, spectrum.inverse(job), spectrum.exponent, columns);
    return {job.solution(job.checked(found.x)), at(job.solution(found.residual_norms), 0, b.rank() == 1 ? -1 : -2),
            spectrum.shaped_ranks(job), job.result(singular_values)};
}

AnyArray pinv(const AnyArray& a, const Tolerance& rtol, const Control& control) {
    Job job("pinv", a, control);
    const Spectrum spectrum(job, job.finite(job.matrices(a)), rtol, Factors::reduced);
    const Inverse inverse = spectrum.inverse(job);
    return job.result(job.checked(scaled(times_adjoint(inverse.left, inverse.right), -spectrum.exponent)));
}

Array<std::int32_t> matrix_ranks(const AnyArray& a, const Tolerance& rtol, const Control& control) {
    Job job("matrix_rank", a, {.poll = control.poll}); // No integer can stand for NaN.
    return Spectrum(job, job.finite(job.matrices(a)), rtol, {}).shaped_ranks(job);
}

std::int64_t matrix_rank(const AnyArray& a, const Tolerance& rtol, const Control& control) {
    expect_one_matrix("matrix_rank", a.shape(), "matrix_ranks");
    return matrix_ranks(a, rtol, control).item();
}

} // namespace tx::linalg
