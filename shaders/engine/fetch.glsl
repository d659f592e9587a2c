// Reading a page, whose elements lie in row-major order, four to a texel. Its shape is (width - 1, log2(width), last
// texel). No fetch can leave the page, so a kernel may read past the end as long as it ignores what it gets.

T4 fetch_texel(SAMPLER page, uvec4 shape, uint texel) {
    texel = min(texel, shape.z);
    return texelFetch(page, ivec2(texel & shape.x, texel >> shape.y), 0);
}

T fetch(SAMPLER page, uvec4 shape, uint index) {
    T4 x = fetch_texel(page, shape, index >> 2);
    bool odd = (index & 1u) != 0u;
    return (index & 2u) != 0u ? (odd ? x.w : x.z) : (odd ? x.y : x.x);
}

T4 fetch(SAMPLER page, uvec4 shape, uvec4 index) {
    return T4(fetch(page, shape, index.x), fetch(page, shape, index.y), fetch(page, shape, index.z),
              fetch(page, shape, index.w));
}

// Four consecutive elements, from the two texels that they may straddle.
T4 fetch_run(SAMPLER page, uvec4 shape, uint first) {
    T4 a = fetch_texel(page, shape, first >> 2);
    T4 b = fetch_texel(page, shape, (first + 3u) >> 2);
    bool odd = (first & 1u) != 0u;
    return (first & 2u) != 0u ? (odd ? T4(a.w, b.xyz) : T4(a.zw, b.xy)) : (odd ? T4(a.yzw, b.x) : a);
}

// A picture has one element in each texel, and rows of any length. Its shape is that axis, with the last index in w.
T fetch_picture(SAMPLER page, uvec4 shape, uint index) {
    uint row = min(index, shape.w), column = coordinate(row, uvec4(shape.xyz, 0u));
    return texelFetch(page, ivec2(column, row), 0).x;
}

T4 fetch_picture(SAMPLER page, uvec4 shape, uvec4 index) {
    return T4(fetch_picture(page, shape, index.x), fetch_picture(page, shape, index.y),
              fetch_picture(page, shape, index.z), fetch_picture(page, shape, index.w));
}
