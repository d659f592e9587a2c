// A later pass of a long merge sort on the compute back end. A work group finds which parts of the two runs make its
// 1,024 outputs, and merges them in shared memory as merge.glsl does in the texture.
#include "sort/merge_path.glsl"

layout(local_size_x = 256) in;

uniform uint row_length, run;

shared T tile[1024];
shared uint cuts[2];
bool in_tile = false; // Whether places refer to the tile yet, or still to the texture.

bool overtakes(uint right, uint left) {
    return in_tile ? user(tile[right & 1023u], tile[left & 1023u]) : user(keys(right), keys(left));
}

void main() {
    uint thread = gl_LocalInvocationIndex, index = 1024u * group_number(), count = min(row_length - index, 1024u);
    uint done = index % (2u * run), first = index - done;
    uint middle = min(first + run, row_length), end = min(middle + run, row_length);
    if (thread < 2u) cuts[thread] = merge_path(first, middle, end, done + thread * count);
    barrier();

    // The tile holds the part of the left run, and then that of the right one.
    uint lefts = min(cuts[1] - cuts[0], count);
    uvec2 start = uvec2(first + cuts[0], middle + done - cuts[0] - lefts);
    for (uint i = thread; i < 1024u; i += 256u) tile[i] = keys(i + (i < lefts ? start.x : start.y));
    barrier();
    if (4u * thread >= count) return;

    in_tile = true;
    uint left = merge_path(0u, lefts, count, 4u * thread), right = lefts + 4u * thread - left;
    T4 merged;
    uvec4 source;
    for (int lane = 0; lane < 4; ++lane) {
        bool from_right = left >= lefts || (right < count && overtakes(right, left));
        uint i = from_right ? right++ : left++;
        merged[lane] = tile[i & 1023u];
        source[lane] = i + (from_right ? start.y : start.x);
    }
    write0(index / 4u + thread, merged);
#ifdef ORIGINS
    write1(index / 4u + thread, ivec4(origins(source.x), origins(source.y), origins(source.z), origins(source.w)));
#endif
}
