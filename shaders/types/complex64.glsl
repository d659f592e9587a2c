// A complex64 is stored as the bits of its real and its imaginary part.
#define Complex64 vec2

vec2 tx_complex64_of(uint x, uint y) { return uintBitsToFloat(uvec2(x, y)); }
uvec2 words_of(vec2 z) { return floatBitsToUint(z); }
