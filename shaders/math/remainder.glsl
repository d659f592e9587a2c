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

// The size of C's fmod, exactly, in units of b's last place: with both numbers as 24-bit integers times powers of two,
// it is top * 2^gap mod bottom. It holds for |a| >= |b|.
uint remainder_units(float a, float b, out uint bottom) {
    bottom = (magnitude(b) & 0x7fffffu) | 0x800000u;
    int gap = max(exponent_of(a) - exponent_of(b), 0);
    uint power = 1u << (gap >> 4);
    power = multiply_mod(power, power, bottom);
    power = multiply_mod(power, power, bottom);
    power = multiply_mod(power, power, bottom);
    power = multiply_mod(power, power, bottom);
    return multiply_mod(multiply_mod(power, 1u << (gap & 15), bottom), (magnitude(a) & 0x7fffffu) | 0x800000u, bottom);
}

bool has_no_remainder(float a, float b) { return !is_finite(a) || is_nan(b) || is_zero(b); }

float tx_remainder(float a, float b) {
    uint bottom, units = remainder_units(a, b, bottom);
    bool opposite = is_negative(a) != is_negative(b) && !is_zero(a);
    float size = times_two_to(float(opposite && units != 0u ? bottom - units : units), exponent_of(b) - 23);
    if (magnitude(a) < magnitude(b)) size = opposite ? tx_add(a, b) : a;
    return has_no_remainder(a, b) ? not_a_number() : with_sign(size, is_negative(b));
}

// The quotient of the sizes is rounded down, and is one more if the signs differ and something is left over.
float tx_floor_divide(float a, float b) {
    uint bottom, units = remainder_units(a, b, bottom);
    bool small = magnitude(a) < magnitude(b), opposite = is_negative(a) != is_negative(b);
    float left_over = tx_divide(float(units), float(bottom));
    float size = small ? 0.0 : roundEven(tx_subtract(without_sign(tx_divide(a, b)), left_over));
    size = tx_add(size, float(opposite && (small ? !is_zero(a) : units != 0u)));
    return is_zero(b) ? tx_divide(a, b) : has_no_remainder(a, b) ? not_a_number() : with_sign(size, opposite);
}
