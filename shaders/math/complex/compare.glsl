// Comparisons and classes of complex numbers. As in numpy, the order is that of the real parts and then of the
// imaginary ones, and a number with NaN in either part is not ordered.
#include "math/%compare.glsl"

bool tx_isnan(Complex z) { return is_nan(z.x) || is_nan(z.y); }
bool tx_isinf(Complex z) { return is_infinite(z.x) || is_infinite(z.y); }
bool tx_isfinite(Complex z) { return is_finite(z.x) && is_finite(z.y); }

bool tx_equal_to(Complex a, Complex b) { return tx_equal_to(a.x, b.x) && tx_equal_to(a.y, b.y); }
bool tx_not_equal_to(Complex a, Complex b) { return !tx_equal_to(a, b); }

bool tx_less(Complex a, Complex b) { return !tx_isnan(a) && !tx_isnan(b) && (a.x == b.x ? a.y < b.y : a.x < b.x); }
bool tx_less_equal(Complex a, Complex b) { return tx_less(a, b) || tx_equal_to(a, b); }
bool tx_greater(Complex a, Complex b) { return tx_less(b, a); }
bool tx_greater_equal(Complex a, Complex b) { return tx_less_equal(b, a); }
