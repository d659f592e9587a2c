// The bits of 64-bit integers.
#include "math/int64/select.glsl"

UInt64 tx_bitwise_and(UInt64 a, UInt64 b) { return UInt64(a.low & b.low, a.high & b.high); }
Int64 tx_bitwise_and(Int64 a, Int64 b) { return Int64(a.low & b.low, a.high & b.high); }

UInt64 tx_bitwise_or(UInt64 a, UInt64 b) { return UInt64(a.low | b.low, a.high | b.high); }
Int64 tx_bitwise_or(Int64 a, Int64 b) { return Int64(a.low | b.low, a.high | b.high); }

UInt64 tx_bitwise_xor(UInt64 a, UInt64 b) { return UInt64(a.low ^ b.low, a.high ^ b.high); }
Int64 tx_bitwise_xor(Int64 a, Int64 b) { return Int64(a.low ^ b.low, a.high ^ b.high); }

UInt64 tx_bitwise_invert(UInt64 x) { return UInt64(~x.low, ~x.high); }
Int64 tx_bitwise_invert(Int64 x) { return Int64(~x.low, ~x.high); }

// As in numpy, a shift by 64 or more, or by a negative number, shifts everything out. GLSL leaves the shift of a word
// by 32 undefined, so the bits that cross from one word to the other move in two steps.
UInt64 tx_bitwise_left_shift(UInt64 a, UInt64 b) {
    uint n = b.low & 31u, low = a.low << n, high = (a.high << n) | ((a.low >> 1) >> (31u - n));
    return tx_where(b.high == 0u && b.low < 64u, tx_where(b.low < 32u, UInt64(low, high), UInt64(0u, low)),
                    UInt64(0u, 0u));
}
Int64 tx_bitwise_left_shift(Int64 a, Int64 b) {
    return tx_to_int64(tx_bitwise_left_shift(tx_to_uint64(a), tx_to_uint64(b)));
}

UInt64 tx_bitwise_right_shift(UInt64 a, UInt64 b) {
    uint n = b.low & 31u, high = a.high >> n, low = (a.low >> n) | ((a.high << 1) << (31u - n));
    return tx_where(b.high == 0u && b.low < 64u, tx_where(b.low < 32u, UInt64(low, high), UInt64(high, 0u)),
                    UInt64(0u, 0u));
}

// A negative number is inverted before and after, so that ones come in.
Int64 tx_bitwise_right_shift(Int64 a, Int64 b) {
    UInt64 fill = tx_to_uint64(int(a.high) >> 31);
    UInt64 shifted = tx_bitwise_right_shift(tx_bitwise_xor(tx_to_uint64(a), fill), tx_to_uint64(b));
    return tx_to_int64(tx_bitwise_xor(shifted, fill));
}
