// Python's floor division and remainder, which takes the divisor's sign. As in numpy, an integer over 0 gives 0.
#include "math/arithmetic.glsl"
#include "math/divide.glsl"

uint tx_floor_divide(uint a, uint b) { return b == 0u ? 0u : a / max(b, 1u); }
uint tx_remainder(uint a, uint b) { return a % max(b, 1u); }

// GLSL leaves % undefined for negative operands.
int tx_remainder(int a, int b) {
    uint size = uint(tx_abs(b)), rest = tx_remainder(uint(tx_abs(a)), size);
    if (rest != 0u && (a < 0) != (b < 0)) rest = size - rest;
    return b < 0 ? -int(rest) : int(rest);
}

int tx_floor_divide(int a, int b) {
    uint top = uint(tx_abs(a)), bottom = uint(tx_abs(b)), quotient = tx_floor_divide(top, bottom);
    return int((a < 0) == (b < 0) ? quotient : 0u - quotient - uint(tx_remainder(top, bottom) != 0u));
}

// a * b mod m, for numbers below 2^24. A float estimate of the quotient leaves a small multiple of m to remove.
uint multiply_mod(uint a, uint b, uint m) {
    uint estimate = uint(float(a) * float(b) / float(m));
    return (a * b - estimate * m + 32u * m) % m;
}

// C's fmod, exactly: with both numbers as 24-bit integers times powers of two, it is top * 2^gap mod bottom.
float truncated_remainder(float a, float b) {
    uint top = (magnitude(a) & 0x7fffffu) | 0x800000u, bottom = (magnitude(b) & 0x7fffffu) | 0x800000u;
    int gap = max(exponent_of(a) - exponent_of(b), 0);
    uint power = 1u << (gap >> 4);
    power = multiply_mod(power, power, bottom);
    power = multiply_mod(power, power, bottom);
    power = multiply_mod(power, power, bottom);
    power = multiply_mod(power, power, bottom);
    uint rest = multiply_mod(multiply_mod(power, 1u << (gap & 15), bottom), top, bottom);
    float size = magnitude(a) < magnitude(b) ? a : times_two_to(float(rest), exponent_of(b) - 23);
    return !is_finite(a) || is_nan(b) || is_zero(b) ? not_a_number() : with_sign(size, is_negative(a));
}

float tx_remainder(float a, float b) {
    float rest = truncated_remainder(a, b);
    if (is_zero(rest)) return with_sign(0.0, is_negative(b));
    return is_negative(rest) != is_negative(b) ? tx_add(rest, b) : rest;
}

float tx_floor_divide(float a, float b) {
    float rest = truncated_remainder(a, b);
    float borrow = !is_zero(rest) && is_negative(rest) != is_negative(b) ? 1.0 : 0.0;
    float quotient = tx_subtract(tx_divide(tx_subtract(a, rest), b), borrow);
    float whole =
        is_finite(quotient) ? tx_add(floor(quotient), float(tx_subtract(quotient, floor(quotient)) > 0.5)) : quotient;
    return is_zero(b) ? tx_divide(a, b) : with_sign(whole, is_negative(a) != is_negative(b));
}
