// The parts of a float, and exact sums and products. Drivers may assume that NaN never occurs, so tests look at bits.
// `precise` forbids the rearranging that would cancel the error terms, and makes a fused result equal a stored one.

const uint INFINITY_BITS = 0x7f800000u;
const uint SIGN_BIT = 0x80000000u;

float infinity() { return uintBitsToFloat(INFINITY_BITS); }
float not_a_number() { return uintBitsToFloat(0x7fc00000u); }

uint magnitude(float x) { return floatBitsToUint(x) & ~SIGN_BIT; }
bool is_nan(float x) { return magnitude(x) > INFINITY_BITS; }
bool is_infinite(float x) { return magnitude(x) == INFINITY_BITS; }
bool is_finite(float x) { return magnitude(x) < INFINITY_BITS; }
bool is_negative(float x) { return floatBitsToUint(x) >= SIGN_BIT; }
// Subnormals count as zero, since GPUs may flush them.
bool is_zero(float x) { return magnitude(x) < 0x00800000u; }
bool is_normal(float x) { return is_finite(x) && !is_zero(x); }

float without_sign(float x) { return uintBitsToFloat(magnitude(x)); }
float with_sign(float x, bool negative) { return uintBitsToFloat(magnitude(x) | (negative ? SIGN_BIT : 0u)); }
float flip_if(bool flip, float x) { return uintBitsToFloat(floatBitsToUint(x) ^ (flip ? SIGN_BIT : 0u)); }

// For a normal x, |x| = fraction_of(x) * 2^exponent_of(x), with the fraction in [1, 2).
int exponent_of(float x) { return int(magnitude(x) >> 23) - 127; }
float fraction_of(float x) { return uintBitsToFloat((floatBitsToUint(x) & 0x007fffffu) | 0x3f800000u); }

// 2^n, for n from -126 to 127.
float two_to(int n) { return intBitsToFloat((n + 127) << 23); }

// a * b, in this order. NVIDIA's compiler regroups a chain of products even if it is `precise`, so that x * c * c is 0
// where c * c underflows. It leaves fma alone, and adding -0 changes no value.
float times(float a, float b) {
    precise float result = fma(a, b, -0.0);
    return result;
}
vec2 times(vec2 a, float b) { return vec2(times(a.x, b), times(a.y, b)); }
vec4 times(vec4 a, float b) { return vec4(times(a.xy, b), times(a.zw, b)); }

// x * 2^n for any n, in two steps so that neither factor overflows.
float times_two_to(float x, int n) {
    n = clamp(n, -252, 254);
    return times(times(x, two_to(n >> 1)), two_to(n - (n >> 1)));
}

// The whole number nearest to an x under 2^22 in size, also as an int. Adding a large number rounds x, and leaves the
// int in the sum's low bits; GPUs convert at a fraction of the speed at which they add.
float nearest_whole(float x, out int whole) {
    precise float shifted = x + 12582912.0;
    precise float rounded = shifted - 12582912.0;
    whole = floatBitsToInt(shifted) - 0x4b400000;
    return rounded;
}

// a + b as (the rounded sum, what rounding lost).
vec2 exact_sum(float a, float b) {
    precise float sum = a + b;
    precise float b_part = sum - a;
    precise float error = (a - (sum - b_part)) + (b - b_part);
    return vec2(sum, error);
}

// The same in half the steps, if a is 0 or at least as large as b.
vec2 ordered_sum(float a, float b) {
    precise float sum = a + b;
    precise float error = b - (sum - a);
    return vec2(sum, error);
}

// a * b likewise.
vec2 exact_product(float a, float b) {
#ifdef GL_NV_shader_thread_group
    // Only NVIDIA's compiler has that extension, and its fma rounds once.
    precise float product = times(a, b), error = fma(a, b, -product);
#else
    // GLSL does not promise that, so each factor is cut into halves whose products are exact.
    float a_high = uintBitsToFloat(floatBitsToUint(a) & 0xfffff000u);
    float b_high = uintBitsToFloat(floatBitsToUint(b) & 0xfffff000u);
    precise float a_low = a - a_high, b_low = b - b_high;
    precise float product = a * b;
    precise float error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
#endif
    return vec2(product, error);
}
