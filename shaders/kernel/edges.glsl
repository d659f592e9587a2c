// Where an index lands on an axis of a kernel's input. An axis is (period, multiplier, shift, length); the first three
// divide by the period, as in engine/index.glsl. For a b c d, each rule goes on to the left like this:

// a a a | a b c d
uint clamp_edge(int i, uvec4 axis, inout bool inside) { return uint(max(min(i, int(axis.w) - 1), 0)); }

// 0 0 0 | a b c d
uint zero_edge(int i, uvec4 axis, inout bool inside) {
    inside = inside && uint(i) < axis.w;
    return min(uint(i), axis.w - 1u);
}

// b c d | a b c d. GLSL's % is undefined below 0, so negative indices count from the other end: ~i is -1 - i.
uint wrap_edge(int i, uvec4 axis, inout bool inside) {
    uint laps = uint(i < 0 ? ~i : i), place = coordinate(laps, uvec4(axis.xyz, 0u));
    return i < 0 ? axis.x - 1u - place : place;
}

// c b a | a b c d. Every other lap runs backwards.
uint reflect_edge(int i, uvec4 axis, inout bool inside) {
    uint laps = uint(i < 0 ? ~i : i), place = coordinate(laps, uvec4(axis.xyz, 0u));
    return (laps & 1u) == 0u ? place : axis.x - 1u - place;
}

// d c b | a b c d. The period is one less than the length, but at least 1.
uint mirror_edge(int i, uvec4 axis, inout bool inside) {
    uint laps = i < 0 ? 0u - uint(i) : uint(i), place = coordinate(laps, uvec4(axis.xyz, 0u));
    return min((laps & 1u) == 0u ? place : axis.x - place, axis.w - 1u);
}
