// A pair of shifts for each block, as a matrix of two rows and columns whose eigenvalues they are. It stands in the
// block's last two rows. They are the eigenvalues of the block's corner or, if the type can hold the nearer one, that
// one twice. Some matrices are left as they are by those, so now and then `twist` asks for others of the right size.
Scalar kernel(int m, int i, int column) {
    int last = blocks(m, i, 1), row = i - last + 1;
    Corner x = corner_at(m, last);
    if (twist != 0.0) {
        Real size = rough_size(h(m, last, last - 1)) + rough_size(h(m, last - 1, last - 2));
        return row == column ? x.d + from_real(twist * size) : from_real(0.6 * size * float(row - column));
    }
    if (has_root(x.discriminant)) return row == column ? nearer_eigenvalue(x, larger_root(x)) : Scalar(0);
    return h(m, i, last - 1 + column);
}
