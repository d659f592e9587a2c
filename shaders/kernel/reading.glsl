// What the accessors of a kernel's inputs share.
#include "math/float.glsl"

uniform uint page_shift; // A page has 2 to this power elements.

// Splits the number of its page off a place in an array.
uint take_page(inout uint place, uint shift) {
    uint page = place >> shift;
    place -= page << shift;
    return page;
}

// The index below x, and the share of the way from there to the next. The share is NaN if x is.
int cell_of(float x, out float share) {
    float bounded = is_nan(x) ? 0.0 : clamp(x, -2147483520.0, 2147483520.0), cell = floor(bounded);
    share = is_nan(x) ? x : bounded - cell;
    return int(cell);
}

// Texture units interpolate with shares of 8 bits; this uses all of a float's. A value with no share is ignored, even
// NaN, and equal values give that value.
float between(float a, float b, float share) {
    precise float mixed = (1.0 - share) * a + share * b;
    return is_nan(share) ? share : share == 0.0 || a == b ? a : mixed;
}
