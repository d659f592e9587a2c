// The first bounds of a pruned search on the compute back end. A work group takes 128 samples through a chunk of nodes,
// 128 at a time, and each thread has eight of both. One stage is so short that it fits shared memory whole.
#include "nearest/sketches.glsl"

layout(local_size_x = 256) in;

uniform uint first_row, rows, octets; // `octets` is the texels that each sample's bounds take: a multiple of 16.
uniform uint chunk_octets, chunks;
uniform uint row_shift, sketch_shift, bound_shift;

// [coordinate][group of four], with the even groups before the odd ones. Flipping bits of the group keeps the threads
// that store one sketch off each other's memory banks.
shared vec4 all_samples[32 * 32], all_nodes[32 * 32];

uint slot(uint coordinate, uint group) { return 32u * coordinate + (group ^ coordinate % STAGE); }

// For each four of a thread's samples, against each four of its nodes, a column for each sample.
mat4 low[2], high[2];

void multiply(uint k, uvec2 own) {
    vec4 a = all_nodes[slot(k, own.x)], b = all_nodes[slot(k, own.x) + 16u];
    vec4 p = all_samples[slot(k, own.y)], q = all_samples[slot(k, own.y) + 16u];
    low[0] += outerProduct(a, p);
    high[0] += outerProduct(b, p);
    high[1] += outerProduct(b, q);
    low[1] += outerProduct(a, q);
}

void main() {
    uint thread = gl_LocalInvocationIndex, top = first_row + group_number() / chunks * 128u;
    uint first = group_number() % chunks * chunk_octets, end = min(first + chunk_octets, octets);
    // This thread's eight nodes and its eight samples.
    uvec2 own = uvec2((thread & 7u) | (thread >> 4 & 8u), thread >> 3 & 15u);
    // It loads one texel from each sketch of a group.
    uint texel = thread % STAGE, group = thread / STAGE, place = group / 2u + group % 2u * 16u;
    vec4 factors = -2.0 * level_scale(lowered(squares4(top / 4u + group)));
    vec4 own_squares[2] =
        vec4[](lowered(squares4(top / 4u + 2u * own.y)), lowered(squares4(top / 4u + 2u * own.y + 1u)));

    for (uint octet = first; octet < end; octet += 16u) {
        for (uint layer = 0u; layer < LAYERS; ++layer) {
            bool fresh = LAYERS > 1u || octet == first;
            mat4 samples, nodes;
            for (uint i = 0u; i < 4u; ++i) {
                uint row = top + 4u * group + i, node = 8u * octet + 4u * group + i;
                uint t = layer * layer_size() + texel;
                nodes[i] = uintBitsToFloat(node_sketches4(sketch_place(node, t, sketch_shift)));
                if (fresh) samples[i] = uintBitsToFloat(sketches4(sketch_place(row, t, row_shift)));
            }
            if (layer == 0u) {
                vec4 a = lowered(node_squares4(2u * (octet + own.x))),
                     b = lowered(node_squares4(2u * (octet + own.x) + 1u));
                for (uint j = 0u; j < 2u; ++j) {
                    vec4 scales = level_scale(own_squares[j]), starts = own_squares[j] * scales + LEVEL_OF_ZERO;
                    for (int i = 0; i < 4; ++i)
                        low[j][i] = a * scales[i] + starts[i], high[j][i] = b * scales[i] + starts[i];
                }
            }
            barrier();
            for (uint i = 0u; i < 4u; ++i) {
                all_nodes[slot(STAGE * i + texel, place)] = transpose(nodes)[i];
                if (fresh) all_samples[slot(STAGE * i + texel, place)] = factors * transpose(samples)[i];
            }
            barrier();
            for (uint k = 0u; k < 32u; k += STAGE)
                for (uint i = 0u; i < STAGE; ++i) multiply(k + i, own);
        }
        for (uint j = 0u; j < 2u; ++j) {
            for (uint i = 0u; i < 4u; ++i) {
                uint row = top - first_row + 8u * own.y + 4u * j + i;
                if (row < rows)
                    write0(in_strips(row * octets + octet + own.x, bound_shift), eight_levels(low[j][i], high[j][i]));
            }
        }
    }
}
