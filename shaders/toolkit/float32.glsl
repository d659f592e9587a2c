// What the libraries' kernels need to know of single precision.

#define EPSILON 1.1920929e-7
#define LEAST_NORMAL 1.17549435e-38
// In a column that began near 1, what is below this is rounding error whose squares could vanish.
#define NEGLIGIBLE 1e-12
#define BIAS 127
#define FOUR_STRIPS mat4

int biased_exponent(float x) { return (floatBitsToInt(x) >> 23) & 0xff; }
float power_of_two(int n) { return intBitsToFloat((n + BIAS) << 23); }

// What to hold in an array that a variable indexes, as NVIDIA's compiler would round doubles there.
#define Kept float
float kept(float x) { return x; }
float reopened(float x) { return x; }

// The leading digits, so few that products of such numbers are exact.
float upper_half(float x) { return uintBitsToFloat(floatBitsToUint(x) & 0xfffff000u); }
