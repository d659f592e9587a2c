#version 410 core
// Places one point for each texel of the engine's texture of darts.
uniform sampler2D first; // x in red and y in green
uniform float size;
out vec4 tint;

void main() {
    int width = textureSize(first, 0).x;
    vec2 dart = texelFetch(first, ivec2(gl_VertexID % width, gl_VertexID / width), 0).xy;
    tint = dot(dart, dart) < 1.0 ? vec4(0.38, 0.69, 1.0, 0.9) : vec4(1.0, 0.73, 0.33, 0.9);
    gl_Position = vec4(2.0 * dart - 1.0, 0.0, 1.0);
    gl_PointSize = size;
}
