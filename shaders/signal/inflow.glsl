// The state in which a block of samples leaves a filter that was at rest before it.
//   x: (lines, blocks, samples); gains: (samples, order), the state so many steps after a sample of 1
Real kernel(int line, int block, int component) {
    Real total = 0.0;
    for (int i = 0; i < x_shape.z; ++i) total += gains(x_shape.z - 1 - i, component) * x(line, block, i);
    return total;
}
