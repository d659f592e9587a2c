// The first pass of a long merge sort on the compute back end: a work group sorts 2,048 keys in shared memory. In each
// round, every key bisects the neighbouring run to learn its place in the merged one.
layout(local_size_x = 512) in;

uniform uint row_length;
uniform uint first_origin;

shared T tile[2048];
shared int origins[2048];

void main() {
    uint thread = gl_LocalInvocationIndex, first = 2048u * group_number(), count = min(row_length - first, 2048u);
    // A thread keeps its four keys, and follows their places.
    T4 own = keys4(first / 4u + thread);
    uvec4 places = consecutive(4u * thread);
    for (int i = 0; i < 4; ++i) tile[places[i]] = own[i], origins[places[i]] = 0;
    barrier();

    for (uint run = 1u; run < count; run *= 2u) {
        uvec4 other = (places ^ run) & ~(run - 1u), before = uvec4(0u);
        uvec4 size = min(uvec4(run), count - min(other, count));
        for (uint stride = run; stride > 0u; stride >>= 1) {
            for (int i = 0; i < 4; ++i) {
                T key = tile[(other[i] + before[i] + stride - 1u) & 2047u];
                bool precedes = other[i] < places[i] ? !user(own[i], key) : user(key, own[i]); // Ties keep their order.
                before[i] += precedes && before[i] + stride <= size[i] ? stride : 0u;
            }
        }
        barrier();
        for (int i = 0; i < 4; ++i) {
            if (4u * thread + uint(i) >= count) continue;
            places[i] = (places[i] & ~run) + before[i];
            tile[places[i]] = own[i];
        }
        barrier();
    }

    for (int i = 0; i < 4; ++i) origins[places[i]] = int(first_origin + first + 4u * thread) + i;
    barrier();
    uvec4 at = consecutive(4u * thread);
    if (at.x >= count) return;
    write0(first / 4u + thread, T4(tile[at.x], tile[at.y], tile[at.z], tile[at.w]));
#ifdef ORIGINS
    write1(first / 4u + thread, ivec4(origins[at.x], origins[at.y], origins[at.z], origins[at.w]));
#endif
}
