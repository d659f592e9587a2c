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

// The four values that start in a, at the lane of the index `first`, and go on into b. Choosing by mix() takes no
// branch, and keeps every bit; before GLSL 4.5 it is for floats only.
vec4 shifted(vec4 a, vec4 b, uint first) {
    bool two = (first & 2u) != 0u;
    vec4 x = mix(a, vec4(a.zw, b.xy), bvec4(two));
    return mix(x, vec4(x.yzw, mix(b.x, b.z, two)), bvec4((first & 1u) != 0u));
}

uvec4 shifted(uvec4 a, uvec4 b, uint first) {
    bool two = (first & 2u) != 0u;
    uvec4 x = two ? uvec4(a.zw, b.xy) : a, further = uvec4(x.yzw, two ? b.z : b.x);
    return (first & 1u) != 0u ? further : x;
}

ivec4 shifted(ivec4 a, ivec4 b, uint first) { return ivec4(shifted(uvec4(a), uvec4(b), first)); }
bvec4 shifted(bvec4 a, bvec4 b, uint first) { return bvec4(shifted(uvec4(a), uvec4(b), first)); }
