#version 410 core
// The mean of 2 x 2 texels. Means stay within 0 to 1,
// which every format can hold.
uniform sampler2D first;
out vec4 result;

void main() {
    ivec2 corner = 2 * ivec2(gl_FragCoord.xy);
    vec4 a = texelFetch(first, corner, 0);
    vec4 b = texelFetch(first, corner + ivec2(1, 0), 0);
    vec4 c = texelFetch(first, corner + ivec2(0, 1), 0);
    vec4 d = texelFetch(first, corner + ivec2(1, 1), 0);
    result = 0.25 * ((a + b) + (c + d));
}
