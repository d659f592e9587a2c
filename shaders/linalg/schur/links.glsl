// Whether the element to the left of the diagonal in row i of a Hessenberg matrix is more than rounding beside its
// neighbours. Where it is not, the matrix falls into two blocks, each with eigenvalues of its own.
bool kernel(int m, int i) {
    Real diagonal = rough_size(h(m, i - 1, i - 1)) + rough_size(h(m, i, i));
    Real beside = rough_size(h(m, i - 1, i - 2)) + (i + 1 < kernel_shape.y ? rough_size(h(m, i + 1, i)) : 0.0);
    return rough_size(h(m, i, i - 1)) > max(0.5 * EPSILON * (diagonal + beside), least);
}
