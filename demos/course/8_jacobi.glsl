// One sweep of Jacobi's method: a cell solves its own equation as if its neighbours were right.
float kernel(int i, int j) { return (b(i, j) + u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4.0; }
