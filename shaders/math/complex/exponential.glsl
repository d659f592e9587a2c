// e^(x + iy) = e^x (cos y + i sin y).
#include "math/%circular.glsl"
#include "math/%exponential.glsl"
#include "math/complex/arithmetic.glsl"
#include "math/complex/real.glsl"

// cos y + i sin y
Complex cis(Real y) { return is_zero(y) ? Complex(1, y) : sine_and_cosine(y).yx; }

// Whether e^x is to be applied as e^(x / 2) twice. It may overflow although its product with a sine does not.
bool needs_halving(Real x) { return x > Real(max_exponent(x) / 2); }

// turn * size, or if `halved` turn * size^2, where the size is a power whose exponent is z.x, and the turn is by z.y.
Complex from_polar(Complex z, Real size, bool halved, Complex turn) {
    if (!is_finite(z.y)) { // There is no direction, but a size of 0 or infinity is still known.
        if (!is_infinite(z.x)) return Complex(not_a_number());
        return is_negative(z.x) ? Complex(0, with_sign(Real(0), is_negative(z.y) && !is_nan(z.y)))
                                : Complex(z.x, not_a_number());
    }
    size = without_sign(size); // NaN has a sign too.
    Complex once = Complex(times_or_zero(turn.x, size), times_or_zero(turn.y, size));
    return halved ? Complex(times_or_zero(once.x, size), times_or_zero(once.y, size)) : once;
}

Complex exp_with_turn(Complex z, Complex turn) {
    bool halved = needs_halving(z.x);
    return from_polar(z, tx_exp(halved ? 0.5 * z.x : z.x), halved, turn);
}

Complex tx_exp(Complex z) { return exp_with_turn(z, cis(z.y)); }

// The angle y ln 2 is kept in two parts, as its rounding would be an error that grows with y.
Complex tx_exp2(Complex z) {
    Complex angle = exact_product(z.y, log_of_two(z.y).x);
    precise Real rest = angle.y + z.y * log_of_two(z.y).y;
    Complex turn = is_zero(z.y) ? Complex(1, z.y) : tx_multiply(cis(angle.x), cis(is_finite(rest) ? rest : Real(0)));
    bool halved = needs_halving(z.x);
    return from_polar(z, tx_exp2(halved ? 0.5 * z.x : z.x), halved, turn);
}

// Where e^x cos y may be near 1, the real part is (e^x - 1) cos y - (1 - cos y), and 1 - cos y = sin^2 y / (1 + cos y).
Complex tx_expm1(Complex z) {
    Complex turn = cis(z.y), power = exp_with_turn(z, turn);
    precise Real near = times(tx_expm1(z.x), turn.x) - times(turn.y, tx_divide(turn.y, 1.0 + turn.x));
    precise Real far = power.x - 1.0;
    bool cancels = tx_isfinite(z) && without_sign(z.x) < 1.0 && turn.x > 0.0;
    return Complex(!cancels ? far : is_zero(near) ? Real(0) : near, power.y);
}
