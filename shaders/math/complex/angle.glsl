// The inverse circular functions of complex numbers, after Kahan's formulas, which do not cancel near 0 or near a
// branch point. On a cut, the sign of a zero chooses the side.
#include "math/%angle.glsl"
#include "math/%hyperbolic.glsl"
#include "math/complex/compare.glsl"
#include "math/complex/real.glsl"

// asin z = atan2(x, leg) + i height, and acos z = atan2(leg, x) - i height. This is (leg, height).
// With z mirrored into the first quadrant, a = sqrt(1 - x + iy) and b = sqrt(1 + x + iy), the leg is a.x b.x + a.y b.y
// and sinh(height) is a.x b.y + a.y b.x. Multiplied out, they need one root, and all terms are positive.
Complex leg_and_height(Complex z) {
    // Far out, the leg is |y| and sinh(height) is |z|, which is divided by 4 so that it cannot overflow.
    bool far = exponent_of(z) > digits(z.x), tiny = exponent_of(z) < -digits(z.x);
    Real x = times(without_sign(z.x), Real(far ? 0.25 : 1.0)), y = times(without_sign(z.y), Real(far ? 0.25 : 1.0));
    precise Real below = without_sign(1.0 - x), above = 1.0 + x, reach = tx_hypot(above, y);
    precise Real p = below + tx_hypot(below, y), q = above + reach; // Twice the squares of the larger parts of a and b.
    Real root = tx_sqrt(times(p, q)), ratio = is_zero(root) ? Real(0) : tx_divide(y, root);
    precise Complex both = 0.5 * Complex(root + times(y, ratio), times(p + q, ratio));
    both = far ? Complex(without_sign(z.y), reach) : x > 1.0 ? both.yx : both;
    precise Real height = tx_asinh(both.y) + (far ? 2.0 * log_of_two(x).x : Real(0));
    return Complex(is_exactly_zero(z.x) ? Real(1) : both.x, with_sign(tiny ? z.y : height, is_negative(z.y)));
}

Complex tx_asin(Complex z) {
    Complex parts = leg_and_height(z);
    return Complex(tx_atan2(z.x, parts.x), parts.y);
}

Complex tx_acos(Complex z) {
    Complex parts = leg_and_height(z);
    return Complex(tx_atan2(parts.x, z.x), flip_if(true, parts.y));
}

// atan2(2x, 1 - x^2 - y^2) / 2 + i log1p(4y / d^2) / 4, for a positive y and with d the distance from the pole at i.
Complex tx_atan(Complex z) {
    Real y = without_sign(z.y);
    precise Real below = 1.0 - y, across = 0.5 * (times(below, 1.0 + y) - times(z.x, z.x));
    Real d = tx_hypot(z.x, below), ratio = tx_divide(y, d);
    // Beside the pole 4 / d^2 may overflow, so the logarithm is taken of its root.
    bool beside = exponent_of(d) < -digits(d);
    Real logarithm = tx_log1p(beside ? times(ratio, Real(2)) : times(tx_divide(ratio, d), Real(4)));
    Real height = tx_isinf(z) || is_exactly_zero(y) ? Real(0) : times(logarithm, Real(beside ? 0.5 : 0.25));
    // From any direction, infinity is half a turn.
    Complex point =
        tx_isinf(z) && !is_nan(z.x) ? Complex(-1, with_sign(Real(0), is_negative(z.x))) : Complex(across, z.x);
    return Complex(times(tx_atan2(point.y, point.x), Real(0.5)), with_sign(height, is_negative(z.y)));
}
