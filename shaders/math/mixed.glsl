// Integers with floats. A float holds 24 bits, so converting a larger integer first would round away its last digits.
#include "math/float.glsl"

// x - float(x). Without its low byte, an integer converts exactly.
float tx_rounding_of(int x) {
    precise float rest = (float(x & ~255) - float(x)) + float(x & 255);
    return rest;
}
float tx_rounding_of(uint x) {
    precise float rest = (float(x & ~255u) - float(x)) + float(x & 255u);
    return rest;
}

// (a + a_rest) + (b + b_rest), where each rest is within the rounding of its float.
float tx_add_parts(float a, float a_rest, float b, float b_rest) {
    vec2 sum = exact_sum(a, b);
    precise float result = sum.x + (sum.y + (a_rest + b_rest));
    return is_finite(sum.x) ? result : sum.x;
}
