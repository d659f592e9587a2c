// An int64 is stored as its low and its high word.
#include "engine/int64.glsl"

Int64 tx_int64_of(uint low, uint high) { return Int64(low, high); }
uvec2 words_of(Int64 x) { return uvec2(x.low, x.high); }
