// The last pass of a step of k-means: each centre moves to the mean of its points, if it has any.

vec4 kernel(int centre, int group) {
    mat2x4 sum = mat2x4(0.0), weight = mat2x4(0.0);
    for (int part = 0; part < parts_shape.y; ++part) {
        add_to(sum, parts_vec4(centre, part, group));
        add_to(weight, parts_vec4(centre, part, centres_shape.y));
    }
    return centres_vec4(centre, group) + (weight[0].x > 0.0 ? sum[0] / weight[0] : vec4(0.0));
}
