// Python's floor division and remainder, which takes the divisor's sign.
#include "math/float64/arithmetic.glsl"
#include "math/float64/divide.glsl"
#include "math/float64/rounding.glsl"

// a * b less the nearest multiple of m, exactly. All are whole, m has 53 bits, and a * b is at most about m^2 / 4 in
// size. The first estimate of the quotient is within 2, and a second removes the rest before it can be rounded.
double multiply_mod(double a, double b, double m, double reciprocal) {
    dvec2 product = exact_product(a, b), back = exact_product(tx_round(times(product.x, reciprocal)), m);
    precise dvec2 rest = product - back;
    precise double result = fma(-tx_round((rest.x + rest.y) * reciprocal), m, rest.x) + rest.y;
    return result;
}

// With both numbers as 53-bit integers times powers of two, C's fmod is top * 2^gap mod bottom. This gives it, or it
// less `bottom`. Five squarings raise 2^(gap / 32) to the 32nd power.
double remainder_units(double top, double bottom, int gap) {
    double reciprocal = reciprocal_of(bottom);
    double units = multiply_mod(top, double_two_to(gap & 31), bottom, reciprocal);
    if (gap < 32) return units;
    double power = multiply_mod(double_two_to(gap >> 5), 1.0lf, bottom, reciprocal);
    power = multiply_mod(power, power, bottom, reciprocal);
    power = multiply_mod(power, power, bottom, reciprocal);
    power = multiply_mod(power, power, bottom, reciprocal);
    power = multiply_mod(power, power, bottom, reciprocal);
    power = multiply_mod(power, power, bottom, reciprocal);
    return multiply_mod(units, power, bottom, reciprocal);
}

bool has_no_remainder(double a, double b) { return !is_finite(a) || is_nan(b) || is_exactly_zero(b); }

double tx_remainder(double a, double b) {
    int a_power, b_power;
    double top = times(split(a, a_power), double_two_to(52)), bottom = times(split(b, b_power), double_two_to(52));
    bool opposite = is_negative(a) != is_negative(b) && !is_exactly_zero(a);
    double units = flip_if(opposite, remainder_units(top, bottom, max(a_power - b_power, 0)));
    double size = times_two_to(units < 0.0lf ? tx_add(units, bottom) : units, b_power - 52);
    if (is_smaller(a, b)) size = opposite ? tx_add(a, b) : a;
    return has_no_remainder(a, b) ? double_nan() : with_sign(size, is_negative(b));
}

// The quotient of the sizes is rounded down, or up if the signs differ. The exact residual tells on which side of it
// the nearest whole number lies. Beyond 2^53 the next whole number is no double, and the quotient is left as it is.
double tx_floor_divide(double a, double b) {
    int a_power, b_power;
    double top = split(a, a_power), bottom = split(b, b_power);
    int gap = a_power - b_power;
    top = times(top, double_two_to(clamp(gap, -2, 60)));
    double nearest = tx_round(quotient_of(top, bottom));
    dvec2 back = exact_product(nearest, bottom);
    precise double residual = (top - back.x) - back.y;
    bool opposite = is_negative(a) != is_negative(b);
    double size = tx_add(nearest, double(opposite ? int(residual > 0.0lf) : -int(residual < 0.0lf)));
    if (nearest > double_two_to(53)) size = times_two_to(nearest, max(gap - 60, 0));
    size = is_exactly_zero(b) ? double_infinity() : is_exactly_zero(a) ? 0.0lf : size;
    bool undefined = is_exactly_zero(b) ? is_nan(a) || is_exactly_zero(a) : has_no_remainder(a, b);
    return undefined ? double_nan() : with_sign(size, opposite);
}
