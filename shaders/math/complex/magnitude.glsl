// The size and the direction of a complex number.
#include "math/%divide.glsl"
#include "math/complex/real.glsl"

Real tx_abs(Complex z) { return tx_hypot(z.x, z.y); }

// z / |z|, and 0 for 0. As in numpy, a number with one infinite part points along that axis.
Complex tx_sign(Complex z) {
    int shift;
    z = moderated(z, shift);
    if (is_infinite(z.x) && is_finite(z.y)) return Complex(with_sign(Real(1), is_negative(z.x)), 0);
    if (is_infinite(z.y) && is_finite(z.x)) return Complex(0, with_sign(Real(1), is_negative(z.y)));
    Real size = tx_abs(z);
    return is_zero(size) ? Complex(0) : Complex(tx_divide(z.x, size), tx_divide(z.y, size));
}
