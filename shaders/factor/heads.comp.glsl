// Lets every thread of a column read one of its elements.
shared float heads[4 * 64];

void share_heads(uint row) {
    for (int i = 0; i < 8; ++i) {
        if (place_of(i) != row >> 2 || part >= parts) continue;
        uint at = 4u * lane;
        heads[at] = own[i].x, heads[at + 1u] = own[i].y, heads[at + 2u] = own[i].z, heads[at + 3u] = own[i].w;
    }
}

float head(uint row) { return heads[4u * lane + (row & 3u)]; }
