// Rounding to whole numbers. Halves round to even, zeros keep their sign, and integers are left as they are.
#include "math/float.glsl"

// From 2^23 on, every float is whole already; so are the infinities and NaN.
float rounded(float x, float whole) { return magnitude(x) >= 0x4b000000u ? x : with_sign(whole, is_negative(x)); }

float tx_floor(float x) { return rounded(x, floor(x)); }
int tx_floor(int x) { return x; }
uint tx_floor(uint x) { return x; }
bool tx_floor(bool x) { return x; }

float tx_ceil(float x) { return rounded(x, ceil(x)); }
int tx_ceil(int x) { return x; }
uint tx_ceil(uint x) { return x; }
bool tx_ceil(bool x) { return x; }

float tx_trunc(float x) { return rounded(x, trunc(x)); }
int tx_trunc(int x) { return x; }
uint tx_trunc(uint x) { return x; }
bool tx_trunc(bool x) { return x; }

float tx_round(float x) { return rounded(x, roundEven(x)); }
int tx_round(int x) { return x; }
uint tx_round(uint x) { return x; }
bool tx_round(bool x) { return x; }
