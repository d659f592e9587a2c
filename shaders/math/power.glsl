// Powers. The built-in pow is undefined for a negative base and for 0^0, and gives 99.99999 for 10^2.
#include "math/divide.glsl"
#include "math/logarithm.glsl"

// e^(y * logarithm)
float exp_of_product(float y, vec2 logarithm) {
    precise float rough = y * logarithm.x;
    bool ordinary = magnitude(rough) < floatBitsToUint(200.0);
    return scaled_exp(ordinary ? long_product(vec2(y, 0.0), logarithm) : vec2(rough, 0.0), 0);
}

float tx_pow(float x, float y) {
    float size = exp_of_product(y, log_parts(x));
    if (is_normal(x) && !is_negative(x) && is_finite(y)) return size;
    if (is_zero(y) || floatBitsToUint(x) == 0x3f800000u) return 1.0;
    bool whole = magnitude(y) >= 0x4b000000u || floor(y) == y;
    bool odd = whole && magnitude(y) < 0x4b800000u && (int(y) & 1) != 0;
    if (is_nan(x) || is_nan(y) || (is_negative(x) && is_normal(x) && !whole)) return not_a_number();
    if (!is_normal(x)) size = is_zero(x) == is_negative(y) ? infinity() : 0.0;
    return with_sign(magnitude(x) == 0x3f800000u ? 1.0 : size, is_negative(x) && odd);
}

// Takes four bits of the exponent. A loop would use up llvmpipe's iterations inside a reduction.
void power_step(inout uint result, inout uint base, inout uint exponent) {
    uint square = base * base, fourth = square * square, eighth = fourth * fourth;
    bvec4 set = notEqual(exponent & uvec4(1u, 2u, 4u, 8u), uvec4(0u));
    result *= (set.x ? base : 1u) * (set.y ? square : 1u) * (set.z ? fourth : 1u) * (set.w ? eighth : 1u);
    base = eighth * eighth;
    exponent >>= 4;
}

void power_steps(inout uint result, inout uint base, inout uint exponent) {
    power_step(result, base, exponent);
    power_step(result, base, exponent);
    power_step(result, base, exponent);
    power_step(result, base, exponent);
}

uint tx_pow(uint x, uint y) {
    uint result = 1u;
    power_steps(result, x, y);
    power_steps(result, x, y);
    return result;
}

// A negative power is rounded toward zero.
int tx_pow(int x, int y) { return y < 0 && x != 1 && x != -1 ? 0 : int(tx_pow(uint(x), uint(y))); }

// scale * sum^(1 / p), the last step of a p-norm. Working in logarithms, it overflows only if its answer does.
float tx_norm_root(float sum, float scale, float p) {
    vec2 root = long_product(log_parts(sum), vec2(tx_divide(1.0, p), 0.0));
    return is_normal(scale) ? scaled_exp(exact_sum(root.x, log_parts(fraction_of(scale)).x), exponent_of(scale))
                            : scale;
}
