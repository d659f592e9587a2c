// Comparisons and classes of doubles. A compiler may turn !(a < b) into a >= b, so NaN is tested apart.
#include "math/float64/float.glsl"

bool ordered(double a, double b) { return !is_nan(a) && !is_nan(b); }

bool tx_equal_to(double a, double b) { return ordered(a, b) && a == b; }
bool tx_not_equal_to(double a, double b) { return !tx_equal_to(a, b); }
bool tx_less(double a, double b) { return ordered(a, b) && a < b; }
bool tx_less_equal(double a, double b) { return ordered(a, b) && a <= b; }
bool tx_greater(double a, double b) { return ordered(a, b) && a > b; }
bool tx_greater_equal(double a, double b) { return ordered(a, b) && a >= b; }

bool tx_isnan(double x) { return is_nan(x); }
bool tx_isinf(double x) { return is_infinite(x); }
bool tx_isfinite(double x) { return is_finite(x); }
bool tx_signbit(double x) { return is_negative(x); }
