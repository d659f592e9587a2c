// For each place of an extended axis, the element that it repeats.
int kernel(int i) { return repeated(i - before, n, mode); }
