// For each pivot and node, what visits.glsl needs to tell that the node cannot win near the pivot. The node's rival is
// the node nearest to the pivot. A work group has one pivot.
#include "math/float.glsl"

layout(local_size_x = 256) in;

uniform uint columns, depth;

shared vec4 pivot[16], rival[16];
shared float least[256];
shared uint nearest[256];

// A node with no direction is NaN, so it is no rival and is never left out.
float node_factor(uint node) {
#ifdef FACTORS
    return node_factors(node);
#else
    return 1.0;
#endif
}

// Four texels are in flight together.
void fetch_texels(uint node, uint t, out vec4 w[4]) {
    for (uint i = 0u; i < 4u; ++i) w[i] = t + i < depth ? nodes4(node * depth + t + i) * node_factor(node) : vec4(0.0);
}

float squared_distance(uint node) {
    vec4 w[4], squares = vec4(0.0);
    for (uint t = 0u; t < depth; t += 4u) {
        fetch_texels(node, t, w);
        for (uint i = 0u; i < 4u; ++i) squares += (w[i] - pivot[t + i]) * (w[i] - pivot[t + i]);
    }
    return dot(squares, vec4(1.0));
}

// The 4-norm of terms that were divided by `unit` before their fourth powers were summed.
float four_norm(vec4 fourths, float unit) { return unit * sqrt(sqrt(dot(fourths, vec4(1.0)))); }

vec4 lead_over(uint node) {
    float own = squared_distance(node), scale = 1.0 / own;
    vec4 w[4], between = vec4(0.0), step_fourths = vec4(0.0), rest_fourths = vec4(0.0);
    for (uint t = 0u; t < depth; t += 4u) {
        fetch_texels(node, t, w);
        for (uint i = 0u; i < 4u; ++i) {
            vec4 gap = w[i] - rival[t + i];
            vec4 a = gap * gap * scale, b = max(2.0 * gap * (rival[t + i] - pivot[t + i]), 0.0) * scale;
            between += gap * gap;
            step_fourths += a * a * (a * a);
            rest_fourths += b * b * (b * b);
        }
    }
    // The margins are several times what rounding and underflow can do, here and in the test.
    float apart = dot(between, vec4(1.0)) + 1e-34, rest = 0.9997 * own - least[0] - apart;
#ifdef FACTORS
    rest -= 2e-5; // The unit vectors are rounded too.
#endif
    bool sound = is_finite(own) && own > 1e-28 && own < 1e36;
    return sound ? vec4(apart, rest, four_norm(step_fourths, own), four_norm(rest_fourths, own)) : vec4(0.0);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    if (thread < 16u) pivot[thread] = thread < depth ? pivots4(group_number() * depth + thread) : vec4(0.0);
    least[thread] = infinity();
    nearest[thread] = 0u;
    barrier();
    for (uint node = thread; node < columns; node += 256u) {
        float own = squared_distance(node);
        if (!is_finite(own) || own >= least[thread]) continue;
        least[thread] = own;
        nearest[thread] = node;
    }
    for (uint gap = 128u; gap > 0u; gap >>= 1) {
        barrier();
        if (thread < gap && least[thread + gap] < least[thread]) {
            least[thread] = least[thread + gap];
            nearest[thread] = nearest[thread + gap];
        }
    }
    barrier();
    if (thread < 16u)
        rival[thread] = thread < depth ? nodes4(nearest[0] * depth + thread) * node_factor(nearest[0]) : vec4(0.0);
    barrier();
    for (uint node = thread; node < columns; node += 256u) write0(group_number() * columns + node, lead_over(node));
}
