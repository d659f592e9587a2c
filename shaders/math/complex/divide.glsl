// Quotients and square roots of complex numbers, which overflow or underflow only if their answer does.
#include "math/%divide.glsl"
#include "math/complex/real.glsl"

// Smith's method: the textbook's fraction is reduced by the divisor's larger part, so nothing is squared, and a real
// divisor just divides each part. As in numpy, a divisor of 0 counts as +0.
Complex tx_divide(Complex a, Complex b) {
    int a_shift, b_shift;
    a = moderated(a, a_shift);
    b = moderated(b, b_shift);
    if (without_sign(b.y) > without_sign(b.x)) { // Multiplying both by -i makes the real part the larger.
        a = Complex(a.y, flip_if(true, a.x));
        b = Complex(b.y, flip_if(true, b.x));
    }
    bool by_zero = is_zero(b.x) && is_zero(b.y);
    Real ratio = tx_divide(b.y, b.x);
    precise Real bottom = by_zero ? Real(0) : b.x + times(b.y, ratio);
    precise Complex top = by_zero ? a : Complex(a.x + times(a.y, ratio), a.y - times(a.x, ratio));
    return times(Complex(tx_divide(top.x, bottom), tx_divide(top.y, bottom)), Real(two_to(a_shift - b_shift)));
}

// The root's larger part is sqrt((|x| + |z|) / 2), where nothing cancels, and twice the product of its parts is y.
// On the cut along the negative axis, the sign of y's zero chooses the side.
Complex tx_sqrt(Complex z) {
    int shift;
    Complex scaled = moderated(z, shift);
    precise Real mean = 0.5 * (without_sign(scaled.x) + tx_hypot(scaled.x, scaled.y));
    Real larger = times(tx_sqrt(mean), Real(two_to(shift >> 1)));
    Real smaller = is_zero(larger) ? Real(0) : tx_divide(without_sign(z.y), times(larger, Real(2)));
    Complex root = is_infinite(z.y)   ? Complex(infinity())
                   : is_negative(z.x) ? Complex(smaller, larger)
                                      : Complex(larger, smaller);
    return Complex(root.x, with_sign(root.y, is_negative(z.y)));
}
