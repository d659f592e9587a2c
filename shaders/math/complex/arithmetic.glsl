// Sums, products and extremes of complex numbers.
#include "math/complex/compare.glsl"

Complex tx_add(Complex a, Complex b) {
    precise Complex result = a + b;
    return result;
}

Complex tx_subtract(Complex a, Complex b) {
    precise Complex result = a - b;
    return result;
}

// The textbook's formula, as in numpy. No term is larger than the product's magnitude, so none overflows needlessly.
Complex tx_multiply(Complex a, Complex b) {
    precise Complex result = Complex(times(a.x, b.x) - times(a.y, b.y), times(a.x, b.y) + times(a.y, b.x));
    return result;
}

Complex tx_square(Complex z) { return tx_multiply(z, z); }
Complex tx_negative(Complex z) { return Complex(flip_if(true, z.x), flip_if(true, z.y)); }

Complex tx_minimum(Complex a, Complex b) { return tx_isnan(a) || tx_less_equal(a, b) ? a : b; }
Complex tx_maximum(Complex a, Complex b) { return tx_isnan(a) || tx_less_equal(b, a) ? a : b; }
