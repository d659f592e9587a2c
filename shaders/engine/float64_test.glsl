// What float64 relies on, tried before its first use. As in self_test.glsl, the host knows the right answers.
#include "math/float64/arithmetic.glsl"
#include "math/float64/divide.glsl"

void kernel(uint texel) {
    dvec4 x = doubles4(0u), odd = doubles4(1u);
    write0(texel, dvec4(exact_sum(x.x, x.y), exact_product(x.z, x.w)));
    write1(texel, dvec4(tx_divide(x.x, odd.z), tx_sqrt(odd.z), tx_add(odd.x, x.x), tx_multiply(odd.y, odd.w)));
}
