// What sorted_sums.glsl needs to know of two rows, in one texel: for each, where it is and the bits of its weight.

ivec2 entry(int i) { return ivec2(order(i), floatBitsToInt(weights(order(i), 0))); }

ivec4 kernel(int pair) { return ivec4(entry(2 * pair), entry(2 * pair + 1)); }
