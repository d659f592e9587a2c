// Rounding doubles to whole numbers. Halves round to even, and zeros keep their sign. Only additions are used, as many
// GPUs have no instruction for this, and their drivers' imitations vary.
#include "math/float64/float.glsl"

// From 2^52 on, every double is whole already; so are the infinities and NaN. Adding 2^52 therefore rounds.
double tx_round(double x) {
    precise double whole = (without_sign(x) + 4503599627370496.0lf) - 4503599627370496.0lf;
    return exponent_of(x) >= 52 ? x : with_sign(whole, is_negative(x));
}

double tx_floor(double x) {
    precise double nearest = tx_round(x), whole = nearest > x ? nearest - 1.0lf : nearest;
    return with_sign(whole, is_negative(x));
}

double tx_ceil(double x) { return flip_if(true, tx_floor(flip_if(true, x))); }
double tx_trunc(double x) { return with_sign(tx_floor(without_sign(x)), is_negative(x)); }
