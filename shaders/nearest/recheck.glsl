// The recheck of a nearest-vector search: each sample measures its candidates directly.
// An invocation has one sample and fills its texel with the answer, as four would use up llvmpipe's loop iterations.
#include "nearest/candidates.glsl"

void kernel(uint texel) {
    uint row = min(texel, rows - 1u);
    Lead lead = lead_of(row);
    float limit;
    uvec2 skipped, match = search(row, lead, measure(row, lead.span), false, limit, skipped);
    write_matches(texel, match.xxxx, match.yyyy);
}
