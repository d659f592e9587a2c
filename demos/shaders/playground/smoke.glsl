// The last frame drifts upward and fades, and the
// picture shows wherever it is brighter than that.
vec3 kernel(int i, int j) {
    float y = i + 1.5;
    float x = j + sin(0.08 * i + 2.0 * time);
    vec3 old = vec3(last_at(y, x, 0), last_at(y, x, 1),
                    last_at(y, x, 2));
    return max(picture_vec3(i, j), 0.985 * old);
}
