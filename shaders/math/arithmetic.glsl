// Sums, products, signs and extremes. Integers wrap, and as in numpy the sum of bools is `or` and their product `and`.
#include "math/float.glsl"

float tx_add(float a, float b) {
    precise float result = a + b;
    return result;
}
int tx_add(int a, int b) { return int(uint(a) + uint(b)); }
uint tx_add(uint a, uint b) { return a + b; }
bool tx_add(bool a, bool b) { return a || b; }

float tx_subtract(float a, float b) {
    precise float result = a - b;
    return result;
}
int tx_subtract(int a, int b) { return int(uint(a) - uint(b)); }
uint tx_subtract(uint a, uint b) { return a - b; }

float tx_multiply(float a, float b) { return times(a, b); }
int tx_multiply(int a, int b) { return int(uint(a) * uint(b)); }
uint tx_multiply(uint a, uint b) { return a * b; }
bool tx_multiply(bool a, bool b) { return a && b; }

float tx_square(float x) { return tx_multiply(x, x); }
int tx_square(int x) { return tx_multiply(x, x); }
uint tx_square(uint x) { return x * x; }

float tx_negative(float x) { return flip_if(true, x); }
int tx_negative(int x) { return int(0u - uint(x)); }
uint tx_negative(uint x) { return 0u - x; }

float tx_abs(float x) { return without_sign(x); }
int tx_abs(int x) { return x < 0 ? tx_negative(x) : x; }
uint tx_abs(uint x) { return x; }
bool tx_abs(bool x) { return x; }

float tx_sign(float x) { return is_nan(x) ? x : magnitude(x) == 0u ? 0.0 : with_sign(1.0, is_negative(x)); }
int tx_sign(int x) { return sign(x); }
uint tx_sign(uint x) { return min(x, 1u); }

float tx_copysign(float a, float b) { return with_sign(a, is_negative(b)); }

// On the H100 and H200, NVIDIA's driver 580 gets nested integer min and max wrong when their operands come straight
// from comparisons. Mixing in a uniform that nothing ever sets hides where an operand came from.
uniform uint unset_zero;
uint hidden(uint x) { return x ^ unset_zero; }
int hidden(int x) { return x ^ int(unset_zero); }

// The built-in min and max drop NaN. Choosing by mix() takes no branch.
float tx_minimum(float a, float b) { return mix(mix(min(a, b), b, is_nan(b)), a, is_nan(a)); }
int tx_minimum(int a, int b) { return min(hidden(a), hidden(b)); }
uint tx_minimum(uint a, uint b) { return min(hidden(a), hidden(b)); }
bool tx_minimum(bool a, bool b) { return a && b; }

float tx_maximum(float a, float b) { return mix(mix(max(a, b), b, is_nan(b)), a, is_nan(a)); }
int tx_maximum(int a, int b) { return max(hidden(a), hidden(b)); }
uint tx_maximum(uint a, uint b) { return max(hidden(a), hidden(b)); }
bool tx_maximum(bool a, bool b) { return a || b; }
