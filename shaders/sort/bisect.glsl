// For each value, counts the leading elements of a sorted page for which user(element, value) holds.
uniform uint size;

void kernel(uint texel) {
    T4 wanted = values4(texel);
    uvec4 count = uvec4(0u);
    for (uint stride = 1u << findMSB(size); stride > 0u; stride >>= 1) {
        for (int i = 0; i < 4; ++i) {
            bool holds = user(sorted(count[i] + stride - 1u), wanted[i]);
            count[i] += holds && count[i] + stride <= size ? stride : 0u;
        }
    }
    write0(texel, ivec4(count));
}
