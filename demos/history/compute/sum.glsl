#version 430 core
// A work group sums 64 x 64 texels. Its threads meet in
// shared memory, so the levels of the tree need no
// passes of their own.
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D first;
layout(binding = 0) writeonly uniform image2D result;
shared vec4 partial[256];

void main() {
    ivec2 start = 64 * ivec2(gl_WorkGroupID.xy) + ivec2(gl_LocalInvocationID.xy);
    vec4 total = vec4(0.0);
    for (int i = 0; i < 16; ++i) {
        ivec2 at = start + 16 * ivec2(i & 3, i >> 2);
        if (all(lessThan(at, textureSize(first, 0)))) total += texelFetch(first, at, 0);
    }
    uint me = gl_LocalInvocationIndex;
    partial[me] = total;
    for (uint reach = 128u; reach > 0u; reach >>= 1) {
        barrier();
        if (me < reach) partial[me] += partial[me + reach];
    }
    if (me == 0u) imageStore(result, ivec2(gl_WorkGroupID.xy), partial[0]);
}
