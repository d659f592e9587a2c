#version 410 core
// Finds each sample's nearest node. GLSL has loops, so
// one pass tries them all.
uniform sampler2D first;  // samples
uniform sampler2D second; // nodes
out vec4 best;            // the winner's place in the map (xy) and its distance (z)

void main() {
    vec3 point = texelFetch(first, ivec2(gl_FragCoord.xy), 0).xyz;
    for (int k = 0; k < 64; ++k) {
        ivec2 node = ivec2(k & 7, k >> 3);
        vec3 gap = point - texelFetch(second, node, 0).xyz;
        if (k == 0 || dot(gap, gap) < best.z) best = vec4((vec2(node) + 0.5) / 8.0, dot(gap, gap), 1.0);
    }
}
