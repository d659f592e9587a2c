// Hyperbolic functions of complex numbers, and their inverses. Exchanging the parts of the argument and of the result
// turns each odd one into its circular twin, so the work is done in circular.glsl and angle.glsl.
#include "math/complex/angle.glsl"
#include "math/complex/circular.glsl"

Complex tx_sinh(Complex z) { return tx_sin(z.yx).yx; }
Complex tx_cosh(Complex z) { return tx_cos(Complex(flip_if(true, z.y), z.x)); }
Complex tx_tanh(Complex z) { return tx_tan(z.yx).yx; }

Complex tx_asinh(Complex z) { return tx_asin(z.yx).yx; }
Complex tx_atanh(Complex z) { return tx_atan(z.yx).yx; }

Complex tx_acosh(Complex z) {
    Complex angle = tx_acos(z);
    return Complex(without_sign(angle.y), with_sign(angle.x, is_negative(z.y)));
}
