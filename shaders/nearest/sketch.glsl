// Turns the coordinates of points into their sketches: it puts a length in the last place of each stage, and packs all
// stages but the first.
#include "math/divide.glsl"
#include "nearest/sketches.glsl"

uniform uint shift;

// A length must never come out too short, although it is what a subtraction leaves, and the squares of the coordinates
// may be off as their products are. No square is lowered for the second layer, so its lengths cover both errors.
const float SURPLUS[2] = float[](4e-5, 9e-5);

// What the coordinates of a layer of a point leave out, up to the stage that ends with this texel of them.
float length_left(uint row, uint last) {
    vec4 covered = vec4(0.0);
    for (uint first = row * STAGE * stages; first < last; first += STAGE) {
        for (uint t = 0u; t < STAGE; ++t) {
            vec4 x = coordinates4(first + t);
            x.w = t == STAGE - 1u ? 0.0 : x.w;
            covered = fma(x, x, covered);
        }
    }
    return tx_sqrt(max(squares(row) * (1.0 + SURPLUS[row % LAYERS]) - dot(covered, vec4(1.0)), 0.0));
}

// The low half of a word is the high half of one float. The whole word is the float with that low half which is nearest
// to another, or for a length the next above.
uvec4 pair_of(vec4 low, vec4 high, bool ends_in_length) {
    uvec4 half_word = floatBitsToUint(low) + 0x8000u >> 16, bits = floatBitsToUint(high);
    uvec4 raised = (bits & ~SIGN_BIT) + uvec4(uvec3(0x8000u), ends_in_length ? 0xffffu : 0x8000u);
    return (bits & SIGN_BIT) | (max(raised, half_word) - half_word & 0xffff0000u) | half_word;
}

void kernel(uint place) {
    uint texel = out_of_strips(place, shift), row = texel / layer_size(), t = texel % layer_size();
    uint source = row * STAGE * stages + (t < STAGE ? t : 2u * t + 1u - STAGE);
    bool ends_stage = source % STAGE == STAGE - 1u;
    vec4 own = coordinates4(source);
    if (ends_stage) own.w = length_left(row, source);
    uvec4 words = t < STAGE ? floatBitsToUint(own) : pair_of(coordinates4(source - 1u), own, ends_stage);
    write0(place, lowered(squares(row - row % LAYERS)) == FAR_OUT ? uvec4(0u) : words);
}
