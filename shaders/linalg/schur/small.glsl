// The small problems that the steps of the QR iteration share.

// The matrix [a b; c d] has the eigenvalues d + size * z and d - size * b c / z, where z is the larger root of
// z^2 - 2 p z - b c, and p = (a - d) / 2. Here p, b and c are in units of `size`, so that their squares stay in range.
struct Corner {
    Scalar p, b, c, d, discriminant;
    Real size;
};

// The two rows and columns that end at `last`.
Corner corner_at(int m, int last) {
    Scalar b = h(m, last - 1, last), c = h(m, last, last - 1), d = h(m, last, last);
    Scalar p = 0.5 * (h(m, last - 1, last - 1) - d);
    Real size = max(rough_size(p) + rough_size(b) + rough_size(c), LEAST_NORMAL);
    int power = biased_exponent(size) - BIAS;
    Real shrink = power_of_two(-power);
    p = times_real(p, shrink), b = times_real(b, shrink), c = times_real(c, shrink);
    return Corner(p, b, c, d, tx_multiply(p, p) + tx_multiply(b, c), power_of_two(power));
}

Scalar larger_root(Corner x) {
    Scalar root = tx_sqrt(x.discriminant);
    return real_part(tx_multiply(conjugate(x.p), root)) < 0.0 ? x.p - root : x.p + root;
}

// The eigenvalue that is nearer to d.
Scalar nearer_eigenvalue(Corner x, Scalar z) {
    return rough_size(z) < LEAST_NORMAL ? x.d : x.d - times_real(tx_divide(tx_multiply(x.b, x.c), z), x.size);
}

// Element r of the vector v whose reflection I - v v^H clears x1 and x2 in (x0, x1, x2).
Scalar reflector(Scalar x0, Scalar x1, Scalar x2, int r) {
    Real tail = rough_size(x1) + rough_size(x2);
    Real shrink = power_of_two(BIAS - max(biased_exponent(rough_size(x0) + tail), 1));
    x0 = times_real(x0, shrink), x1 = times_real(x1, shrink), x2 = times_real(x2, shrink);
    Real head = size_of(x0), rest = real_part(tx_multiply(x1, conjugate(x1)) + tx_multiply(x2, conjugate(x2)));
    precise Real size = tx_sqrt(head * head + rest);
    Scalar x = r == 0 ? times_real(phase_of(x0), head + size) : r == 1 ? x1 : x2;
    return tail < LEAST_NORMAL ? Scalar(0) : over_real(x, tx_sqrt(tx_multiply(size, head + size)));
}
