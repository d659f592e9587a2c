// Four values of a type that takes several planes. T4 is an array, and a T with doubles is their words.

// Their texel in one plane.
uvec4 plane_of(T4 x, int plane) {
    return uvec4(words_of(x[0])[plane], words_of(x[1])[plane], words_of(x[2])[plane], words_of(x[3])[plane]);
}

// As in engine/index.glsl.
T4 shifted(T4 a, T4 b, uint first) {
    bool one = (first & 1u) != 0u, two = (first & 2u) != 0u;
    T x0 = two ? a[2] : a[0], x1 = two ? a[3] : a[1], x2 = two ? b[0] : a[2], x3 = two ? b[1] : a[3];
    T x4 = two ? b[2] : b[0];
    return T4(one ? x1 : x0, one ? x2 : x1, one ? x3 : x2, one ? x4 : x3);
}
