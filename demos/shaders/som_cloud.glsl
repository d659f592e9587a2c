#version 410 core
// Places the samples, each coloured by where it is.
uniform sampler2D first; // one position a texel, within -1 to 1
uniform mat4 camera;
uniform float size;
out vec4 tint;

void main() {
    int width = textureSize(first, 0).x;
    vec3 position = texelFetch(first, ivec2(gl_VertexID % width, gl_VertexID / width), 0).xyz;
    tint = vec4(0.58 + 0.5 * position, 0.8);
    gl_Position = camera * vec4(position, 1.0);
    gl_PointSize = size;
}
