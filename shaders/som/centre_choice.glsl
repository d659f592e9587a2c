// The second pass of a step of k-means: a point's nearest centre, from the parts of its distances. The first of equal
// centres wins, and a place past the last point gets -1.
#include "centre_parts.glsl"

void kernel(int point, out int member, out float nearness) {
    member = -1;
    nearness = 0.0;
    for (int first = 0; first < centres_shape.x; first += 4) {
        vec4 whole = vec4(0.0);
        for (int part = 0; part < parts_shape.y; ++part) whole = joined(whole, parts_vec4(point, part, first / 4));
        for (int i = 0; i < 4; ++i)
            if (first + i < centres_shape.x && (member < 0 || whole[i] < nearness))
                member = first + i, nearness = whole[i];
    }
    if (ord == 2) nearness = tx_sqrt(nearness);
    if (point >= parts_shape.x) member = -1;
}
