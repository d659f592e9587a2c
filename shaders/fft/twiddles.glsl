// The factors between the two halves of a transform that is laid out as a matrix.
Scalar kernel(int row, int column) { return root(uint(row * column), uint(kernel_shape.x * kernel_shape.y), unit); }
