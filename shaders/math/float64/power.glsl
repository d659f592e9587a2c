// Powers of doubles. An error in y log x is a relative error in the power, so that product is held in two doubles.
#include "math/float64/divide.glsl"
#include "math/float64/logarithm.glsl"
#include "math/float64/rounding.glsl"

// e^(y * logarithm)
double exp_of_product(double y, dvec2 logarithm) {
    double rough = times(y, logarithm.x);
    bool ordinary = exponent_of(rough) < 10 && exponent_of(y) < 1023;
    return scaled_exp(ordinary ? long_product(dvec2(y, 0.0lf), logarithm) : dvec2(rough, 0.0lf), 0);
}

double tx_pow(double x, double y) {
    double half_y = times(y, 0.5lf);
    bool whole = tx_round(y) == y, odd = whole && tx_round(half_y) != half_y;
    bool limit = is_exactly_zero(x) || is_infinite(x), unit = rough_magnitude(x) == 0x3ff00000u;
    bool one = is_exactly_zero(y) || (unit && !is_negative(x)), negative = is_negative(x) && odd;
    bool undefined = is_nan(x) || is_nan(y) || (is_negative(x) && !limit && !whole);
    double size = unit ? 1.0lf : is_infinite(x) != is_negative(y) ? double_infinity() : 0.0lf;
    // Within a branch, a texel's four powers do not share their many constants, which would all stay in registers.
    if (!limit && !unit) size = exp_of_product(y, log_parts(x));
    return one ? 1.0lf : undefined ? double_nan() : with_sign(size, negative);
}
