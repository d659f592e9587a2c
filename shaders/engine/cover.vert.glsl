#version 410 core
// One triangle that covers the viewport, so that the rasterizer runs the fragment shader once for each texel. From
// vertex 4 on it is half as large: that one covers a quarter of the viewport, and needs no clipping.
void main() {
    float side = gl_VertexID < 4 ? 4.0 : 2.0;
    gl_Position = vec4(side * vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) - 1.0, 0.0, 1.0);
}
