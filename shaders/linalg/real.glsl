// Each kernel here is written once for four types. toolkit/kernels.cpp spells out the names of an element's type and
// of its parts' type, and linalg puts this file or complex.glsl in front. The first index, m, is the matrix of the
// stack.

Real real_part(Scalar x) { return x; }
Scalar from_real(Real x) { return x; }
Scalar conjugate(Scalar x) { return x; }
Real size_of(Scalar x) { return abs(x); }
// A cheaper measure, for comparisons.
Real rough_size(Scalar x) { return abs(x); }
Scalar phase_of(Scalar x) { return tx_copysign(Real(1), x); }
bool has_root(Scalar x) { return x >= 0.0; }
Scalar times_real(Scalar x, Real y) { return tx_multiply(x, y); }
Scalar over_real(Scalar x, Real y) { return tx_divide(x, y); }

// A panel is a few columns of a matrix. A call makes one strip of it, which here is four neighbours in a row: a texel.
// A kernel reads a whole strip of its input x as x_strip(m, i, strip).
#define AT(x, m, i, j) x(m, i, (j) >> 2, (j)&3)
#define STRIP_OF(f, m, strip) Strip(f(m, 4 * strip), f(m, 4 * strip + 1), f(m, 4 * strip + 2), f(m, 4 * strip + 3))
#define COLUMNS_IN(strips) (4 * (strips))
#define STRIP_WITH(j) ((j) >> 2)
#define LAST_TWO(read, m, i, strips) read(m, i, (strips)-1).zw

// NVIDIA's compiler cannot index a dvec4 by a variable.
Scalar element_of(Strip x, int j) {
    bool odd = (j & 1) != 0;
    return (j & 2) != 0 ? (odd ? x.w : x.z) : (odd ? x.y : x.x);
}

Strip multiple(Scalar a, Strip x) {
    precise Strip product = a * x;
    return product;
}

// `left` in the columns up to j, and `right` beyond it.
Strip split_at(int j, int strip, Strip left, Strip right) {
    return mix(left, right, greaterThan(4 * strip + ivec4(0, 1, 2, 3), ivec4(j)));
}
