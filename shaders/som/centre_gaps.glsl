// The first pass of a step of k-means: how far a point is from four centres, over one part of its features.
#include "centre_parts.glsl"

vec4 kernel(int point, int part, int quad) {
    mat4 found = mat4(0.0); // A column for each centre.
    int group = part * run;
    do {
        vec4 value = x_vec4(point, group);
        for (int i = 0; i < 4; ++i) {
            precise vec4 gap = abs(value - centres_vec4(4 * quad + i, group));
            found[i] = joined(found[i], ord == 2 ? gap * gap : gap);
        }
    } while (++group < min((part + 1) * run, x_shape.y));
    found = transpose(found);
    return joined(joined(found[0], found[1]), joined(found[2], found[3]));
}
