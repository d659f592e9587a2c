// Jacobi's method by blocks of 16 rows. In each round the blocks pair off, and each pair is turned within itself.
// A row holds the matrix's `side` elements and then those of its turns, and `side` is a multiple of 32.
uniform uint side, row_texels, turn;

// A round robin of an even count: in count - 1 rounds, everyone meets everyone once.
uvec2 players(uint round, uint pair, uint count) {
    uint ring = count - 1u;
    uvec2 places = round + uvec2(pair, ring - pair);
    places -= ring * uvec2(greaterThanEqual(places, uvec2(ring)));
    return uvec2(places.x, pair == 0u ? ring : places.y);
}

// Row i of the 32 in a pair of blocks.
uint row_of(uint pair, uint i) {
    uvec2 blocks = players(turn, pair, side / 16u);
    return 16u * (i < 16u ? blocks.x : blocks.y) + (i & 15u);
}
