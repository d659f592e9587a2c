#version 410 core
// Scatter: each input texel becomes a point. A vertex shader, unlike a fragment shader, chooses where it lands.
uniform sampler2D first;
uniform mat2 motion;
out vec4 tint;

void main() {
    ivec2 size = textureSize(first, 0);
    ivec2 texel = ivec2(gl_VertexID % size.x, gl_VertexID / size.x);
    tint = texelFetch(first, texel, 0);
    gl_Position = vec4(motion * (2.0 * (vec2(texel) + 0.5) / vec2(size) - 1.0), 0.0, 1.0);
}
