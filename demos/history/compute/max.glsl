#version 430 core
// A work group finds the maximum of 64 x 64 texels,
// through shared memory.
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D first;
layout(binding = 0) writeonly uniform image2D result;
shared vec4 partial[256];

// Past the edge, the edge is read again, which cannot change a maximum.
vec4 read(ivec2 at) { return texelFetch(first, min(at, textureSize(first, 0) - 1), 0); }

void main() {
    ivec2 start = 64 * ivec2(gl_WorkGroupID.xy) + ivec2(gl_LocalInvocationID.xy);
    vec4 most = read(start);
    for (int i = 1; i < 16; ++i) most = max(most, read(start + 16 * ivec2(i & 3, i >> 2)));
    uint me = gl_LocalInvocationIndex;
    partial[me] = most;
    for (uint reach = 128u; reach > 0u; reach >>= 1) {
        barrier();
        if (me < reach) partial[me] = max(partial[me], partial[me + reach]);
    }
    if (me == 0u) imageStore(result, ivec2(gl_WorkGroupID.xy), partial[0]);
}
