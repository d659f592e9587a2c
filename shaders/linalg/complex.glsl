// What real.glsl defines, for complex numbers. Sums and differences are GLSL's own.

Real real_part(Scalar z) { return z.x; }
Scalar from_real(Real x) { return Scalar(x, 0); }
Scalar conjugate(Scalar z) { return Scalar(z.x, -z.y); }
Real size_of(Scalar z) { return tx_hypot(z.x, z.y); }
Real rough_size(Scalar z) { return abs(z.x) + abs(z.y); }
bool has_root(Scalar z) { return true; }
Scalar times_real(Scalar z, Real y) { return Scalar(tx_multiply(z.x, y), tx_multiply(z.y, y)); }
Scalar over_real(Scalar z, Real y) { return Scalar(tx_divide(z.x, y), tx_divide(z.y, y)); }

// Near the end of the range a part may have been flushed. Callers compare such a number with far larger ones.
Scalar phase_of(Scalar z) {
    Real size = size_of(z);
    return size < LEAST_NORMAL / EPSILON ? from_real(1.0) : over_real(z, size);
}

// GLSL has no vectors of complex numbers, so a strip is one element.
#define AT(x, m, i, j) x(m, i, j)
#define STRIP_OF(f, m, strip) f(m, strip)
#define COLUMNS_IN(strips) (strips)
#define STRIP_WITH(j) (j)
#define LAST_TWO(read, m, i, strips) vec2(read(m, i, (strips)-2).x, read(m, i, (strips)-1).x)

Scalar element_of(Strip z, int j) { return z; }
Strip multiple(Scalar a, Strip z) { return tx_multiply(a, z); }
Strip split_at(int j, int strip, Strip left, Strip right) { return strip > j ? right : left; }
