// Exercise 2c: one generation of Conway's Life. `cells` holds 1 for a live cell and 0 for a dead one, and its edges
// wrap. A cell lives next if three of its eight neighbours are alive, or if two are and so is the cell itself.

// This counts only four of the neighbours, and lets no cell survive with two.
int kernel(int i, int j) {
    int neighbours = cells(i - 1, j) + cells(i + 1, j) + cells(i, j - 1) + cells(i, j + 1);
    return int(neighbours == 3);
}
