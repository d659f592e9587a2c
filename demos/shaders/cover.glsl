#version 410 core
// One triangle so large that it covers the target, so the fragment shader runs once for every texel.

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1); // (0, 0), (1, 0), (0, 1)
    gl_Position = vec4(4.0 * corner - 1.0, 0.0, 1.0);
}
