// Turns the coordinates of points into their sketches, by putting a length in the last place of each stage.
#include "math/divide.glsl"
#include "nearest/sketches.glsl"

uniform uint shift;

// A length must never come out too short, although it is what a subtraction leaves, and the squares of the coordinates
// may be off as their products are. No square is lowered for the second layer, so its lengths cover both errors.
const float SURPLUS[2] = float[](4e-5, 9e-5);

void kernel(uint place) {
    uint texel = out_of_strips(place, shift), row = texel / (STAGE * stages), layer = row % LAYERS;
    vec4 own = coordinates4(texel);
    if (texel % STAGE == STAGE - 1u) {
        vec4 covered = vec4(0.0);
        for (uint first = row * STAGE * stages; first < texel; first += STAGE) {
            for (uint t = 0u; t < STAGE; ++t) {
                vec4 x = coordinates4(first + t);
                x.w = t == STAGE - 1u ? 0.0 : x.w;
                covered = fma(x, x, covered);
            }
        }
        own.w = tx_sqrt(max(squares(row) * (1.0 + SURPLUS[layer]) - dot(covered, vec4(1.0)), 0.0));
    }
    write0(place, lowered(squares(row - layer)) == FAR_OUT ? vec4(0.0) : own);
}
