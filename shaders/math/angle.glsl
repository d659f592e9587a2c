// The inverse circular functions, all through atan2. The built-in asin can be off by 4e-4.
#include "math/divide.glsl"

float tx_atan2(float y, float x) {
    // Fold the point into the first eighth of the circle, and then to within tan(pi / 8) of an axis or the diagonal.
    bool steep = magnitude(y) > magnitude(x);
    float t = tx_divide(without_sign(steep ? x : y), without_sign(steep ? y : x));
    t = is_zero(x) && is_zero(y) ? 0.0 : is_infinite(x) && is_infinite(y) ? 1.0 : t;
    bool diagonal = t > 0.41421356;
    precise float r = diagonal ? (t - 1.0) / (t + 1.0) : t;
    precise float z = r * r;
    precise float series =
        fma(z, fma(z, fma(z, fma(z, -1.0 / 19.0, 1.0 / 17.0), -1.0 / 15.0), 1.0 / 13.0), -1.0 / 11.0);
    series = fma(z, fma(z, fma(z, fma(z, series, 1.0 / 9.0), -1.0 / 7.0), 1.0 / 5.0), -1.0 / 3.0);
    precise float small = fma(r * z, series, r);
    // Unfold, counting eighths of a turn; pi / 4 is in two parts.
    float eighths = steep ? 2.0 - float(diagonal) : float(diagonal);
    if (is_negative(x)) eighths = 4.0 - eighths;
    precise float angle = eighths * 0.78515625 + (eighths * 2.41913397e-4 + flip_if(steep != is_negative(x), small));
    return is_nan(x) || is_nan(y) ? not_a_number() : with_sign(angle, is_negative(y));
}

// sqrt(1 - x^2), without cancellation near 1.
float other_leg(float x) {
    precise float square = (1.0 - x) * (1.0 + x);
    return tx_sqrt(square);
}

float tx_atan(float x) { return tx_atan2(x, 1.0); }
float tx_asin(float x) { return tx_atan2(x, other_leg(x)); }
float tx_acos(float x) { return tx_atan2(other_leg(x), x); }
