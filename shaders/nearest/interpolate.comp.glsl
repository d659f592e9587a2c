// The interpolated screen on the compute back end. What all samples need of the columns passes through shared memory.
#include "nearest/blend.glsl"

layout(local_size_x = 128) in;

const uint ROOM = 256u; // No fewer than the bands.
shared vec4 all_shares[ROOM], factors[ROOM], biases[ROOM];

void main() {
    uint thread = gl_LocalInvocationIndex, texel = 128u * group_number() + thread;
    uint row = texel, band = coordinate(row, bands), at_once = ROOM / max(bands.x, ACROSS);
    blend_down(row, band);
    for (uint first = 0u; first < chunk_nodes; first += at_once) {
        barrier();
        for (uint i = thread; i < ROOM; i += 128u) {
            all_shares[i] = across4(first * ACROSS + i);
            factors[i] = factor4(first * bands.x + i);
            biases[i] = bias4(first * bands.x + i);
        }
        barrier();
        for (uint i = 0u; i < min(at_once, chunk_nodes - first); ++i) {
            vec4 shares[ACROSS];
            for (uint j = 0u; j < ACROSS; ++j) shares[j] = all_shares[i * ACROSS + j];
            blend_across(first + i, shares, factors[i * bands.x + band], biases[i * bands.x + band]);
        }
    }
    if (texel < output_texels) write_best_two(texel, band);
}
