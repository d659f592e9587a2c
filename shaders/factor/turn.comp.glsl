// Applies the rotations of rotations.comp.glsl to a tile of 32 x 32: to its rows, and in the first `paired` tiles of a
// row also to its columns. Each thread makes one texel.
#include "factor/tournament.glsl"

layout(local_size_x = 256) in;

uniform uint paired;

shared float factors[32][33];
shared float tile[32][32];

// x + left right, where each thread brings one texel of both. The right one may come transposed.
vec4 plus_product(vec4 x, vec4 left, vec4 right, bool transposed) {
    uint i = gl_LocalInvocationIndex >> 3, j = 4u * (gl_LocalInvocationIndex & 7u);
    for (uint c = 0u; c < 4u; ++c) {
        factors[i][j + c] = left[c];
        tile[transposed ? j + c : i][transposed ? i : j + c] = right[c];
    }
    barrier();
    vec4 total = vec4(0.0);
    for (uint k = 0u; k < 32u; ++k)
        total = fma(vec4(factors[i][k]), vec4(tile[k][j], tile[k][j + 1u], tile[k][j + 2u], tile[k][j + 3u]), total);
    barrier();
    precise vec4 sum = x + total;
    return sum;
}

void main() {
    uint thread = gl_LocalInvocationIndex, pairs = side / 32u, across = row_texels / 8u;
    uint band = group_number() / across, other = group_number() % across, matrix = band / pairs;
    uint texel = (matrix * side + row_of(band % pairs, thread >> 3)) * row_texels +
                 (other < paired ? row_of(other, 4u * (thread & 7u)) / 4u : 8u * other + (thread & 7u));
    vec4 x = rows4(texel), left = changes4(256u * band + thread);
    vec4 right = changes4(256u * (matrix * pairs + other) + thread);
    x = plus_product(x, left, x, false);
    if (other < paired) x = plus_product(x, x, right, true);
    write0(texel, x);
}
