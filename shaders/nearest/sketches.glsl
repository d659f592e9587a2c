// A sketch stands for a point, measured from a centre. It is a row of stages, each of 32 numbers: 31 more of the
// point's coordinates along some axes, and then the length of all that the stages so far leave out. The product of two
// points is at most that of their coordinates plus that of those lengths, so each stage bounds their distance from
// below. With gaps, a sample is 0 where it has no value, and what a node's own squares add there is taken off again.
// That is a second product, of the sample's mask and half the node's squares, and so sketches have two LAYERS and not
// one.
#include "math/float.glsl"

// The texels of the first stage, which are floats. A later one has two numbers in each word, and so takes one STEP.
const uint STAGE = 8u, STEP = 4u;
uniform uint stages;

// Each of those is within 2^-8 of itself. So their products are off by at most this much of the product of the lengths
// that the first stage leaves out.
const float PACKING_ERROR = 1.01 / 128.0;

// A point that is too far out to compute with has a sketch of zeros and this square, which puts its bounds below zero.
const float FAR_OUT = -1e14;

// Squared lengths as a bound takes them. Each of up to 248 coordinates may be off by 1e-6 of its point's length, which
// changes twice a product by 3.2e-5 of the two squares; the sums add under 1e-5. That is taken off here.
vec4 lowered(vec4 squares) {
    return mix(vec4(FAR_OUT), squares * (1.0 - 5e-5), lessThan(floatBitsToUint(squares), uvec4(magnitude(1e12))));
}
float lowered(float square) { return lowered(vec4(square)).x; }

// The bounds of the first stage are stored for every pair, as 16-bit levels from -1 to 3 times the sample's square.
const float LEVEL_OF_ZERO = 0.25;
vec4 level_scale(vec4 square) { return 0.25 / max(square, 1e-6); }
float level_scale(float square) { return level_scale(vec4(square)).x; }

// The least bound that a level stands for, unless it is one of those at the ends, to which all beyond are clamped.
float bound_at(uint level, float square) { return (float(level - 1u) / 65536.0 - LEVEL_OF_ZERO) / level_scale(square); }
bool is_clamped(uint level) { return level - 1u > 65500u; }

// Two levels in a word. From 128 on, floats are 2^-16 apart, so the addition leaves the level in the low bits.
uint two_levels(float low, float high) {
    uvec2 bits = floatBitsToUint(min(clamp(vec2(low, high), 0.0, 1.0), 0.9999) + 128.0);
    return bitfieldInsert(bits.x, bits.y, 16, 16);
}

uvec4 eight_levels(vec4 a, vec4 b) {
    return uvec4(two_levels(a.x, a.y), two_levels(a.z, a.w), two_levels(b.x, b.y), two_levels(b.z, b.w));
}

// GPUs store a texture in tiles that are two texels wide at their finest. So on the compute back end, sketches,
// levels and nodes lie in STRIPS, 2 wide and 8 high, of a texture that is 2^shift wide.
uint in_strips(uint texel, uint shift) {
#ifdef STRIPS
    uint strip = texel >> 4, x = (2u * strip & (1u << shift) - 1u) + (texel & 1u);
    return (8u * (strip >> shift - 1u) + (texel >> 1 & 7u) << shift) + x;
#else
    return texel;
#endif
}

uint out_of_strips(uint texel, uint shift) {
#ifdef STRIPS
    uint x = texel & (1u << shift) - 1u, y = texel >> shift;
    return 16u * ((y >> 3 << shift - 1u) + (x >> 1)) + 2u * (y & 7u) + (x & 1u);
#else
    return texel;
#endif
}

// The texels in a layer of a sketch, and in all of it.
uint layer_size() { return (stages + 1u) * STEP; }
uint sketch_size() { return LAYERS * layer_size(); }

uint sketch_place(uint point, uint texel, uint shift) { return in_strips(point * sketch_size() + texel, shift); }
