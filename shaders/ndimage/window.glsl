// A window of any number of axes, laid over an array that already has its margins. Rows are read in strips of four, and
// a call makes four neighbouring results, so two fetches serve sixteen taps. The file before this one has a State, and
// tap() and settle() to change it.
//   x:       (rows, strips, 4), with all axes but the last as rows
//   taps:    the window likewise; its rows are `width` long
//   corners: for each row of the result, the row of x under the window's first
//   offsets: for each row of the window, how many rows of x it lies after the first
void sweep(int row, int strip, inout State state) {
    int corner = corners(row);
    for (int line = 0; line < taps_shape.x; ++line) {
        int source = corner + offsets(line);
        Strip a = x_vec4(source, strip), b = a;
        for (int left = width, step = 0; left > 0; left -= 4, ++step, a = b) {
            Strip weights = taps_vec4(line, step);
            tap(state, a, weights.x);
            if (left > 1) {
                b = x_vec4(source, strip + step + 1);
                tap(state, Strip(a.yzw, b.x), weights.y);
            }
            if (left > 2) tap(state, Strip(a.zw, b.xy), weights.z);
            if (left > 3) tap(state, Strip(a.w, b.xyz), weights.w);
            settle(state);
        }
    }
}

Strip kernel(int row, int strip) {
    State state = first_state();
    do {
        sweep(row, strip, state);
    } while (sweeps_again(state));
    return result_of(state);
}
