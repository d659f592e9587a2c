// The squared distance from a query to each point of the blocks that were chosen for it.
//   queries, points: (rows, strips, 4); chosen: (queries, blocks)
Real kernel(int query, int block, int member) {
    int point = chosen(query, block) * kernel_shape.z + member;
    Strip total = Strip(0);
    for (int strip = 0; strip < queries_shape.y; ++strip) {
        Strip gap = queries_vec4(query, strip) - points_vec4(point, strip);
        total += gap * gap;
    }
    return (total.x + total.y) + (total.z + total.w);
}
