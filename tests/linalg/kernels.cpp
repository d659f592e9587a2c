// The steps of the factorizations: their passes, and panels that no one kernel could read or loop over.
#include "reference.hpp"

#include <numeric>

namespace test {
namespace {

/// The order of rows that partial pivoting gives, with the first of equal pivots, for exact arithmetic.
std::vector<int> pivot_order(Matrix a) {
    std::vector<int> order(a.rows);
    std::iota(order.begin(), order.end(), 0);
    for (int k = 0; k < a.columns; ++k) {
        const auto smaller = [&](int i, int j) { return std::abs(a(i, k)) < std::abs(a(j, k)); };
        std::swap(order[k], *std::max_element(order.begin() + k, order.end(), smaller));
        for (int i = k + 1; i < a.rows; ++i)
            for (int j = k + 1; j < a.columns; ++j)
                a.values[order[i] * a.columns + j] -= a(order[i], k) / a(order[k], k) * a(order[k], j);
    }
    return order;
}

void check_lu_and_qr(const tx::Context& context, const Matrix& a) {
    const Floats given = context.upload(a.values, {a.rows, a.columns});
    const la::Lu lu = la::lu(given);
    const std::vector<int> order = lu.permutation.to_vector();
    const Matrix permuted(a.rows, a.columns, [&](int i, int j) { return a(order[i], j); });
    check_ratio("l u", Matrix(lu.l) * lu.u - permuted, a.columns, a.norm());
    CHECK(tx::max(tx::abs(lu.l)).item() == 1);
    const la::Qr qr = la::qr(given);
    // Measured against the width, as long sums must not lose digits.
    check_ratio("q r", Matrix(qr.q) * qr.r - a, a.columns, a.norm());
    check_ratio("q", Matrix(qr.q).t() * qr.q - identity(std::min(a.rows, a.columns)), a.columns, 1);
}

} // namespace

TEST_CASE("a column takes one or two passes, and the bits repeat" * doctest::skip(paged())) {
    const Matrix a = random(256, 256);
    const auto check = [](const Matrix& matrix, std::int64_t most, const auto& factor) {
        const Floats given = matrix.upload();
        const std::int64_t before = gpu().counters().passes;
        const Floats first = factor(given);
        CHECK(gpu().counters().passes - before <= most);
        CHECK(first.to_vector() == factor(given).to_vector());
    };
    check(a, 600, [](const Floats& x) { return la::lu(x).u; });
    check(a, 860, [](const Floats& x) { return la::qr(x).r; });
    check(Matrix(256, 256, [&](int i, int j) { return i == j ? 256 : a(i, j); }), 330, la::cholesky);
}

TEST_CASE("lu takes the first of equal pivots, at every level of its search" * once_a_back_end()) {
    const Matrix noise = random(1100, 3);
    const Matrix a(1100, 3, [&](int i, int j) { return i < 300 * (3 - j) ? 0 : std::round(noise(i, j)); });
    CHECK(la::lu(a.upload()).permutation.to_vector() == pivot_order(a));
}

TEST_CASE("lu reports an overflow in a row that is no pivot" * once_a_back_end()) {
    // The last element is 0 - 6e38 after one panel, and gains 6e38 in the next. A tall matrix takes more searches.
    for (const int rows : {66, 200}) {
        const Matrix a(rows, 65, [&](int i, int j) -> double {
            if (j == 64 && i < 64 && i % 32 < 2) return i < 32 ? 3e38 : -3e38;
            return i == j || (i == rows - 1 && j < 64 && j % 32 < 2);
        });
        CHECK_THROWS_WITH_AS(la::lu(a.upload()), "lu: the result is too large for float32", la::LinAlgError);
    }
}

TEST_CASE("a panel may be taller than a loop can be long" * once_a_back_end()) {
    check_lu_and_qr(gpu(), random(70001, 3));
}

// These shapes reach each size of work group in ops/factor, several groups, and its tree of reflections.
TEST_CASE("factorizations of matrices that several work groups share" * once_a_back_end()) {
    for (const auto& shape : {std::pair{37, 70}, {261, 67}, {4099, 5}})
        check_lu_and_qr(gpu(), random(shape.first, shape.second));
    const Matrix flat(4099, 3, [](int i, int j) { return i == 0 && j == 1; });
    check_orthonormal("q of a tall matrix of rank 1", la::qr(flat.upload()).q);

    const int n = 67;
    const Matrix a = with_spectrum(n, n, spectrum(n, 100), 2);
    const la::Eigh parts = la::eigh(a.upload());
    const Matrix v = parts.eigenvectors;
    check_ratio("v w v^T", v * diagonal(n, n, Matrix(parts.eigenvalues).values) * v.t() - a, n, a.norm());
    check_orthonormal("v", v);
    check_close(la::svdvals(a.upload()), spectrum(n, 100), 0, 2e-6);
}

TEST_CASE("factorizations go on after the widest panel" * once_a_back_end()) {
    const int n = gpu().backend() == tx::Backend::compute ? 515 : 35;
    const Matrix a = random(n, n), x = random(n, 3, 2);
    const la::Lu lu = la::lu(a.upload());
    const std::vector<int> order = lu.permutation.to_vector();
    const Matrix permuted(n, n, [&](int i, int j) { return a(order[i], j); });
    check_ratio("l u x", Matrix(lu.l) * (Matrix(lu.u) * x) - permuted * x, 1, a.norm() * x.norm());

    Matrix definite(n, n, [&](int i, int j) { return i == j ? n : a(std::max(i, j), std::min(i, j)); });
    const Matrix root = la::cholesky(definite.upload());
    check_ratio("l l^T x", root * (root.t() * x) - definite * x, 1, definite.norm() * x.norm());
    definite.values.back() = 0;
    check_throws<la::NotPositiveDefiniteError>([&] { la::cholesky(definite.upload()); }, tx::concat("order ", n));
}

TEST_CASE("factorizations work on more pages than a kernel can read" * once_a_back_end()) {
    tx::ContextOptions small = options();
    small.limits.texture_side = 8; // The least that limits can be.
    small.limits.samplers = 10;
    const tx::Context context = tx::Context::headless(small);
    check_lu_and_qr(context, random(130, 32));

    const Matrix noise = random(66, 66);
    const Matrix a(66, 66, [&](int i, int j) { return i == j ? 66 : noise(std::min(i, j), std::max(i, j)); });
    const Matrix root = la::cholesky(context.upload(a.values, {66, 66}));
    check_ratio("l l^T", root * root.t() - a, 66, a.norm());

    const Matrix l(8, 8, [](int i, int j) { return i < j ? 0 : i == j ? 2 : 0.25; });
    const Matrix b = random(8, 400);
    const Matrix x =
        la::solve_triangular(context.upload(l.values, {8, 8}), context.upload(b.values, {8, 400}), {.lower = true});
    check_ratio("l x - b", l * x - b, 1, l.norm() * x.norm());
}

} // namespace test
