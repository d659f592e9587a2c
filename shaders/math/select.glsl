// Choosing between values, and converting them.
#include "math/float.glsl"

float tx_where(bool condition, float a, float b) { return condition ? a : b; }
int tx_where(bool condition, int a, int b) { return condition ? a : b; }
uint tx_where(bool condition, uint a, uint b) { return condition ? a : b; }
bool tx_where(bool condition, bool a, bool b) { return condition ? a : b; }

float tx_to_float(int x) { return float(x); }
float tx_to_float(uint x) { return float(x); }
float tx_to_float(bool x) { return float(x); }

// GLSL leaves a float that does not fit undefined. Here it saturates, and NaN becomes 0.
int tx_to_int(float x) { return is_nan(x) ? 0 : x >= 2147483648.0 ? 0x7fffffff : int(max(x, -2147483648.0)); }
int tx_to_int(uint x) { return int(x); }
int tx_to_int(bool x) { return int(x); }

uint tx_to_uint(float x) { return is_nan(x) ? 0u : x >= 4294967296.0 ? 0xffffffffu : uint(max(x, 0.0)); }
uint tx_to_uint(int x) { return uint(x); }
uint tx_to_uint(bool x) { return uint(x); }

bool tx_to_bool(float x) { return magnitude(x) != 0u; }
bool tx_to_bool(int x) { return x != 0; }
bool tx_to_bool(uint x) { return x != 0u; }

// A signed 64-bit integer as a float. The magnitude is converted, as the halves of a negative number would cancel.
float tx_wide_to_float(uint low, uint high) {
    bool negative = high >= SIGN_BIT;
    uvec2 size = negative ? uvec2(0u - low, ~high + uint(low == 0u)) : uvec2(low, high);
    precise float result = float(size.y) * 4294967296.0 + float(size.x);
    return with_sign(result, negative);
}
