// The double next to a, toward b. Doubles of one sign are in the order of their bits, so this counts up or down by one.
#include "math/float64/float.glsl"

double tx_nextafter(double a, double b) {
    bool same_side = is_exactly_zero(a) || is_negative(a) == is_negative(b);
    bool outward = same_side && is_smaller(a, b), inward = !same_side || is_smaller(b, a);
    uint carry, low = uaddCarry(low_word(a), outward ? 1u : ~0u, carry);
    double next = from_words(low, high_word(a) + (outward ? 0u : ~0u) + carry);
    next = with_sign(next, is_negative(is_exactly_zero(a) ? b : a));
    return is_nan(a) || is_nan(b) ? double_nan() : outward || inward ? next : b;
}
