// Gaussian elimination with partial pivoting. No row moves: each only learns the position that swaps would give it.
// The notes list the rows in that order, so that of step k is its pivot's row.
#define NOTES
#define PIVOTS
#include "factor/columns.comp.glsl"
#include "factor/heads.comp.glsl"

uvec4 positions;
shared uint largest, winner;

vec4 over(vec4 x, float y) { return vec4(tx_divide(x.x, y), tx_divide(x.y, y), tx_divide(x.z, y), tx_divide(x.w, y)); }

// Turns positions into the list of rows, or back.
uvec4 inverse_of(uvec4 permutation) {
    if (thread < texels)
        for (int i = 0; i < 4; ++i) step_vector[permutation[i]] = float(vector_rows()[i]);
    barrier();
    uvec4 result = thread < texels ? uvec4(vector4(thread)) : vector_rows();
    barrier();
    return result;
}

void begin() {
    if (thread == 0u) largest = 0u, winner = ~0u;
    positions = inverse_of(uvec4(notes4(matrix * texels + thread)));
}

// The pivot is the first of the largest. A NaN, which an overflow leaves, beats every number, and so ends up in u.
vec4 finish(uint k, vec4 raw, out float note) {
    uvec4 sizes = (floatBitsToUint(raw) & ~SIGN_BIT) * uvec4(greaterThanEqual(positions, uvec4(k)));
    uint most = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
    if (most > 0u) atomicMax(largest, most);
    barrier();
    if (thread < texels && most == largest)
        for (int i = 0; i < 4; ++i)
            if (sizes[i] == most && positions[i] >= k) atomicMin(winner, positions[i] << 16 | vector_rows()[i]);
    barrier();
    uint row = winner & 0xffffu, position = winner >> 16;
    note = float(row);
    if (thread >= texels) return raw;
    for (int i = 0; i < 4; ++i)
        positions[i] = vector_rows()[i] == row ? k : positions[i] == k ? position : positions[i];
    // A zero pivot has only zeros below it, so there is nothing to eliminate.
    return mix(raw, is_zero(step_vector[row]) ? vec4(0.0) : over(raw, step_vector[row]),
               greaterThan(positions, uvec4(k)));
}

vec4 vector_of(uint k, vec4 texel, float note) {
    if (thread == 0u) largest = 0u, winner = ~0u;
    share_heads(uint(note));
    return mix(vec4(0.0), texel, greaterThan(positions, uvec4(k)));
}

float weight(uint k, float note) { return head(uint(note)); }

void end() {
    vec4 order = vec4(inverse_of(positions));
    if (thread < texels) write1(matrix * texels + thread, order);
}
