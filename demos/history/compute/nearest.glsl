#version 430 core
// Finds each sample's nearest node. A work group
// fetches the map once, into shared memory.
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D first;  // samples
uniform sampler2D second; // nodes
layout(binding = 0) writeonly uniform image2D result;
shared vec3 nodes[64];

void main() {
    nodes[gl_LocalInvocationIndex] = texelFetch(second, ivec2(gl_LocalInvocationID.xy), 0).xyz;
    barrier();
    vec3 point = texelFetch(first, ivec2(gl_GlobalInvocationID.xy), 0).xyz;
    vec4 best = vec4(0.0);
    for (int k = 0; k < 64; ++k) {
        vec3 gap = point - nodes[k];
        if (k == 0 || dot(gap, gap) < best.z) best = vec4((vec2(k & 7, k >> 3) + 0.5) / 8.0, dot(gap, gap), 1.0);
    }
    imageStore(result, ivec2(gl_GlobalInvocationID.xy), best);
}
