#version 410 core
// The new node: the weighted samples over their
// weights.
uniform sampler2D first;
out vec4 result;

void main() {
    vec4 sums = texelFetch(first, ivec2(gl_FragCoord.xy), 0);
    result = sums.w > 0.0 ? sums / sums.w : vec4(0.0); // Eight bits can round a weight to nothing.
}
