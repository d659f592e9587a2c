// The float next to a, toward b. Floats of one sign are in the order of their bits, so this counts up or down by one.
#include "math/float.glsl"

float tx_nextafter(float a, float b) {
    uint size = magnitude(a);
    bool same_side = size == 0u || is_negative(a) == is_negative(b);
    bool outward = same_side && size < magnitude(b), inward = !same_side || magnitude(b) < size;
    float next = with_sign(uintBitsToFloat(outward ? size + 1u : size - 1u), is_negative(size == 0u ? b : a));
    return is_nan(a) || is_nan(b) ? not_a_number() : outward || inward ? next : b;
}
