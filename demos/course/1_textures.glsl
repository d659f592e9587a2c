#version 410 core
// The body of the loop `for each i: result[i] = a * x[i] + y[i]`. The rasterizer is the loop.
uniform sampler2D x;
uniform sampler2D y;
uniform float a;
out vec4 result;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy); // Which texel is this fragment going to write?
    result = a * texelFetch(x, texel, 0) + texelFetch(y, texel, 0);
}
