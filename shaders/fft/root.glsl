// Roots of unity. The angle is brought within an eighth of a turn in integers, so a root is as accurate for a long
// transform as for a short one, and exact at each quarter turn.

Scalar turned(Scalar z, Scalar w) { return Scalar(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x); }

// One more term of Taylor's series for the sine or the cosine, from the highest power down.
#define TERM(series, power) series = 1.0 - square * (Real(1) / Real(power * (power - 1))) * series;

// exp(-2 pi i k / n), for k < n <= 2^30. `unit` is the angle pi / 2n.
Scalar root(uint k, uint n, Real unit) {
    bool above = 2u * k > n;
    k = 2u * (above ? n - k : k);
    bool left = 2u * k > n;
    k = 2u * (left ? n - k : k);
    bool steep = 2u * k > n;
    Real angle = Real(steep ? n - k : k) * unit, square = angle * angle, cosine = 1.0, sine = 1.0;
    // clang-format off
    if (EPSILON < 1e-10) {
        TERM(cosine, 18) TERM(cosine, 16) TERM(cosine, 14) TERM(cosine, 12)
        TERM(sine, 17) TERM(sine, 15) TERM(sine, 13) TERM(sine, 11)
    }
    TERM(cosine, 10) TERM(cosine, 8) TERM(cosine, 6) TERM(cosine, 4) TERM(cosine, 2)
    TERM(sine, 9) TERM(sine, 7) TERM(sine, 5) TERM(sine, 3)
    Scalar z = steep ? Scalar(angle * sine, cosine) : Scalar(cosine, angle * sine);
    // clang-format on
    return Scalar(left ? -z.x : z.x, above ? z.y : -z.y);
}
