// Division and roots of doubles, for which GLSL promises only a float's precision. The exponents are set aside, a
// float's answer is refined, and the exact residual corrects that guess.
#include "math/float64/float.glsl"

// top / bottom, for a bottom from 1e-37 to 1e37 in size and a finite quotient.
double quotient_of(double top, double bottom) {
    double reciprocal = reciprocal_of(bottom), guess = times(top, reciprocal);
    dvec2 back = exact_product(guess, bottom);
    precise double quotient = fma((top - back.x) - back.y, reciprocal, guess);
    return quotient;
}

// A quotient or root that lies almost halfway between two doubles, as 1 / 0.9999999999999999 does, may have been
// rounded the wrong way. This moves a guess from 1 to 2 by one place if the residual, target - guess * factor, is more
// than half a place accounts for at the given slope.
double correctly_rounded(double guess, double factor, double target, double slope) {
    dvec2 back = exact_product(guess, factor);
    precise double residual = (target - back.x) - back.y, limit = slope * double_two_to(-53);
    double place = double_two_to(-52);
    precise double result = guess + (residual > limit ? place : residual <= -limit ? -place : 0.0lf);
    return result;
}

double tx_divide(double a, double b) {
    int a_power, b_power;
    double top = split(a, a_power), bottom = split(b, b_power);
    int shift = int(top < bottom);
    top = times(top, double_two_to(shift));
    double quotient = correctly_rounded(quotient_of(top, bottom), bottom, top, bottom);
    double size = times_two_to(quotient, a_power - b_power - shift);
    bool large = is_infinite(a) || is_exactly_zero(b), small = is_exactly_zero(a) || is_infinite(b);
    size = large ? double_infinity() : small ? 0.0lf : size;
    return is_nan(a) || is_nan(b) || (large && small) ? double_nan()
                                                      : with_sign(size, is_negative(a) != is_negative(b));
}

double tx_sqrt(double x) {
    int power;
    double fraction = split(x, power);
    fraction = times(fraction, double_two_to(power & 1));
    precise double inverse = double(inversesqrt(float(fraction)));
    inverse = fma(0.5lf * inverse, fma(-fraction, times(inverse, inverse), 1.0lf), inverse); // Newton's step.
    double guess = times(fraction, inverse);
    dvec2 back = exact_product(guess, guess);
    precise double root = fma((fraction - back.x) - back.y, 0.5lf * inverse, guess);
    root = times(correctly_rounded(root, root, fraction, 2.0lf * root), double_two_to(power >> 1));
    return is_exactly_zero(x) ? x : is_negative(x) ? double_nan() : is_finite(x) ? root : x;
}

double tx_hypot(double a, double b) {
    int power = clamp(max(exponent_of(a), exponent_of(b)), -1022, 1022);
    dvec2 scaled = times(dvec2(a, b), double_two_to(-power));
    precise double squares = scaled.x * scaled.x + scaled.y * scaled.y;
    return is_infinite(a) || is_infinite(b) ? double_infinity() : times(tx_sqrt(squares), double_two_to(power));
}
