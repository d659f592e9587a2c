// A complex128 is stored as the two words of its real part, and the two of its imaginary part.
#define Complex128 dvec2

dvec2 tx_complex128_of(uint x_low, uint x_high, uint y_low, uint y_high) {
    return dvec2(packDouble2x32(uvec2(x_low, x_high)), packDouble2x32(uvec2(y_low, y_high)));
}
uvec4 words_of(dvec2 z) { return uvec4(unpackDouble2x32(z.x), unpackDouble2x32(z.y)); }
dvec2 tx_complex128_of(uvec4 words) { return tx_complex128_of(words.x, words.y, words.z, words.w); }
uvec4 words_of(uvec4 words) { return words; }
