// Points in the midst of the samples' clusters. A work group draws one sample, finds the nearest to it in each of 16
// random sets of 256 others, and takes their mean.
#include "math/float.glsl"

layout(local_size_x = 256) in;

uniform uint rows, depth;

shared float distances[256];
shared uint found[256];

// Multiples of the golden ratio spread evenly over the rows, whatever their order.
uint drawn(uint i) {
    uint row, low;
    umulExtended(i * 0x9e3779b9u, rows, row, low);
    return row;
}

bvec4 finite(vec4 x) { return lessThan(floatBitsToUint(x) & ~SIGN_BIT, uvec4(INFINITY_BITS)); }

// Adds to a mean, which leaves out what is missing.
void add(inout vec4 sum, inout vec4 count, vec4 x) {
    sum += mix(vec4(0.0), x, finite(x));
    count += vec4(finite(x));
}

void main() {
    uint thread = gl_LocalInvocationIndex, seed = drawn(group_number());
    distances[thread] = infinity();
    found[thread] = seed;
    for (uint i = 0u; i < 16u; ++i) {
        uint row = drawn(256u + 16u * thread + i);
        vec4 squares = vec4(0.0), count = vec4(0.0);
        for (uint t = 0u; t < depth; ++t) {
            vec4 gap = samples4(row * depth + t) - samples4(seed * depth + t);
            add(squares, count, gap * gap);
        }
        float mean = dot(squares, vec4(1.0)) / dot(count, vec4(1.0));
        if (is_finite(mean) && mean < distances[thread]) {
            distances[thread] = mean;
            found[thread] = row;
        }
    }
    barrier();
    if (thread >= depth) return;
    vec4 sum = vec4(0.0), count = vec4(0.0);
    for (uint set = 0u; set < 256u; set += 16u) {
        uint nearest = set;
        for (uint i = set; i < set + 16u; ++i) nearest = distances[i] < distances[nearest] ? i : nearest;
        add(sum, count, samples4(found[nearest] * depth + thread));
    }
    write0(group_number() * depth + thread, mix(vec4(0.0), sum / count, finite(sum / count)));
}
