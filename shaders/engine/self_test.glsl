// What every result relies on and no specification quite promises. The host knows the right answers, and the operands
// come from textures so that the compiler cannot work them out.
#include "math/arithmetic.glsl"

uniform uint laps;

void kernel(uint texel) {
    vec4 x = floats4(0u), odd = floats4(1u);
    uvec4 n = integers4(0u);
    write0(texel, vec4(exact_sum(x.x, x.y), exact_product(x.z, x.w)));
    write1(texel, vec4(tx_add(odd.x, x.x), tx_multiply(odd.x, odd.z), tx_subtract(odd.y, odd.w), tx_add(odd.y, x.x)));
    uint hash = n.w;
    for (uint lap = 0u; lap < laps; ++lap) hash = (hash << 1 | hash >> 31) ^ lap;
    write2(texel, uvec4(tx_multiply(n.x, n.y), n.y / n.z, tx_add(n.x, n.y), hash));
}
