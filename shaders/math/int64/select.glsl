// Choosing between 64-bit integers, and converting them. A conversion between integers wraps.
#include "engine/int64.glsl"
#include "math/float.glsl"

UInt64 tx_where(bool condition, UInt64 a, UInt64 b) {
    return UInt64(condition ? a.low : b.low, condition ? a.high : b.high);
}
Int64 tx_where(bool condition, Int64 a, Int64 b) {
    return Int64(condition ? a.low : b.low, condition ? a.high : b.high);
}

UInt64 tx_to_uint64(Int64 x) { return UInt64(x.low, x.high); }
UInt64 tx_to_uint64(int x) { return UInt64(uint(x), uint(x >> 31)); }
UInt64 tx_to_uint64(uint x) { return UInt64(x, 0u); }
UInt64 tx_to_uint64(bool x) { return UInt64(uint(x), 0u); }

Int64 tx_to_int64(UInt64 x) { return Int64(x.low, x.high); }
Int64 tx_to_int64(int x) { return Int64(uint(x), uint(x >> 31)); }
Int64 tx_to_int64(uint x) { return Int64(x, 0u); }
Int64 tx_to_int64(bool x) { return Int64(uint(x), 0u); }

int tx_to_int(UInt64 x) { return int(x.low); }
int tx_to_int(Int64 x) { return int(x.low); }
uint tx_to_uint(UInt64 x) { return x.low; }
uint tx_to_uint(Int64 x) { return x.low; }
bool tx_to_bool(UInt64 x) { return (x.low | x.high) != 0u; }
bool tx_to_bool(Int64 x) { return (x.low | x.high) != 0u; }

bool is_negative(Int64 x) { return x.high >= SIGN_BIT; }
UInt64 flip_if(bool flip, UInt64 x) { return tx_where(flip, UInt64(0u - x.low, ~x.high + uint(x.low == 0u)), x); }
UInt64 magnitude(Int64 x) { return flip_if(is_negative(x), tx_to_uint64(x)); }

// The signed integer of the given size, or the nearest one that exists.
Int64 saturated(UInt64 size, bool negative) {
    UInt64 limit = UInt64(negative ? 0u : ~0u, negative ? SIGN_BIT : ~SIGN_BIT);
    return tx_to_int64(tx_where(size.high >= SIGN_BIT, limit, flip_if(negative, size)));
}

// Converting each word and adding would round twice. So the leading 32 bits are converted, and their last bit records
// whether anything was dropped, which is all that rounding needs to know of the rest.
float tx_to_float(UInt64 x) {
    int top = findMSB(x.high | 1u);
    uint leading = (x.high << (31 - top)) | ((x.low >> 1) >> top) | uint((x.low << (31 - top)) != 0u);
    return x.high == 0u ? float(x.low) : times(float(leading), two_to(top + 1));
}
float tx_to_float(Int64 x) { return with_sign(tx_to_float(magnitude(x)), is_negative(x)); }

// The whole part of an x from 0 to under 2^64. Every step is exact.
UInt64 whole_part(float x) {
    precise float high = floor(x * two_to(-32)), low = x - high * two_to(32);
    return UInt64(uint(low), uint(high));
}

// A float that does not fit saturates, and NaN becomes 0.
UInt64 tx_to_uint64(float x) {
    return tx_where(!is_nan(x) && x >= two_to(64), UInt64(~0u, ~0u), whole_part(is_nan(x) || is_negative(x) ? 0.0 : x));
}
Int64 tx_to_int64(float x) { return saturated(tx_to_uint64(without_sign(x)), is_negative(x)); }
