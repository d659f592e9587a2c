// The eigenvalues of a matrix whose blocks have one or two rows, in a complex type, and the reflections that make each
// block of two triangular. Those of a matrix that `was_real` are exactly real, or exactly conjugate.
void kernel(int m, int i, out Scalar eigenvalue, out Scalar v, out int first, out int last) {
    first = blocks(m, i, 0), last = blocks(m, i, 1);
    Corner x = corner_at(m, last);
    if (was_real) x.discriminant.y = 0.0;
    Scalar z = larger_root(x), one = x.d + times_real(z, x.size);
    Scalar other = was_real && z.y != 0.0 ? conjugate(one) : nearer_eigenvalue(x, z);
    eigenvalue = first == last ? x.d : i == first ? one : other;
    v = reflector(z, x.c, Scalar(0), i - first); // (z, c) is the eigenvector of the first.
}
