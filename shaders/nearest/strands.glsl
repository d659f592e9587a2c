// A screen of the compute back end deals the nodes out to 16 strands, four at a time. It tells which strands have a
// score close to a chunk's best, so that a near tie seldom needs more than two of them searched.

const uint ALL_STRANDS = 0xffffu;

float margin;

// Any margin is correct. This one covers the rounding errors of all but the samples that lie far from every node.
void find_margin() {
#ifdef DOT
    precise float found = float(4u * depth + 12u) * 4e-7 * reach(0u);
#else
    precise float found = float(4u * depth + 12u) * 2e-7 + 1.0;
#endif
    margin = found;
}

// The worst score that counts as close to the best.
float close_to(float best) {
#ifdef DOT
    precise float worst = best + margin;
#else
    precise float worst = best * margin;
#endif
    return worst;
}

// The i-th of the nodes that lie in the given strands.
uint node_in(uint strands, uint i) {
    if (strands == ALL_STRANDS) return i;
    uint turn = i / 4u, count = uint(bitCount(strands));
    for (uint skip = turn % count; skip > 0u; --skip) strands &= strands - 1u;
    return turn / count * 64u + 4u * uint(findLSB(strands)) + i % 4u;
}
