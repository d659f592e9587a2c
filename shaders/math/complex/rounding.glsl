// Each part of a complex number is rounded by itself.
#include "math/%rounding.glsl"

Complex tx_round(Complex z) { return Complex(tx_round(z.x), tx_round(z.y)); }
