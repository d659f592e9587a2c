// Sums, products, signs and extremes of doubles.
#include "math/float64/float.glsl"

double tx_add(double a, double b) {
    precise double result = a + b;
    return result;
}

double tx_subtract(double a, double b) {
    precise double result = a - b;
    return result;
}

double tx_multiply(double a, double b) { return times(a, b); }
double tx_square(double x) { return times(x, x); }

double tx_negative(double x) { return flip_if(true, x); }
double tx_abs(double x) { return without_sign(x); }
double tx_sign(double x) { return is_nan(x) ? x : is_exactly_zero(x) ? 0.0lf : with_sign(1.0lf, is_negative(x)); }
double tx_copysign(double a, double b) { return with_sign(a, is_negative(b)); }

// The built-in min and max drop NaN.
double tx_minimum(double a, double b) { return is_nan(a) ? a : is_nan(b) ? b : min(a, b); }
double tx_maximum(double a, double b) { return is_nan(a) ? a : is_nan(b) ? b : max(a, b); }
