// The first pass of the merge sort: sorts runs of 8 by counting, for each key, the keys that belong before it.
#define RUN 8u

uniform uint row_length;
uniform uint first_origin;

void kernel(uint texel) {
    T4 sorted = ZEROS;
    ivec4 origins = ivec4(0);
    // A row can end among the four outputs.
    for (uint index = 4u * texel; index < 4u * texel + 4u;) {
        uint column = index % row_length & ~(RUN - 1u), count = min(RUN, row_length - column);
        uint first = index - index % row_length + column;
        T run[RUN];
        for (uint i = 0u; i < RUN; ++i) run[i] = keys(first + i);
        for (uint i = 0u; i < count; ++i) {
            T key = keys(first + i);
            uint place = first;
            for (uint j = 0u; j < RUN; ++j)
                place += uint(j < count && (j < i ? !user(key, run[j]) : user(run[j], key)));
            if (place >> 2 == texel) {
                sorted[place & 3u] = key;
                origins[place & 3u] = int(first_origin + column + i);
            }
        }
        index = first + count;
    }
    write0(texel, sorted);
#ifdef ORIGINS
    write1(texel, origins);
#endif
}
