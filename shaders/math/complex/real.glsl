// What the complex functions need to know of their precision. An argument called `like` only chooses the overload.
#include "math/%float.glsl"

#ifdef DOUBLES
int digits(Real like) { return 53; }
int max_exponent(Real like) { return 1023; }
Complex log_of_two(Real like) { return Complex(0.69314718055994531lf, 2.3190468138462996e-17lf); } // In two parts.
Real log2_of_e(Real like) { return 1.4426950408889634lf; }
Real log10_of_e(Real like) { return 0.43429448190325183lf; }
#else
int digits(Real like) { return 24; }
int max_exponent(Real like) { return 127; }
Complex log_of_two(Real like) { return Complex(0.693147182, -1.90465430e-9); }
Real log2_of_e(Real like) { return 1.44269504; }
Real log10_of_e(Real like) { return 0.434294482; }
bool is_exactly_zero(Real x) { return magnitude(x) == 0u; }
#endif

// The exponent of the larger part.
int exponent_of(Complex z) { return max(exponent_of(z.x), exponent_of(z.y)); }

// z / 2^shift, where the even `shift` is 0 unless a sum or a rounding error of z's parts could leave the range.
Complex moderated(Complex z, out int shift) {
    int margin = 2 * digits(z.x), limit = max_exponent(z.x) - margin, power = exponent_of(z);
    shift = power > limit ? 4 : power < -limit ? -margin : 0;
    return times(z, Real(two_to(-shift)));
}

// a * b, except that 0 times anything is 0, which keeps a number on an axis there when its other part is not finite.
// A subnormal that is flushed does not make NaN of an infinity either.
Real times_or_zero(Real a, Real b) {
    bool zero = is_exactly_zero(a) || is_exactly_zero(b);
    bool infinite = (is_infinite(a) || is_infinite(b)) && !is_nan(a) && !is_nan(b);
    return with_sign(zero ? Real(0) : infinite ? Real(infinity()) : times(a, b), is_negative(a) != is_negative(b));
}
