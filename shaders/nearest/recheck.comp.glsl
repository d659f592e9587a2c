// The recheck of a nearest-vector search on the compute back end. A few samples need a whole chunk searched, which
// would keep one thread busy long after all the others had finished; so the work group does those searches together.
#include "nearest/candidates.glsl"
#include "nearest/strands.glsl"

layout(local_size_x = 128) in;

// PARTS threads share each sample's first distance, which is all that most samples need.
const uint SAMPLES = 128u / uint(PARTS);

shared uvec2 matches[SAMPLES], crowds[SAMPLES];
shared uint crowd_strands[SAMPLES], crowd_keys[SAMPLES], crowd_nodes[SAMPLES];
shared float limits[SAMPLES];
shared vec3 partial[128];
shared uint queue[SAMPLES], queued;

// The strands in which a sample's crowded chunks have their candidates.
uint strands_of(uint row, uvec2 crowd, float limit) {
    uint found = 0u;
    find_margin();
    for (uint chunk = crowd.x / chunk_nodes; chunk * chunk_nodes < crowd.y; ++chunk) {
        bool told = is_finite(limit) && limit <= close_to(best_in(row, chunk));
        if (crowded(row, chunk, limit)) found |= told ? strands_in(row, chunk) : ALL_STRANDS;
    }
    return found == 0u || bitCount(found) > 8 ? ALL_STRANDS : found;
}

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
        crowd_strands[own] = strands_of(row, skipped, limit);
        crowd_keys[own] = NO_MATCH.x;
        crowd_nodes[own] = NO_MATCH.y;
        if (skipped.y > 0u && own < count) queue[atomicAdd(queued, 1u)] = own; // Their order cannot change any result.
    }
    barrier();

    for (uint i = 0u; i < queued; ++i) {
        uint owner = queue[i];
        uvec2 match = NO_MATCH;
        for (uint turn = thread;; turn += 128u) {
            uint node = crowds[owner].x + node_in(crowd_strands[owner], turn);
            if (node >= crowds[owner].y) break;
            if (crowded(top + owner, node / chunk_nodes, limits[owner])) match = try_node(match, top + owner, node);
        }
        // The least key, and then the lowest node that has it.
        if (match.x < FAR) atomicMin(crowd_keys[owner], match.x);
        barrier();
        if (match.x < FAR && match.x == crowd_keys[owner]) atomicMin(crowd_nodes[owner], match.y);
    }
    barrier();
    if (thread < SAMPLES) matches[thread] = nearer(matches[thread], uvec2(crowd_keys[thread], crowd_nodes[thread]));
    barrier();

    if (4u * thread < count) {
        uvec2 a = matches[4u * thread], b = matches[4u * thread + 1u], c = matches[4u * thread + 2u],
              d = matches[4u * thread + 3u];
        write_matches(top / 4u + thread, uvec4(a.x, b.x, c.x, d.x), uvec4(a.y, b.y, c.y, d.y));
    }
}
