// The geometry of a map of `rows` x `cols` nodes, which may be `hex` and a `toroid`.

// A node's place in half steps and in rows.
vec2 place_of(int node) {
    int row = node / cols;
    return vec2(2 * (node - row * cols) + (hex ? row & 1 : 0), row);
}

// Four times the squared distance between two nodes, which is an integer on both lattices.
float separation(int a, int b) {
    vec2 apart = abs(place_of(a) - place_of(b));
    if (toroid) apart = min(apart, vec2(2 * cols, rows) - apart);
    return apart.x * apart.x + (hex ? 3.0 : 4.0) * apart.y * apart.y;
}

// How much one node learns from another, by a kernel that falls off as a gaussian does and ends at a separation.
float pull(int a, int b, float rate, float end) {
    float apart = separation(a, b);
    return apart <= end ? tx_exp(apart * -rate) : 0.0;
}
