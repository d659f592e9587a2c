// Eigenvalues and eigenvectors of general matrices: balancing, the Schur form, substitution, and a check of the result.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::linalg {
namespace {

/// The order of rows and columns that moves to the two ends each one whose diagonal element is an eigenvalue, as
/// nothing else in it is non-zero once the earlier ones have gone. So a triangular matrix gives its diagonal exactly.
AnyArray isolating_order(const Job& job, const AnyArray& a) {
    const std::int64_t n = a.shape()[1];
    const AnyArray coupled = a != 0 && row_numbers(a) != column_numbers(a);
    AnyArray keys = zeros<std::int32_t>(a.context(), {a.shape()[0], n});
    for (std::int64_t key = n; key > 0; --key) {
        const AnyArray inside = keys == 0;
        const AnyArray lone_row = inside && !any(coupled && expand_dims(inside, 1), {.axis = 2});
        const AnyArray lone_column = inside && !any(coupled && expand_dims(inside, 2), {.axis = 1});
        if (!holds_any(lone_row || lone_column)) break;
        keys = stored(where(lone_row, key, where(lone_column, -key, keys)));
        job.poll(coupled);
    }
    return dynamic::sort(keys).indices;
}

/// The exponents d, as a row, for which a(i, j) 2^(d(j) - d(i)) peaks about as high in each row as in that column.
/// All move at once, so each goes only half of its way. The diagonal counts, which keeps what is small beside it small.
AnyArray balancing_exponents(const Job& job, const AnyArray& a) {
    const AnyArray exponents = exponents_of(a);
    const double none = 4.0 * Precision(a).least_exponent;
    AnyArray d = zeros(a.context(), {a.shape()[0], 1, a.shape()[2]});
    for (int attempt = 0; attempt < 200 && a.size() > 0; ++attempt) {
        const AnyArray now = exponents + d - matrix_transpose(stored(d));
        const AnyArray rows = matrix_transpose(max(now, along(2)));
        const AnyArray columns = max(now, along(1));
        const AnyArray move =
            where(minimum(rows, columns) < none, 0, trunc((rows - columns + sign(rows - columns)) / 4));
        if (!holds_any(move)) break;
        d = d + move;
        job.poll(exponents);
    }
    return d;
}

/// x times 2^shift, and then times the 2^-exponent that brings it near 1 along the axes. Nothing overflows on the way.
std::pair<AnyArray, AnyArray> shifted_near_one(const AnyArray& x, const AnyArray& shift, const Axes& axes) {
    if (x.size() == 0) return {x, largest_exponent(x, axes)};
    const AnyArray exponents = exponents_of(stored(x));
    const AnyArray exponent = max(exponents + shift, along(axes));
    return {where(exponents < Precision(x).least_exponent, 0, scaled(x, shift - exponent)), exponent};
}

/// The eigenvectors of a triangular matrix, by substitution in all of them at once. Rows below k are solved, and those
/// above hold their sums so far. As in LAPACK, equal eigenvalues are taken to differ by a rounding error.
AnyArray triangular_vectors(const Job& job, const Schur& schur) {
    const std::int64_t n = schur.t.shape()[1];
    const Precision precision(schur.t);
    const AnyArray& t = schur.t;
    const AnyArray values = expand_dims(schur.eigenvalues, 1);
    const double tiny = static_cast<double>(n) * precision.least_normal / precision.epsilon;
    const AnyArray least_gap = maximum(precision.epsilon * abs(values), tiny);
    const auto step = [&](const State& state, const AnyArray& done) {
        const AnyArray k = n - 1 - done;
        const AnyArray gap = values - line(values, k, 2);
        const AnyArray ratio = line(state[0], k, 1) / where(abs(gap) < least_gap, least_gap, gap);
        const AnyArray row = where(column_numbers(t) == k, 1, ratio);
        const AnyArray shrink = -maximum(exponents_of(row), 0); // A vector may grow by 1 / tiny in each row.
        const AnyArray solved = scaled(row, shrink);
        return State{where(row_numbers(t) == k, solved, scaled(state[0], shrink) + line(t, k, 2) * solved)};
    };
    return repeat(job, {filled(t, t.shape(), 0)}, n, step)[0];
}

/// Vectors of length 1 whose largest element is real. Those of a real matrix are real or conjugate, as their values.
AnyArray normalised(AnyArray vectors, const AnyArray& values, bool was_real) {
    const AnyArray largest = argmax(abs(vectors), along(1));
    vectors = vectors * conj(phase_of(take_along_axis(vectors, largest, 1, Bounds::clip)));
    AnyArray is_real = row_numbers(vectors) == largest;
    if (was_real) is_real = is_real || imag(values) == 0;
    vectors = where(is_real, real(vectors), vectors);
    vectors = vectors / lengths(vectors, 1);
    return was_real ? where(imag(values) < 0, conj(dynamic::roll(vectors, 1, 2)), vectors) : vectors;
}

/// The eigenvalues, as a row, are values * 2^exponent.
struct Eigensystem {
    AnyArray values;
    AnyArray exponent;
    AnyArray vectors;
};

Eigensystem balanced_eigensystem(const Job& job, const AnyArray& a, const AnyArray& d, bool with_vectors) {
    const auto [balanced, exponent] = shifted_near_one(a, d - matrix_transpose(d), {1, 2});
    const Schur schur = schur_form(job, balanced, with_vectors);
    const AnyArray values = expand_dims(schur.eigenvalues, 1);
    if (!with_vectors || a.size() == 0) return {values, exponent, schur.z};
    const AnyArray vectors = times(schur.z, triangular_vectors(job, schur));
    return {values, exponent,
            normalised(shifted_near_one(vectors, matrix_transpose(d), 1).first, values, !is_complex(a.dtype()))};
}

/// Whether any |a v - value v| of each matrix is over so many times what rounding explains.
AnyArray misfits(const AnyArray& matrices, const Eigensystem& found, double factor) {
    const AnyArray exponent = largest_exponent(matrices);
    const AnyArray a = scaled(matrices, -exponent);
    const AnyArray residuals =
        times(a, found.vectors) - found.vectors * scaled(found.values, found.exponent - exponent);
    const double tolerance = factor * static_cast<double>(a.shape()[1] + 4) * Precision(a).epsilon;
    return any(!(lengths(residuals, 1) <= tolerance * lengths(a, {1, 2})), each_matrix());
}

EigOf<AnyArray> general_eig(std::string_view operation, const AnyArray& matrices, bool with_vectors,
                            const Control& control) {
    expect_squares(operation, matrices.shape());
    Job job(operation, matrices, control);
    const AnyArray given = job.finite(job.matrices(matrices));
    const AnyArray order = isolating_order(job, given);
    const AnyArray a = pick(pick(given, order, 1), order, 2);
    const AnyArray d = balancing_exponents(job, a);
    Eigensystem found = balanced_eigensystem(job, a, d, with_vectors);
    // Scaling makes the eigenvalues more accurate as a rule, but undoing it can magnify the errors of the vectors.
    if (const AnyArray poor = with_vectors ? misfits(a, found, 3) : AnyArray(); with_vectors && holds_any(poor)) {
        if (holds_any(poor && d != 0)) found = balanced_eigensystem(job, a, where(poor, 0, d), true);
        job.refuse<ConvergenceError>(misfits(a, found, 100), "an eigenvector has a large residual");
    }
    const AnyArray values = job.result(job.checked(at(scaled(found.values, found.exponent), 0, 1)));
    return {values, with_vectors ? job.result(pick(found.vectors, dynamic::sort(order).indices)) : AnyArray()};
}

} // namespace

EigOf<AnyArray> eig(const AnyArray& a, const Control& control) { return general_eig("eig", a, true, control); }

AnyArray eigvals(const AnyArray& a, const Control& control) {
    return general_eig("eigvals", a, false, control).eigenvalues;
}

} // namespace tx::linalg
