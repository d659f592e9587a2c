#version 410 core
// Exercise 1b: result[i] = x[i + 1] - x[i], where the element after the last is the first.
uniform sampler2D first;
out vec4 result;

void main() {
    ivec2 size = textureSize(first, 0), texel = ivec2(gl_FragCoord.xy);
    // The next texel may be at the start of the next row, so go through the flat index.
    int next = (texel.y * size.x + texel.x + 1) % (size.x * size.y);
    vec4 here = texelFetch(first, texel, 0);
    result = vec4(here.yzw, texelFetch(first, ivec2(next % size.x, next / size.x), 0).x) - here;
}
