// The screen on the fragment back end, where fetches are what costs. A fragment takes 8 samples against 16 nodes at a
// time, so for each feature 6 fetches feed 128 multiply-adds. Four of its samples are from the first half of a band
// and four from the second, and each half has its own two render targets. The samples come from turn.glsl, with
// one feature of four samples in a texel, so that neighbouring fragments fetch neighbouring texels. The nodes come
// transposed in blocks, each of QUADS groups of four. A GPU with few registers takes a single group, or it would spill.
#include "nearest/scores.glsl"

// So many fragments, as a power of two, make a band. It takes its samples through every chunk before the next band
// begins, so they stay in the cache.
uniform uint band_bits;

mat4 upper[QUADS], lower[QUADS]; // A column for each node.

// Each feature is fetched while the one before it is multiplied.
uint left_texel, right_texel;
vec4 upper_in_flight, lower_in_flight, right_in_flight[QUADS];

void fetch_samples() {
    upper_in_flight = left4(left_texel);
    lower_in_flight = left4(left_texel + (4u * depth << band_bits));
    left_texel += 1u << band_bits;
}

void multiply_quad(uint j, vec4 upper_rows, vec4 lower_rows) {
    // A twentieth of the speed depends on this order, in which each node meets all eight samples in turn.
    for (int i = 0; i < 4; ++i) {
        upper[j][i] = pair(upper[j][i], upper_rows, right_in_flight[j][i]);
        lower[j][i] = pair(lower[j][i], lower_rows, right_in_flight[j][i]);
    }
    right_in_flight[j] = right4(right_texel + j);
}

void multiply_feature() {
    vec4 upper_rows = upper_in_flight, lower_rows = lower_in_flight;
    fetch_samples();
    // Compilers leave long loops rolled, and an array that such a loop indexes cannot stay in registers.
    multiply_quad(0u, upper_rows, lower_rows);
    if (QUADS == 4u) {
        multiply_quad(1u % QUADS, upper_rows, lower_rows);
        multiply_quad(2u % QUADS, upper_rows, lower_rows);
        multiply_quad(3u % QUADS, upper_rows, lower_rows);
    }
    right_texel += QUADS;
}

void multiply_block(uint first_texel, uint node) {
    for (uint j = 0u; j < QUADS; ++j) {
        upper[j] = lower[j] = transpose(four_times(first_scores(node + 4u * j)));
        right_in_flight[j] = right4(node * depth + j);
    }
    left_texel = first_texel;
    right_texel = node * depth + QUADS;
    fetch_samples();
#ifdef GL_NV_gpu_shader5
    // Other forms of this loop are a sixth slower on NVIDIA's GPUs, or more. Mesa's compilers spill with this one.
    for (uint lap = 0u; lap < 2u * depth; ++lap) {
        multiply_feature();
        multiply_feature();
    }
#else
    uint feature = 0u;
    do multiply_feature();
    while (++feature < 4u * depth);
#endif
}

void enter_block(inout BestTwo s, mat4 scores, uint row, uint node) {
    mat4 turned = by_node(transpose(scores), row, node);
    if (GROUP == 4u) {
        enter(s, least_of(turned), ivec4(node));
    } else {
        for (int i = 0; i < 4; ++i) enter(s, turned[i], ivec4(node) + i);
    }
}

// How far the second best is behind the best, rounded down to 16 bits, and then the winner's place in the chunk.
ivec4 rest_of(BestTwo s, uint first) {
    return (floatBitsToInt(s.second - s.best) & ~0xffff) | (s.winner - int(first) & 0xffff);
}

void kernel(uint texel) {
    uint line = texel >> band_bits, band = line / chunks, first = (line - band * chunks) * chunk_nodes;
    uint within = texel - (line << band_bits), top = 4u * ((2u * band << band_bits) + within);
    uint bottom = top + (4u << band_bits), end = top < rows ? min(first + chunk_nodes, columns) : 0u;
    BestTwo above = no_best_two(), below = no_best_two();
    for (uint node = first; node < end; node += 4u * QUADS) {
        multiply_block((8u * band * depth << band_bits) + within, node);
        for (uint j = 0u; j < QUADS; ++j) {
            enter_block(above, upper[j], top, node + 4u * j);
            enter_block(below, lower[j], bottom, node + 4u * j);
        }
    }
    write0(texel, above.best);
    write1(texel, rest_of(above, first));
    write2(texel, below.best);
    write3(texel, rest_of(below, first));
}
