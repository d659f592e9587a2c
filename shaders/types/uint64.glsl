// A uint64 is stored as its low and its high word.
#include "engine/int64.glsl"

UInt64 tx_uint64_of(uint low, uint high) { return UInt64(low, high); }
uvec2 words_of(UInt64 x) { return uvec2(x.low, x.high); }
