// Reading a page, whose elements lie in row-major order, four to a texel. Its shape is (width - 1, log2(width), last
// texel). No fetch can leave the page, so a kernel may read past the end as long as it ignores what it gets.

T4 fetch_texel(SAMPLER page, uvec4 shape, uint texel) {
    texel = min(texel, shape.z);
#ifdef SAMPLE_PAGES
    // llvmpipe's texelFetch looks up a level's size and address for each lane, so sampling that texel is quicker.
    vec2 middle = vec2(ivec2(texel & shape.x, texel >> shape.y)) + 0.5;
    return textureLod(page, middle * (1.0 / vec2(textureSize(page, 0))), 0.0);
#else
    return texelFetch(page, ivec2(texel & shape.x, texel >> shape.y), 0);
#endif
}

T fetch(SAMPLER page, uvec4 shape, uint index) {
    T4 x = fetch_texel(page, shape, index >> 2);
    return shifted(x, x, index).x;
}

T4 fetch(SAMPLER page, uvec4 shape, uvec4 index) {
    return T4(fetch(page, shape, index.x), fetch(page, shape, index.y), fetch(page, shape, index.z),
              fetch(page, shape, index.w));
}

// Four consecutive elements, from the two texels that they may straddle.
T4 fetch_run(SAMPLER page, uvec4 shape, uint first) {
    return shifted(fetch_texel(page, shape, first >> 2), fetch_texel(page, shape, (first + 4u) >> 2), first);
}

// The four from `first + beside` on, where `beside` is a constant. They are cut from runs a whole number of texels from
// `first`, so calls with the same `first` make the same fetches, and the compiler makes each only once.
T4 fetch_run(SAMPLER page, uvec4 shape, uint first, int beside) {
    T4 x = fetch_run(page, shape, first + uint(beside & ~3));
    if ((beside & 3) == 0) return x;
    return shifted(x, fetch_run(page, shape, first + uint(beside & ~3) + 4u), uint(beside));
}

// The same for indices that are consecutive, except where a row ends among them.
T4 fetch_run(SAMPLER page, uvec4 shape, uvec4 index, int beside) {
    T4 x = fetch_run(page, shape, index.x, beside);
    if (index.w != index.x + 3u) {
        T4 later = fetch_run(page, shape, index.w - 3u, beside);
        x = T4(x.x, index.y == index.x + 1u ? x.y : later.y, index.z == index.x + 2u ? x.z : later.z, later.w);
    }
    return x;
}

// Four elements, each of which is the first or the last of them; nearly always, those two are one.
T4 fetch_ends(SAMPLER page, uvec4 shape, uvec4 index) {
    T first = fetch(page, shape, index.x), last = first;
    if (index.w != index.x) last = fetch(page, shape, index.w);
    return T4(first, index.y == index.x ? first : last, index.z == index.x ? first : last, last);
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
