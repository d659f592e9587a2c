// log(e^a + e^b) = larger + log(1 + e^(smaller - larger)), in which nothing overflows.
#include "math/logarithm.glsl"

float tx_logaddexp(float a, float b) {
    float larger = max(a, b);
    precise float result = larger + tx_log1p(scaled_exp(exact_sum(min(a, b), -larger), 0));
    return is_nan(a) || is_nan(b) ? not_a_number() : is_finite(larger) ? result : larger;
}
