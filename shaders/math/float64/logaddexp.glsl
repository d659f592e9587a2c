// log(e^a + e^b) = larger + log(1 + e^(smaller - larger)), in which nothing overflows.
#include "math/float64/logarithm.glsl"

double tx_logaddexp(double a, double b) {
    double larger = max(a, b);
    precise double result = larger + tx_log1p(scaled_exp(exact_sum(min(a, b), -larger), 0));
    return is_nan(a) || is_nan(b) ? double_nan() : is_finite(larger) ? result : larger;
}
