// Python's floor division and remainder of 64-bit integers. As in numpy, an integer over 0 gives 0.
// This is long division whose digits are estimated in floats. A loop over the bits would use up llvmpipe's iterations
// inside a reduction.
#include "math/int64/arithmetic.glsl"

float roughly(UInt64 x) { return float(x.high) * two_to(32) + float(x.low); }

// Moves all but 2^-17 of what the quotient still lacks, and never too much, from `rest` to `quotient`.
void division_step(UInt64 divisor, float reciprocal, inout UInt64 quotient, inout UInt64 rest) {
    UInt64 digit = whole_part(roughly(rest) * reciprocal);
    quotient = tx_add(quotient, digit);
    rest = tx_subtract(rest, tx_multiply(digit, divisor));
}

UInt64 long_division(UInt64 a, UInt64 b, out UInt64 rest) {
    UInt64 quotient = UInt64(0u, 0u), divisor = tx_where(tx_to_bool(b), b, UInt64(1u, 0u));
    rest = tx_where(tx_to_bool(b), a, quotient);
    // The reciprocal is made too small by more than all roundings together can make an estimate too large.
    float reciprocal = (1.0 - two_to(-18)) / roughly(divisor);
    division_step(divisor, reciprocal, quotient, rest);
    division_step(divisor, reciprocal, quotient, rest);
    division_step(divisor, reciprocal, quotient, rest);
    division_step(divisor, reciprocal, quotient, rest);
    bool one_short = tx_greater_equal(rest, divisor);
    rest = tx_where(one_short, tx_subtract(rest, divisor), rest);
    return tx_add(quotient, tx_to_uint64(one_short));
}

UInt64 tx_floor_divide(UInt64 a, UInt64 b) {
    UInt64 rest;
    return long_division(a, b, rest);
}

UInt64 tx_remainder(UInt64 a, UInt64 b) {
    UInt64 rest;
    long_division(a, b, rest);
    return rest;
}

// The quotient of the sizes is one more if the signs differ and something is left over.
Int64 tx_floor_divide(Int64 a, Int64 b) {
    UInt64 rest, quotient = long_division(magnitude(a), magnitude(b), rest);
    bool opposite = is_negative(a) != is_negative(b);
    return tx_to_int64(flip_if(opposite, tx_add(quotient, tx_to_uint64(opposite && tx_to_bool(rest)))));
}

Int64 tx_remainder(Int64 a, Int64 b) {
    UInt64 size = magnitude(b), rest = tx_remainder(magnitude(a), size);
    rest = tx_where(tx_to_bool(rest) && is_negative(a) != is_negative(b), tx_subtract(size, rest), rest);
    return tx_to_int64(flip_if(is_negative(b), rest));
}
