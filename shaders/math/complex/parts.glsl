// A complex number is a vector whose x is the real part and whose y is the imaginary one.
#include "math/%float.glsl"

Real tx_real(Complex z) { return z.x; }
Real tx_imag(Complex z) { return z.y; }
Complex tx_conj(Complex z) { return Complex(z.x, flip_if(true, z.y)); }
Complex tx_make_complex(Real x, Real y) { return Complex(x, y); }
