#version 410 core
// Places the ends of the net's lines. Each node has four vertices: a line to its right, and a line below it.
uniform sampler2D first; // each node's colour, which is its position moved into 0 to 1
uniform mat4 camera;
out vec4 tint;

void main() {
    ivec2 size = textureSize(first, 0);
    int node = gl_VertexID / 4, end = gl_VertexID % 4;
    ivec2 cell = ivec2(node % size.x, node / size.x) + ivec2(end == 1, end == 3);
    vec3 colour = texelFetch(first, min(cell, size - 1), 0).rgb;
    gl_Position = camera * vec4(2.0 * colour - 1.0, 1.0);
    tint = vec4(1.0, 1.0, 1.0, clamp(2.3 - 0.45 * gl_Position.w, 0.25, 0.95)); // Far lines fade.
}
