// The third pass of a step of k-means: the weighted sums of a centre's points within some words, of 32 points each.
// They are laid out as in sums.glsl, and are differences from the centre.

// A bit for each point of a word that belongs to the centre.
uint members_of(int centre, int word) {
    uint bits = 0u;
    for (int i = 0; i < 8; ++i) {
        uvec4 own = uvec4(equal(members_vec4(word, i), ivec4(centre)));
        bits |= (own.x | own.y << 1 | own.z << 2 | own.w << 3) << 4 * i;
    }
    return bits;
}

vec4 kernel(int centre, int part, int place) {
    vec4 start = centres_vec4(centre, place);
    mat2x4 sum = mat2x4(0.0);
    int word = part * run;
    do {
        for (uint bits = members_of(centre, word); bits != 0u; bits &= bits - 1u) {
            int point = 32 * word + findLSB(bits);
            add_to(sum, term_of(x_vec4(point, place), start, weights(point), place == x_shape.y));
        }
    } while (++word < min((part + 1) * run, members_shape.x));
    return sum[0];
}
