// Exercise 2c: one generation of Conway's Life. `cells` holds 1 for a live cell and 0 for a dead one, and its edges
// wrap. A cell lives next if three of its eight neighbours are alive, or if two are and so is the cell itself.

// The edge rule deals with the border, so the kernel has no special cases.
int kernel(int i, int j) {
    int neighbours = -cells(i, j);
    for (int a = -1; a <= 1; ++a)
        for (int b = -1; b <= 1; ++b) neighbours += cells(i + a, j + b);
    return int(neighbours == 3 || (neighbours == 2 && cells(i, j) == 1));
}
