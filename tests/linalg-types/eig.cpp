// Eigenvalues of general matrices, with those that are known to be hard for the QR iteration.
#include "reference.hpp"

#include <numbers>

namespace test {
namespace {

constexpr int side = 7;

/// Checks the residuals and the form of eig's results, and returns the eigenvalues.
Stack checked_eigenvalues(DType dtype, const Stack& stack) {
    const AnyArray given = upload(dtype, stack);
    const auto found = la::eig(given);
    const DType complex = tx::detail::complex_type(dtype);
    const Stack a = download(dtype, given), w = download(complex, found.eigenvalues),
                v = download(complex, found.eigenvectors);
    for (std::size_t m = 0; m < a.size(); ++m) {
        CAPTURE(m);
        const int n = a[m].rows;
        check_ratio("a v - v w", dtype, a[m] * v[m] - v[m] * diagonal(w[m]), n, a[m].norm());
        const Matrix gram = v[m].h() * v[m];
        Value trace = 0;
        for (int j = 0; j < n; ++j) {
            CHECK(std::abs(gram(j, j) - 1.0L) < 8 * epsilon(dtype));
            trace += a[m](j, j) - w[m](0, j);
            if (is_complex(dtype)) continue;
            const int other = w[m](0, j).imag() > 0 ? j + 1 : w[m](0, j).imag() < 0 ? j - 1 : j;
            REQUIRE((other >= 0 && other < n));
            CHECK(w[m](0, other) == std::conj(w[m](0, j)));
            CHECK(Matrix(n, 1, [&](int i, int) { return v[m](i, other) - std::conj(v[m](i, j)); }).norm() == 0);
        }
        CHECK(std::abs(trace) <= 15 * n * epsilon(dtype) * a[m].norm());
    }
    return w;
}

/// Checks that each expected eigenvalue has one of its own among those found.
template <class F> void check_spectrum(Matrix found, const F& expected, double tolerance) {
    for (int k = 0; k < found.columns; ++k) {
        const auto distance = [&](const Value& z) { return std::abs(z - Value(expected(k))); };
        const auto nearest = std::ranges::min_element(found.values, {}, distance);
        CHECK_MESSAGE(distance(*nearest) <= tolerance, "eigenvalue ", k, " is off by ", distance(*nearest));
        found.values.erase(nearest);
    }
}

Matrix cyclic(int n) {
    return {n, n, [&](int i, int j) { return i == (j + 1) % n; }};
}

Value root_of_one(int k, int n) { return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * k / n); }

/// The tridiagonal matrix with `below` and `above` beside a diagonal of 2.
Matrix chain(double below, double above) {
    return {side, side, [&](int i, int j) { return i == j ? 2 : i == j + 1 ? below : j == i + 1 ? above : 0; }};
}

} // namespace

TEST_CASE("eig has small residuals for every kind of matrix, and finds known eigenvalues") {
    for (const DType dtype : types()) {
        const double tolerance = 50 * epsilon(dtype);
        const Matrix noise = random(dtype, side, side, 8);
        const Matrix lower(side, side,
                           [&](int i, int j) { return i > j ? noise(i, j) : Value(i == j ? 1 + i / 3 : 0); });
        const Matrix ones(side, side, [](int, int) { return 1; });
        Stack stack{cyclic(side), chain(1, -1), chain(0x1p-40, 0x1p40), lower, ones};
        for (const Matrix& a : kinds(dtype, side, side)) stack.push_back(a);
        stack.push_back(noise - noise.h());
        // A Jordan block in disguise, by a reflection.
        const Matrix mirror = identity(side) - (2.0L / side) * ones;
        stack.push_back(mirror * chain(0, 1) * mirror);
        // Two swaps that are barely coupled, on which the usual pair of shifts makes no progress.
        for (const double coupling : {1e-3, 1e-6, 1e-11}) {
            stack.emplace_back(side, side, [&](int i, int j) {
                return i > 3 || j > 3 || std::abs(i - j) != 1 ? 0 : i + j != 3 ? 1 : (j - i) * coupling;
            });
        }
        const Stack w = checked_eigenvalues(dtype, stack);
        const auto cosine = [](int k) { return 2 * root_of_one(k + 1, 2 * side + 2).real(); };
        check_spectrum(
            w[0], [](int k) { return root_of_one(k, side); }, tolerance);
        check_spectrum(
            w[1], [&](int k) { return Value(2, cosine(k)); }, tolerance);
        check_spectrum(
            w[2], [&](int k) { return 2 + cosine(k); }, 100 * tolerance); // Hopeless without balancing.
        check_spectrum(
            w[3], [](int k) { return 1 + k / 3; }, 0);
        check_spectrum(
            w[4], [](int k) { return k == 0 ? side : 0; }, tolerance);
    }
}

TEST_CASE("eig of larger matrices takes many shifts at once") {
    for (const DType dtype : types()) {
        const Stack w = checked_eigenvalues(dtype, {cyclic(19), random(dtype, 19, 19, 1)});
        const auto roots = [](int k) { return root_of_one(k, 19); };
        check_spectrum(w[0], roots, 200 * epsilon(dtype));
        const AnyArray alone = la::eigvals(upload(dtype, {random(dtype, 19, 19, 1)}));
        check_spectrum(
            download(tx::detail::complex_type(dtype), alone)[0], [&](int k) { return w[1](0, k); },
            200 * epsilon(dtype));
    }
}

TEST_CASE("eig does without the scaling where that would spoil the vectors") {
    for (const DType dtype : types()) {
        // Nearly a Jordan block. Balancing makes it nearly a multiple of the identity.
        Matrix a(side, side, [](int i, int j) { return j == i + 1 ? 1 : 0; });
        a.values[side * (side - 1)] = std::pow(epsilon(dtype), 3);
        const Matrix noise = random(dtype, side, side, 3);
        const Matrix graded(side, side,
                            [&](int i, int j) { return i > j + 1 ? 0 : noise(i, j) * (i > j ? 1e-12L : 1); });
        checked_eigenvalues(dtype, {a, graded, graded.h(), a - graded * graded});
    }
}

} // namespace test
