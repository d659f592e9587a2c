// Conversions between doubles and 64-bit integers.
#include "math/float64/float.glsl"
#include "math/int64/select.glsl"

// Each word converts exactly, so only their sum rounds.
double tx_to_double(UInt64 x) {
    precise double result = double(x.high) * 4294967296.0lf + double(x.low);
    return result;
}
double tx_to_double(Int64 x) {
    precise double result = double(int(x.high)) * 4294967296.0lf + double(x.low);
    return result;
}

// A double that does not fit saturates, and NaN becomes 0.
UInt64 tx_to_uint64(double x) {
    double size = is_nan(x) || is_negative(x) ? 0.0lf : x;
    uint high = uint(size * double_two_to(-32));
    precise double low = size - double(high) * 4294967296.0lf;
    return tx_where(size >= double_two_to(64), UInt64(~0u, ~0u), UInt64(uint(low), high));
}
Int64 tx_to_int64(double x) { return saturated(tx_to_uint64(without_sign(x)), is_negative(x)); }
