// Index arithmetic for views.

uvec4 consecutive(uint first) { return first + uvec4(0u, 1u, 2u, 3u); }

// Splits the innermost coordinate off a flat index, and leaves the rest. An axis is (length, multiplier, shift,
// origin): GPUs have no integer divider, so the quotient comes from a multiplication, which is exact below 2^31. The
// origin is the coordinate at which the page starts.
uint coordinate(inout uint rest, uvec4 axis) {
    uint index = rest + axis.w, high, low;
    umulExtended(index, axis.y, high, low);
    rest = (high + index) >> axis.z;
    return index - rest * axis.x;
}

uvec4 coordinate(inout uvec4 rest, uvec4 axis) {
    uvec4 index = rest + axis.w, high, low;
    umulExtended(index, axis.yyyy, high, low);
    rest = (high + index) >> axis.z;
    return index - rest * axis.x;
}
