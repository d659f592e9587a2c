// How fast the picture changes, down and across.
float kernel(int i, int j) {
    vec3 here = picture_vec3(i, j);
    vec3 down = picture_vec3(i + 1, j) - here;
    vec3 across = picture_vec3(i, j + 1) - here;
    return sqrt(dot(down, down) + dot(across, across));
}
