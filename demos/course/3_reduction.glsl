#version 410 core
// Each fragment adds the 2 x 2 block of texels that lies under it.
uniform sampler2D first;
out vec4 result;

vec4 at(int right, int up) { return texelFetch(first, 2 * ivec2(gl_FragCoord.xy) + ivec2(right, up), 0); }

void main() { result = (at(0, 0) + at(1, 0)) + (at(0, 1) + at(1, 1)); }
