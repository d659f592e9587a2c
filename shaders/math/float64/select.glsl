// Choosing between doubles, and converting to and from them.
#include "math/float64/float.glsl"

double tx_where(bool condition, double a, double b) { return condition ? a : b; }

double tx_to_double(float x) { return double(x); }
double tx_to_double(int x) { return double(x); }
double tx_to_double(uint x) { return double(x); }
double tx_to_double(bool x) { return x ? 1.0lf : 0.0lf; }

// GLSL does not say which way a conversion rounds. Adding a number 2^29 times as large leaves x with a float's 24 bits.
float tx_to_float(double x) {
    double large = double_two_to(clamp(exponent_of(x), -126, 128) + 29);
    precise double size = (without_sign(x) + large) - large;
    return is_nan(x) ? not_a_number() : with_sign(exponent_of(size) > 127 ? infinity() : float(size), is_negative(x));
}

// GLSL leaves a double that does not fit undefined. Here it saturates, and NaN becomes 0.
int tx_to_int(double x) { return is_nan(x) ? 0 : int(clamp(x, -2147483648.0lf, 2147483647.0lf)); }
uint tx_to_uint(double x) { return is_nan(x) ? 0u : uint(clamp(x, 0.0lf, 4294967295.0lf)); }
bool tx_to_bool(double x) { return !is_exactly_zero(x); }
