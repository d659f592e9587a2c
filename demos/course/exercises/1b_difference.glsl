#version 410 core
// Exercise 1b: result[i] = x[i + 1] - x[i], where the element after the last is the first.
uniform sampler2D first;
out vec4 result;

// This is right for three values in each texel. Where is the neighbour of the fourth?
void main() {
    vec4 here = texelFetch(first, ivec2(gl_FragCoord.xy), 0);
    result = here.yzwx - here;
}
