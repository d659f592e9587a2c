// Between the passes of a radix sort, elements lie in a picture, since they are written one at a time. They fill it in
// upright strips, four wide, because a texture's memory runs down such strips and not along its rows.
uniform uint height_bits;
uniform uint row_length, row_stride; // Rows are sorted separately, and each starts at a multiple of the stride.

ivec2 strip_place(uint index) {
    return ivec2((index >> height_bits & ~3u) | (index & 3u), bitfieldExtract(index, 2, int(height_bits)));
}

// Reads 16 elements from a multiple of 16 on, as four squares of four.
void read_strip(usampler2D picture, uint first, out uint words[16]) {
    vec2 corner = vec2(strip_place(first) + 1), scale = 1.0 / vec2(textureSize(picture, 0));
    for (int i = 0; i < 4; ++i) {
        int x = i % 2 * 2, y = i / 2 * 2, at = 4 * y + x;
        uvec4 square = textureGather(picture, (corner + vec2(x, y)) * scale);
        words[at] = square.w, words[at + 1] = square.z, words[at + 4] = square.x, words[at + 5] = square.y;
    }
}
