// What float64 relies on, tried before its first use. As in self_test.glsl, the host knows the right answers.
#include "math/float64/arithmetic.glsl"
#include "math/float64/divide.glsl"

dvec4 given(uint texel) {
    uvec2[4] x = doubles4(texel);
    return dvec4(tx_float64_of(x[0]), tx_float64_of(x[1]), tx_float64_of(x[2]), tx_float64_of(x[3]));
}

uvec2[4] words_of(dvec4 x) { return uvec2[4](words_of(x.x), words_of(x.y), words_of(x.z), words_of(x.w)); }

void kernel(uint texel) {
    dvec4 x = given(0u), odd = given(1u);
    write0(texel, words_of(dvec4(exact_sum(x.x, x.y), exact_product(x.z, x.w))));
    write1(texel,
           words_of(dvec4(tx_divide(x.x, odd.z), tx_sqrt(odd.z), tx_add(odd.x, x.x), tx_multiply(odd.y, odd.w))));
}
