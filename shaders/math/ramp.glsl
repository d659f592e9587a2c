// start + position * step for arange and linspace. Each number comes in two parts, so the result is rounded only once.
#include "math/float.glsl"

float tx_ramp(uint low, uint high, float start, float start_rest, float step, float step_rest) {
    precise float coarse = float(high) * 4294967296.0 + float(low & 0xffff0000u);
    float fine = float(low & 0xffffu);
    vec2 a = exact_product(coarse, step), b = exact_product(fine, step);
    vec2 partial = exact_sum(start, a.x), whole = exact_sum(partial.x, b.x);
    precise float result =
        whole.x + (((a.y + b.y) + (partial.y + whole.y)) + (start_rest + (coarse + fine) * step_rest));
    return result;
}
