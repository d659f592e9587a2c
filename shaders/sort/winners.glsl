// The last step of top_k: from places among the candidates back to the elements and their columns.
uniform uvec4 block_length, kept; // As axes.
uniform uint row_length;

void kernel(uint texel) {
    uvec4 row = consecutive(4u * texel);
    coordinate(row, kept);
    T4 values;
    ivec4 columns;
    for (int i = 0; i < 4; ++i) {
        uint block = uint(places(4u * texel + uint(i))), within = coordinate(block, block_length);
        uint column = uint(chosen(row[i] * kept.x + block)) * block_length.x + within;
        values[i] = items(row[i] * row_length + column);
        columns[i] = int(column);
    }
    write0(texel, values);
    write1(texel, columns);
}
