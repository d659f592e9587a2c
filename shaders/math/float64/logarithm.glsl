// log(2^n * f) = n ln 2 + 2 atanh((f - 1) / (f + 1)), kept in two doubles so that pow can multiply it by a large
// number.
#include "math/float64/exponential.glsl"

// For a finite x other than 0, the t and n with |x| = (1 + t) * 2^n, and 1 + t between 1 / sqrt(2) and sqrt(2).
double split_near_one(double x, out double n) {
    int power;
    double fraction = split(x, power);
    bool above = fraction > 1.4142135623730951lf;
    n = double(power + int(above));
    precise double t = fma(fraction, above ? 0.5lf : 1.0lf, -1.0lf);
    return t;
}

// (2 atanh(s) - 2s) / s^3 - 2 / 3, from z = s^2. The polynomial is fitted at Chebyshev's points.
double atanh_tail(double z) {
    precise double series = fma(z, 0.11724327060846747lf, 0.11706126464563398lf);
    series = fma(z, fma(z, series, 0.1333480879881234lf), 0.1538459488700718lf);
    series = fma(z, fma(z, series, 0.18181818336099848lf), 0.22222222221652765lf);
    series = fma(z, fma(z, series, 0.2857142857142937lf), 0.4lf);
    return times(z, series);
}

// log |x| to about 64 bits, for a finite x other than 0. That takes the series' first two terms in two doubles each.
dvec2 log_parts(double x) {
    double n, t = split_near_one(x, n);
    dvec2 s = long_quotient(dvec2(t, 0.0lf), ordered_sum(2.0lf, t)), z = long_product(s, s);
    precise double beyond = atanh_tail(z.x) + 3.700743415417188e-17lf; // With what rounding takes from 2 / 3.
    dvec2 tail = long_product(long_product(s, z), ordered_sum(0.6666666666666666lf, beyond));
    precise dvec2 whole = n * DOUBLE_LN2, twice = 2.0lf * s;
    dvec2 fraction = ordered_sum(twice.x, tail.x), head = ordered_sum(whole.x, fraction.x);
    precise double rest = head.y + (whole.y + (fraction.y + (twice.y + tail.y)));
    return ordered_sum(head.x, rest);
}

// The same to about 55 bits, in a third of the steps. As 2s = t - st, the error of s reaches only a term that is small
// beside the exact t.
dvec2 quick_log_parts(double x) {
    double n, t = split_near_one(x, n);
    precise double s = times(t, reciprocal_of(2.0lf + t)), z = times(s, s), half_square = times(0.5lf * t, t);
    precise double tail = fma(z, 0.6666666666666666lf + atanh_tail(z), half_square);
    precise double small = fma(s, tail, n * DOUBLE_LN2.y) - half_square;
    dvec2 head = ordered_sum(times(n, DOUBLE_LN2.x), t);
    precise double rest = head.y + small;
    return ordered_sum(head.x, rest);
}

// The logarithm of x, given its value in the ordinary case.
double log_or_limit(double x, double ordinary) {
    return is_exactly_zero(x) ? -double_infinity() : is_negative(x) ? double_nan() : is_finite(x) ? ordinary : x;
}

double tx_log(double x) { return log_or_limit(x, quick_log_parts(x).x); }

double tx_log2(double x) {
    return log_or_limit(x, long_product(quick_log_parts(x), dvec2(1.4426950408889634lf, 2.0355273740931033e-17lf)).x);
}

double tx_log10(double x) {
    return log_or_limit(x, long_product(quick_log_parts(x), dvec2(0.4342944819032518lf, 1.098319650216765e-17lf)).x);
}

double tx_log1p(double x) {
    dvec2 sum = exact_sum(1.0lf, x);
    dvec2 parts = quick_log_parts(sum.x);
    precise double result = parts.x + fma(sum.y, reciprocal_of(min(sum.x, 1e30lf)), parts.y);
    return exponent_of(x) < -53 ? x : log_or_limit(sum.x, result);
}
