// Powers of 64-bit integers, which wrap.
#include "math/int64/arithmetic.glsl"

// Takes one bit of the exponent. A loop would use up llvmpipe's iterations inside a reduction.
void power_step(inout UInt64 result, inout UInt64 base, inout uint exponent) {
    result = tx_where((exponent & 1u) != 0u, tx_multiply(result, base), result);
    base = tx_square(base);
    exponent >>= 1;
}

void power_steps(inout UInt64 result, inout UInt64 base, inout uint exponent) {
    power_step(result, base, exponent);
    power_step(result, base, exponent);
    power_step(result, base, exponent);
    power_step(result, base, exponent);
    power_step(result, base, exponent);
}

// Only 20 bits of the exponent need a step. By then an even base has become 0, and an odd one 1 + d with d a multiple
// of 2^22. As d^3 wraps to 0, its power is 1 + n d + n (n - 1) / 2 d^2, where n is the rest of the exponent.
UInt64 tx_pow(UInt64 x, UInt64 y) {
    UInt64 one = UInt64(1u, 0u), result = one, n = UInt64((y.low >> 20) | (y.high << 12), y.high >> 20);
    power_steps(result, x, y.low);
    power_steps(result, x, y.low);
    power_steps(result, x, y.low);
    power_steps(result, x, y.low);
    UInt64 d = tx_subtract(x, one), rest = tx_add(one, tx_multiply(n, d));
    rest.high += ((n.low * (n.low - 1u)) >> 1) * tx_square(d).high;
    return tx_multiply(result, tx_where(tx_to_bool(x), rest, tx_to_uint64(!tx_to_bool(n))));
}

// A negative power is rounded toward zero.
Int64 tx_pow(Int64 x, Int64 y) {
    bool vanishes = is_negative(y) && tx_not_equal_to(magnitude(x), UInt64(1u, 0u));
    return tx_where(vanishes, Int64(0u, 0u), tx_to_int64(tx_pow(tx_to_uint64(x), tx_to_uint64(y))));
}
