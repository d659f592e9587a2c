// Which nodes a work group of the narrow screen must visit, given how far its samples are from their pivot.
//
// Let r be the node nearest to the pivot p, and d = w - r the step from it to another node w. For a sample x,
//     |x - w|^2 - |x - r|^2 = |d|^2 + 2 d.(r - p) - 2 d.(x - p),
// and where that is positive, w cannot win. The last term is at most 2 |d| |x - p|. A sample that lacks q features
// loses q terms of each of the other two sums, which by Hoelder's inequality are at most q^(3/4) times the 4-norm of
// the positive terms. leads.comp.glsl leaves the two sums and their 4-norms in a texel for each pivot and node.

uniform bool sorted; // Whether the samples are taken cell by cell. If not, all nodes are visited.

// The groups of four nodes to visit, as bits and as a list in order.
shared uint wanted[64], visits[2048], visit_count;
// The most that any sample has: the bits of its squared distance from the pivot, and its missing values.
shared uint most_apart, most_missing;

bool loses(vec4 lead, float radius, float lacking) {
    // The length of d in the known features lies in a range, and this is the worst length there.
    float step = min(max(radius, sqrt(max(lead.x - lacking * lead.z, 0.0))), sqrt(lead.x));
    return step * (step - 2.0 * radius) + lead.y - lacking * lead.w > 0.0;
}

// Lists the visits among the nodes from `first` up to `end`. Each thread gives the most that its own samples have.
void list_visits(uint cell, uint first, uint end, uint apart, uint missing) {
    uint thread = gl_LocalInvocationIndex, quads = (end - first + 3u) / 4u;
    if (thread < 64u) wanted[thread] = 0u;
    if (thread == 0u) most_apart = most_missing = 0u;
    barrier();
    if (sorted) atomicMax(most_apart, apart);
    if (sorted && missing > 0u) atomicMax(most_missing, missing);
    barrier();
    float radius = 1.001 * sqrt(uintBitsToFloat(most_apart)) + 1e-17;
    float lacking = 1.001 * sqrt(float(most_missing) * sqrt(float(most_missing)));
    for (uint quad = thread; quad < quads; quad += gl_WorkGroupSize.x) {
        bool visited = !sorted || most_apart >= INFINITY_BITS;
        if (!visited) {
            uvec4 at = cell * columns + min(consecutive(first + 4u * quad), end - 1u);
            mat4 four = mat4(leads4(at.x), leads4(at.y), leads4(at.z), leads4(at.w));
            for (int i = 0; i < 4; ++i) visited = visited || !loses(four[i], radius, lacking);
        }
        if (visited) atomicOr(wanted[quad >> 5], 1u << (quad & 31u));
    }
    barrier();
    if (32u * thread < quads) {
        uint count = 0u;
        for (uint i = 0u; i < thread; ++i) count += uint(bitCount(wanted[i]));
        for (uint rest = wanted[thread]; rest != 0u; rest &= rest - 1u)
            visits[count++] = first / 4u + 32u * thread + uint(findLSB(rest));
        if (32u * thread + 32u >= quads) visit_count = count;
    }
    barrier();
}

// The i-th group to visit, or any group after the last.
uint visit(uint i) { return i < visit_count ? visits[i] : 0u; }
