// A filter's output: its response to the block's samples so far, and to the state in which the block found it.
// Component k of the state reaches the output k steps later, and from then on rings as `ringing` does.
Real kernel(int line, int block, int i) {
    Real total = 0.0;
    for (int k = 0; k <= i; ++k) total += response(i - k) * x(line, block, k);
    for (int k = 0; k <= min(i, state_shape.z - 1); ++k) total += ringing(i - k) * state(line, block, k);
    return total;
}
