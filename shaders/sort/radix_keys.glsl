// A radix sort moves codes: unsigned integers that order as the elements do, and that keep all of their bits. Elements
// that tie, as the two zeros and all NaNs do, have different codes but the same digits.

uniform uint mirror;    // For floats all bits but the sign, as the negative ones run backwards. Otherwise 0.
uniform uint least;     // The mirrored bits of the least element, whose code is 0. Negative NaNs wrap round to the top.
uniform uint last_code; // Greater codes tie.
uniform uint reverse;   // All ones in a descending sort, and otherwise 0.

const uint NEGATIVE_ZERO = 0x7f800000u; // Its code, which is one less than that of +0.

uint encode(uint bits) { return (bits ^ (uint(int(bits) >> 31) & mirror)) - least; }
uvec4 decode(uvec4 codes) { return (codes + least) ^ (uvec4(ivec4(codes + least) >> 31) & mirror); }

// The code that fills up a tile. Its digits are the greatest, so a stable sort leaves it at the end.
uint filler() { return ~reverse; }

uint digit_of(uint code, uint shift, uint mask) {
    if (code > last_code) code = ~0u;
#ifndef FROM_STRIPS // Only the first pass sees the bit in which the zeros differ.
    if (code == NEGATIVE_ZERO) code |= mirror & 1u;
#endif
    return (code >> shift ^ reverse) & mask;
}
