// Determinants, from LU. They soon leave the range of any type, so the powers of two are kept apart.
#include <texelate/linalg/common.hpp>

#include <numbers>

namespace tx::linalg {
namespace {

/// For each matrix, fraction * 2^exponent. The exponent is an int32.
struct LongProduct {
    AnyArray fraction;
    AnyArray exponent;

    /// Another's values for the chosen matrices.
    void take_from(const AnyArray& chosen, const LongProduct& other) {
        fraction = where(chosen, other.fraction, fraction);
        exponent = where(chosen, other.exponent, exponent);
    }
};

/// The product of each row, in groups so short that no fraction overflows. Subnormal numbers count as zero.
LongProduct long_product(AnyArray factors) {
    const std::int64_t count = factors.shape()[0];
    AnyArray exponent = zeros<std::int32_t>(factors.context(), {count});
    for (;;) {
        const AnyArray powers = own_exponents(factors);
        exponent = exponent + sum(astype(powers, DType::int32), {.axis = 1});
        factors = where(exponents_of(factors) < Precision(factors).least_exponent, 0, scaled(factors, -powers));
        const std::int64_t n = factors.shape()[1];
        if (n == 1) return {at(factors, 0, 1), exponent};
        const std::int64_t group = std::min<std::int64_t>(n, 32), groups = n == 0 ? 1 : ceil_div(n, group);
        factors = concatenate({factors, filled(factors, {count, groups * group - n}, 1)}, 1);
        factors = prod(reshape(factors, {count, groups, group}), {.axis = 2});
    }
}

LongProduct determinant_of(const PackedLu& packed) {
    // Each pair of rows that is out of order flips the sign.
    const AnyArray& order = packed.permutation;
    const AnyArray place = column_numbers(order);
    const AnyArray crossed = expand_dims(place, 1) < place && expand_dims(order, 2) > expand_dims(order, 1);
    const auto [fraction, exponent] = long_product(diagonal(packed.factors));
    return {where((sum(crossed, {.axis = {1, 2}}) & 1) == 0, fraction, 0 - fraction), exponent};
}

LongProduct determinant_of(const Job& job, const AnyArray& a) {
    if (a.size() == 0) return long_product(diagonal(a));
    const Balanced balanced(a);
    const PackedLu packed = packed_lu(job, balanced.matrix);
    LongProduct found = determinant_of(packed);
    if (const AnyArray grown = has_grown(packed); holds_any(grown)) {
        const auto [q, r] = householder_qr(job, balanced.matrix, a.shape()[1]);
        const AnyArray phase = expand_dims(sign(determinant_of(packed_lu(job, q)).fraction), 1);
        found.take_from(grown, long_product(concatenate({diagonal(r), phase}, 1)));
    }
    const AnyArray scales = astype(balanced.rows + matrix_transpose(balanced.columns), DType::int32);
    found.exponent = found.exponent + sum(scales, {.axis = {1, 2}});
    // An element that is far below the rest of both its row and its column vanishes in balancing, and may have
    // mattered.
    const AnyArray lost = found.fraction == 0 && any(a != 0 && balanced.matrix == 0, {.axis = {1, 2}});
    if (holds_any(lost)) found.take_from(lost, determinant_of(packed_lu(job, a)));
    return found;
}

LongProduct checked_determinant(const AnyArray& a, const Control& control) {
    expect_squares("det", a.shape());
    Job job("det", a, control);
    const auto [fraction, exponent] = determinant_of(job, job.finite(job.matrices(a)));
    return {job.result(job.checked(fraction)), job.shaped(exponent)};
}

std::pair<std::complex<double>, int> on_the_host(const AnyArray& a, const Control& control) {
    expect_one_matrix("det", a.shape(), "determinants");
    const auto [fraction, exponent] = checked_determinant(a, control);
    return {to_host(fraction)[0], Array<std::int32_t>(exponent).item()};
}

} // namespace

DeterminantsOf<AnyArray> determinants(const AnyArray& a, const Control& control) {
    const auto [fraction, exponent] = checked_determinant(a, control);
    const AnyArray size = abs(fraction);
    return {scaled(fraction, exponent), sign(fraction), log(size) + astype(exponent, size.dtype()) * std::numbers::ln2};
}

SlogdetOf<std::complex<double>> slogdet(const AnyArray& a, const Control& control) {
    const auto [fraction, exponent] = on_the_host(a, control);
    const double size = std::abs(fraction);
    return {size == 0 ? 0 : fraction / size, std::log(size) + exponent * std::numbers::ln2};
}

std::complex<double> det(const AnyArray& a, const Control& control) {
    const auto [fraction, exponent] = on_the_host(a, control);
    return {std::ldexp(fraction.real(), exponent), std::ldexp(fraction.imag(), exponent)};
}

} // namespace tx::linalg
