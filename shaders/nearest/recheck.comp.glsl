// The recheck of a nearest-vector search on the compute back end. A few samples need a whole chunk searched, which
// would keep one thread busy long after all the others had finished; so the work group does those searches together.
#include "nearest/candidates.glsl"

layout(local_size_x = 128) in;

// PARTS threads share each sample's first distance, which is all that most samples need.
const uint SAMPLES = 128u / uint(PARTS);

shared uvec2 matches[SAMPLES], crowds[SAMPLES], found[128];
shared float limits[SAMPLES];
shared vec3 partial[128];
shared uint queue[SAMPLES], queued;

void main() {
    uint thread = gl_LocalInvocationIndex, top = SAMPLES * group_number(), count = min(SAMPLES, rows - top);
    uint own = thread / PARTS, row = min(top + own, rows - 1u);
    if (thread == 0u) queued = 0u;
    Lead lead = lead_of(row);
#if PARTS > 1
    partial[thread] = sums_to(row, lead.span.x, thread % PARTS, PARTS);
    barrier();
    precise vec3 sums = vec3(0.0);
    for (uint i = 0u; i < PARTS; ++i) sums += partial[own * PARTS + i];
    uvec2 leader = uvec2(key_of(sums), lead.span.x);
#else
    uvec2 leader = measure(row, lead.span);
    barrier();
#endif
    if (thread % PARTS == 0u) {
        float limit;
        uvec2 skipped;
        matches[own] = search(row, lead, leader, true, limit, skipped);
        limits[own] = limit;
        crowds[own] = skipped;
        if (skipped.y > 0u && own < count) queue[atomicAdd(queued, 1u)] = own; // Their order cannot change any result.
    }
    barrier();

    for (uint i = 0u; i < queued; ++i) {
        uint owner = queue[i];
        uvec2 match = NO_MATCH;
        for (uint node = crowds[owner].x + thread; node < crowds[owner].y; node += 128u)
            if (crowded(top + owner, node / chunk_nodes, limits[owner])) match = try_node(match, top + owner, node);
        found[thread] = match;
        for (uint gap = 64u; gap > 0u; gap >>= 1) {
            barrier();
            if (thread < gap) found[thread] = nearer(found[thread], found[thread + gap]);
        }
        if (thread == 0u) matches[owner] = nearer(matches[owner], found[0]);
        barrier();
    }

    if (4u * thread < count) {
        uvec2 a = matches[4u * thread], b = matches[4u * thread + 1u], c = matches[4u * thread + 2u],
              d = matches[4u * thread + 3u];
        write_matches(top / 4u + thread, uvec4(a.x, b.x, c.x, d.x), uvec4(a.y, b.y, c.y, d.y));
    }
}
