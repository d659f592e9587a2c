// Exercise 8a: lesson 8's matrix times the grid u. five_point() in C++ chooses the edge rule.

// This looks only along the row.
float kernel(int i, int j) { return 2.0 * u(i, j) - u(i, j - 1) - u(i, j + 1); }
