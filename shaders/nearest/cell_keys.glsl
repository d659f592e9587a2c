// Keys that sort samples by their pivots, and then by four bits of the exponent of their distances from them. The last
// four bits go on with the distance, or with GAPS count the missing values.
void kernel(uint texel) {
    ivec4 rank = floatBitsToInt(apart4(texel)) >> 19 & 255;
#ifdef GAPS
    rank = rank & 240 | min(missing4(texel), 15);
#endif
    write0(texel, max(pivot4(texel), 0) << 8 | rank);
}
