// Scaling by a power of two rounds nothing. So each method brings its input near 1, where squares neither overflow nor
// vanish, and scales its result back. Exponents are float32 in every precision. Not part of the public API.
#pragma once

#include <texelate/linalg/notation.hpp>

namespace tx::linalg::detail {

/// The precision of a floating array.
struct Precision {
    explicit Precision(const AnyArray& x);

    /// float32 or float64.
    DType dtype;
    int digits;
    double epsilon;
    int least_exponent;
    /// Some drivers keep the subnormal numbers below this and others flush them, so no decision may depend on one.
    double least_normal;
};

/// floor(log2(|x|)) of each element, or of its larger part. Zero and subnormal numbers get one far below any other.
AnyArray exponents_of(const AnyArray& x);
/// The same within the range of the type, and 0 for zero.
AnyArray own_exponents(const AnyArray& x);
/// That of the largest element along axes, which are kept; by default, of each matrix.
AnyArray largest_exponent(const AnyArray& x, const Axes& axes = {-2, -1});

/// x times 2^exponent. The exponent is cut off at twice the range of the type.
AnyArray scaled(const AnyArray& x, const AnyArray& exponent);

/// x / |x|, and 1 for zero.
AnyArray phase_of(const AnyArray& x);

} // namespace tx::linalg::detail
