// The second half of a nearest-vector search on the compute back end. A few samples need a whole chunk searched, which
// would keep one thread busy long after all the others had finished; so the work group does those searches together.
#include "pairwise/close_calls.glsl"

layout(local_size_x = 128) in;

shared uvec2 matches[128], found[128];
shared float limits[128];
shared uint queue[128], queued;

void main() {
    uint thread = gl_LocalInvocationIndex, top = 128u * group_number();
    if (thread == 0u) queued = 0u;
    matches[thread] = NO_MATCH;
    barrier();
    if (top + thread < rows) {
        bool skipped;
        limits[thread] = contender_limit(top + thread);
        matches[thread] = search(top + thread, limits[thread], true, skipped);
        if (skipped) queue[atomicAdd(queued, 1u)] = thread; // The order of the queue cannot change any result.
    }
    barrier();

    for (uint i = 0u; i < queued; ++i) {
        uint owner = queue[i];
        uvec2 match = NO_MATCH;
        for (uint chunk = 0u; chunk < chunks; ++chunk) {
            uint end = crowded(top + owner, chunk, limits[owner]) ? min((chunk + 1u) * chunk_nodes, columns) : 0u;
            for (uint node = chunk * chunk_nodes + thread; node < end; node += 128u)
                match = try_node(match, top + owner, node);
        }
        found[thread] = match;
        for (uint gap = 64u; gap > 0u; gap >>= 1) {
            barrier();
            if (thread < gap) found[thread] = nearer(found[thread], found[thread + gap]);
        }
        if (thread == 0u) matches[owner] = nearer(matches[owner], found[0]);
        barrier();
    }

    if (thread < 32u && top + 4u * thread < rows) {
        uvec2 a = matches[4u * thread], b = matches[4u * thread + 1u], c = matches[4u * thread + 2u],
              d = matches[4u * thread + 3u];
        write_matches(top / 4u + thread, uvec4(a.x, b.x, c.x, d.x), uvec4(a.y, b.y, c.y, d.y));
    }
}
