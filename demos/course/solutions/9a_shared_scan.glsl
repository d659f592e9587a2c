#version 430 core
// Exercise 9a: the running totals of a row of 256 texels, in one dispatch of one work group.
layout(local_size_x = 256) in;
uniform sampler2D first;
layout(binding = 0) writeonly uniform image2D result;
shared vec4 totals[256];

void main() {
    int me = int(gl_LocalInvocationIndex);
    totals[me] = texelFetch(first, ivec2(me, 0), 0);
    // The barriers do the work of ping and pong: all threads read, and only then do any write.
    for (int reach = 1; reach < 256; reach *= 2) {
        barrier();
        vec4 earlier = me >= reach ? totals[me - reach] : vec4(0.0);
        barrier();
        totals[me] += earlier;
    }
    imageStore(result, ivec2(me, 0), totals[me]);
}
