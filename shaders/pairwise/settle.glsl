// The second half of a nearest-vector search: each sample measures its contenders directly.
// An invocation has one sample and fills its texel with the answer, as four would use up llvmpipe's loop iterations.
#include "pairwise/close_calls.glsl"

void kernel(uint row) {
    bool skipped;
    uvec2 match = search(min(row, rows - 1u), contender_limit(min(row, rows - 1u)), false, skipped);
    write_matches(row, match.xxxx, match.yyyy);
}
