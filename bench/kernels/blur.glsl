// One direction of a separable box blur.
float kernel(int i, int j) {
    float total = 0.0;
    for (int k = -radius; k <= radius; ++k) total += image(i + k * down, j + k * across);
    return total / float(2 * radius + 1);
}
