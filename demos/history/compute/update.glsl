#version 430 core
// A work group moves one node. It weighs, sums and
// divides with no texture in between.
layout(local_size_x = 32, local_size_y = 32) in;
uniform sampler2D first;  // samples, with 1 in w to sum the weights
uniform sampler2D second; // winners
uniform float falloff;
layout(binding = 0) writeonly uniform image2D result;
shared vec4 partial[1024];

void main() {
    vec2 node = (vec2(gl_WorkGroupID.xy) + 0.5) / 8.0;
    int side = textureSize(first, 0).x;
    vec4 total = vec4(0.0);
    for (int y = int(gl_LocalInvocationID.y); y < side; y += 32) {
        for (int x = int(gl_LocalInvocationID.x); x < side; x += 32) {
            vec2 gap = node - texelFetch(second, ivec2(x, y), 0).xy;
            total += exp2(falloff * dot(gap, gap)) * texelFetch(first, ivec2(x, y), 0);
        }
    }
    uint me = gl_LocalInvocationIndex;
    partial[me] = total;
    for (uint reach = 512u; reach > 0u; reach >>= 1) {
        barrier();
        if (me < reach) partial[me] += partial[me + reach];
    }
    if (me == 0u) imageStore(result, ivec2(gl_WorkGroupID.xy), partial[0] / partial[0].w);
}
