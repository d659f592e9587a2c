#version 430 core
// Exercise 9a: the running totals of a row of 256 texels, in one dispatch of one work group.
layout(local_size_x = 256) in;
uniform sampler2D first;
layout(binding = 0) writeonly uniform image2D result;
shared vec4 totals[256];

void main() {
    int me = int(gl_LocalInvocationIndex);
    totals[me] = texelFetch(first, ivec2(me, 0), 0);
    // This is only the first pass of the scan in lesson 6.
    barrier();
    imageStore(result, ivec2(me, 0), totals[me] + (me >= 1 ? totals[me - 1] : vec4(0.0)));
}
