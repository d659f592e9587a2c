// e^x = 2^n * e^r, where r is small enough for a short polynomial.
#include "math/float64/float.glsl"

// ln 2 in two parts. The first has 40 bits, so its product with an exponent is exact.
const dvec2 DOUBLE_LN2 = dvec2(0.6931471805601177lf, -1.7239444525614835e-13lf);

// e^(x.x + x.y) = 2^n * (1 + result.x + result.y)
dvec2 exp_parts(dvec2 x, out int n) {
    double bounded = clamp(x.x, -1500.0lf, 1500.0lf);
    precise double turns = nearest_whole(bounded * 1.4426950408889634lf, n);
    precise double reduced = bounded - turns * DOUBLE_LN2.x;
    precise double correction = (bounded == x.x ? x.y : 0.0lf) - turns * DOUBLE_LN2.y;
    dvec2 r = ordered_sum(reduced, correction); // If the order is wrong, both are too small for that to matter.
    // (e^r - 1 - r) / r^2, fitted at Chebyshev's points.
    precise double series = fma(r.x, 2.0911314678813155e-9lf, 2.5100494788905042e-8lf);
    series = fma(r.x, fma(r.x, series, 2.755728280527787e-7lf), 2.7557268229963227e-6lf);
    series = fma(r.x, fma(r.x, series, 2.480158731725034e-5lf), 0.00019841269863201828lf);
    series = fma(r.x, fma(r.x, series, 0.0013888888888886532lf), 0.008333333333330032lf);
    series = fma(r.x, fma(r.x, series, 0.041666666666666664lf), 0.16666666666666669lf);
    series = fma(r.x, series, 0.5lf);
    precise double rest = r.x * r.x * series + r.y * (1.0lf + r.x);
    return dvec2(r.x, rest);
}

// e^(x.x + x.y) * 2^shift
double scaled_exp(dvec2 x, int shift) {
    int n;
    dvec2 parts = exp_parts(x, n);
    dvec2 head = ordered_sum(1.0lf, parts.x);
    precise double fraction = head.x + (head.y + parts.y);
    return is_nan(x.x) ? x.x : times_two_to(fraction, n + shift);
}

double tx_exp(double x) { return scaled_exp(dvec2(x, 0.0lf), 0); }

double tx_exp2(double x) {
    int whole;
    precise double bounded = clamp(x, -2000.0lf, 2000.0lf), rest = bounded - nearest_whole(bounded, whole);
    return is_nan(x) ? x : scaled_exp(exact_product(rest, 0.6931471805599453lf), whole);
}

// (e^x - 1) * 2^shift, for an x of at least -40.
double scaled_expm1(double x, int shift) {
    int n;
    dvec2 parts = exp_parts(dvec2(x, 0.0lf), n);
    // 2^n * (1 - 2^-n + parts), with the terms that may cancel added first.
    precise double whole = 1.0lf - double_two_to(-min(n, 100));
    dvec2 head = ordered_sum(whole, parts.x);
    precise double fraction = head.x + (head.y + parts.y);
    return times_two_to(fraction, n + shift);
}

double tx_expm1(double x) { return is_nan(x) || exponent_of(x) < -54 ? x : x < -40.0lf ? -1.0lf : scaled_expm1(x, 0); }
