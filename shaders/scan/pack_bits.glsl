// Packs a mask into words of 32 bits, so that counting and finding its set elements reads a 32nd of the data.
uniform uint size;

void kernel(uint texel) {
    uvec4 words = uvec4(0u);
    for (uint word = 0u; word < 4u; ++word) {
        uint first = 4u * texel + word, bits = 0u;
        for (uint t = 0u; t < 8u; ++t) {
            uvec4 set = uvec4(mask4(8u * first + t)) << uvec4(0u, 1u, 2u, 3u);
            bits |= (set.x | set.y | set.z | set.w) << 4u * t;
        }
        words[word] = bitfieldExtract(bits, 0, clamp(int(size) - int(32u * first), 0, 32));
    }
    write0(texel, words);
}
