// Sums, products, signs and extremes of 64-bit integers. They wrap, so a signed sum or product has the same bits as an
// unsigned one.
#include "math/arithmetic.glsl"
#include "math/int64/compare.glsl"
#include "math/int64/select.glsl"

UInt64 tx_add(UInt64 a, UInt64 b) {
    uint carry, low = uaddCarry(a.low, b.low, carry);
    return UInt64(low, a.high + b.high + carry);
}
Int64 tx_add(Int64 a, Int64 b) { return tx_to_int64(tx_add(tx_to_uint64(a), tx_to_uint64(b))); }

UInt64 tx_subtract(UInt64 a, UInt64 b) { return UInt64(a.low - b.low, a.high - b.high - uint(a.low < b.low)); }
Int64 tx_subtract(Int64 a, Int64 b) { return tx_to_int64(tx_subtract(tx_to_uint64(a), tx_to_uint64(b))); }

// Mesa 22 gets umulExtended wrong, or crashes, if it can see that a factor is 1.
UInt64 tx_multiply(UInt64 a, UInt64 b) {
    uint carry, low;
    umulExtended(hidden(a.low), hidden(b.low), carry, low);
    return UInt64(low, a.low * b.high + a.high * b.low + carry);
}
Int64 tx_multiply(Int64 a, Int64 b) { return tx_to_int64(tx_multiply(tx_to_uint64(a), tx_to_uint64(b))); }

UInt64 tx_square(UInt64 x) { return tx_multiply(x, x); }
Int64 tx_square(Int64 x) { return tx_multiply(x, x); }

UInt64 tx_negative(UInt64 x) { return flip_if(true, x); }
Int64 tx_negative(Int64 x) { return tx_to_int64(tx_negative(tx_to_uint64(x))); }

UInt64 tx_abs(UInt64 x) { return x; }
Int64 tx_abs(Int64 x) { return tx_to_int64(magnitude(x)); }

UInt64 tx_sign(UInt64 x) { return tx_to_uint64(tx_to_bool(x)); }
Int64 tx_sign(Int64 x) { return tx_to_int64(is_negative(x) ? -1 : int(tx_to_bool(x))); }

UInt64 tx_minimum(UInt64 a, UInt64 b) { return tx_where(tx_less(b, a), b, a); }
Int64 tx_minimum(Int64 a, Int64 b) { return tx_where(tx_less(b, a), b, a); }

UInt64 tx_maximum(UInt64 a, UInt64 b) { return tx_where(tx_less(a, b), b, a); }
Int64 tx_maximum(Int64 a, Int64 b) { return tx_where(tx_less(a, b), b, a); }
