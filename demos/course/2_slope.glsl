// How steep an image is at each pixel, from its four neighbours.
float kernel(int i, int j) {
    float down = image(i + 1, j) - image(i - 1, j);
    float across = image(i, j + 1) - image(i, j - 1);
    return length(vec2(down, across)) / 2.0;
}
