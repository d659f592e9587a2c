#version 410 core
// One triangle that covers the viewport, so that the rasterizer runs the fragment shader once for each texel.
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0.0, 1.0); }
