// Integer keys that order as the values do, so that finding an extreme needs no special cases.
#include "math/float.glsl"

// The key of a float that is not NaN: its magnitude's bits, negated if it is negative. The two zeros share one.
int number_key(float x) {
    int bits = floatBitsToInt(x);
    return bits < 0 ? int(SIGN_BIT) - bits : bits;
}

// `direction` is 1 to keep the order and -1 to reverse it. NaN gets `nan_key`.
int order_key(float x, int direction, int nan_key) { return is_nan(x) ? nan_key : direction * number_key(x); }
int order_key(int x, int direction, int nan_key) { return direction > 0 ? x : ~x; }
int order_key(uint x, int direction, int nan_key) { return order_key(int(x ^ SIGN_BIT), direction, nan_key); }
int order_key(bool x, int direction, int nan_key) { return int(x == (direction > 0)); }

// Whether one 64-bit position, held as (low, high), is before another.
bool comes_first(uvec2 a, uvec2 b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }

// An integer in 64 bits.
uvec2 widen(int x) { return uvec2(x, x >> 31); }
uvec2 widen(uint x) { return uvec2(x, 0u); }
uvec2 widen(bool x) { return uvec2(x, 0u); }
