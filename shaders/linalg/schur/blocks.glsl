// The first and the last row of the block that row i belongs to.
ivec2 kernel(int m, int i) {
    int first = i, last = i;
    while (linked(m, first)) --first;
    while (linked(m, last + 1)) ++last;
    return ivec2(first, last);
}
