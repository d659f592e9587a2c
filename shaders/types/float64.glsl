// A float64 is stored as its low and its high word.
double tx_float64_of(uint low, uint high) { return packDouble2x32(uvec2(low, high)); }
uvec2 words_of(double x) { return unpackDouble2x32(x); }
double tx_float64_of(uvec2 words) { return packDouble2x32(words); }
uvec2 words_of(uvec2 words) { return words; }
