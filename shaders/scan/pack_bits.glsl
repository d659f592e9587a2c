// Packs a mask into words of 32 bits, so that counting and finding its set elements reads a 32nd of the data.
// With STARTS the mask is not given but made here: whether each key starts a run, by user(previous key, key).
uniform uint size;

void kernel(uint texel) {
#ifdef STARTS
    T4 last = keys4(32u * texel - 1u);
#endif
    uvec4 words = uvec4(0u);
    for (uint word = 0u; word < 4u; ++word) {
        uint first = 4u * texel + word, bits = 0u;
        for (uint t = 0u; t < 8u; ++t) {
#ifdef STARTS
            T4 k = keys4(8u * first + t);
            bvec4 mask =
                not(bvec4(first + t > 0u && user(last[3], k[0]), user(k[0], k[1]), user(k[1], k[2]), user(k[2], k[3])));
            last = k;
#else
            bvec4 mask = mask4(8u * first + t);
#endif
            uvec4 set = uvec4(mask) << uvec4(0u, 1u, 2u, 3u);
            bits |= (set.x | set.y | set.z | set.w) << 4u * t;
        }
        words[word] = bitfieldExtract(bits, 0, clamp(int(size) - int(32u * first), 0, 32));
    }
    write0(texel, words);
}
