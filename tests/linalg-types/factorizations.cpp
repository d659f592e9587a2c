// LAPACK's residual tests, for every type and for stacks.
#include "reference.hpp"

namespace test {
namespace {

std::vector<Stack> rectangles(DType dtype) { return {kinds(dtype, 7, 5), kinds(dtype, 5, 7)}; }

/// The same, and matrices of more than one panel.
std::vector<Stack> with_panels(DType dtype) {
    return {kinds(dtype, 7, 5), kinds(dtype, 5, 7), {random(dtype, 39, 37, 1), random(dtype, 39, 37, 2)}};
}

/// The matrices with NaN in what a method for Hermitian ones must not read.
AnyArray lower_triangles(DType dtype, Stack stack) {
    for (Matrix& a : stack)
        a = {a.rows, a.rows, [&](int i, int j) { return i < j ? nan : i == j ? Value(a(i, i).real(), nan) : a(i, j); }};
    return upload(dtype, stack);
}

void check_qr(DType dtype, const Matrix& a, const Matrix& q, const Matrix& r) {
    check_ratio("q r", dtype, q * r - a, a.rows, a.norm());
    check_orthonormal("q", dtype, q);
    check_upper(r);
    for (int i = 0; i < std::min(r.rows, r.columns); ++i) CHECK((r(i, i).real() >= 0 && r(i, i).imag() == 0));
}

} // namespace

TEST_CASE("lu reproduces each permuted matrix") {
    for_each_stack(with_panels, [](DType dtype, const AnyArray& given) {
        const auto found = la::lu(given);
        const Stack a = download(dtype, given), l = download(dtype, found.l), u = download(dtype, found.u);
        const Stack orders = download(DType::int32, found.permutation);
        for (std::size_t m = 0; m < a.size(); ++m) {
            check_ratio("l u", dtype, permutation(orders[m]) * l[m] * u[m] - a[m], a[m].columns, a[m].norm());
            check_upper(l[m].h());
            check_upper(u[m]);
            for (const Value& z : l[m].values) CHECK(std::abs(z) <= (is_complex(dtype) ? 1.4143 : 1));
        }
    });
}

TEST_CASE("cholesky reproduces each Hermitian matrix from its lower triangle") {
    const auto definite = [](DType dtype) {
        const auto square = [&](int n, unsigned seed) {
            return random(dtype, n, 2 * n, seed) * random(dtype, n, 2 * n, seed).h();
        };
        return std::vector<Stack>{{square(5, 1), huge(dtype) * square(5, 2), (1 / huge(dtype)) * square(5, 3)},
                                  {square(37, 1), square(37, 2)}};
    };
    for_each_stack(definite, [](DType dtype, const AnyArray& given) {
        Stack a = download(dtype, given);
        const Stack l = download(dtype, la::cholesky(lower_triangles(dtype, a)));
        for (std::size_t m = 0; m < a.size(); ++m) {
            check_ratio("l l^H", dtype, l[m] * l[m].h() - a[m], a[m].rows, a[m].norm());
            check_upper(l[m].h());
            for (int i = 0; i < l[m].rows; ++i) CHECK((l[m](i, i).real() > 0 && l[m](i, i).imag() == 0));
        }
        a[1].values[3 * a[1].rows + 3] = -1;
        check_throws<la::NotPositiveDefiniteError>(
            [&] { la::cholesky(upload(dtype, a)); },
            "at [1] in the stack, the matrix is not positive definite, as its leading minor of order 4");
    });
}

TEST_CASE("qr gives orthonormal columns and a triangle with a real diagonal") {
    for_each_stack(with_panels, [](DType dtype, const AnyArray& given) {
        const auto found = la::qr(given, given.shape()[1] == 7 ? la::Factors::complete : la::Factors::reduced);
        const Stack a = download(dtype, given), q = download(dtype, found.q), r = download(dtype, found.r);
        for (std::size_t m = 0; m < a.size(); ++m) check_qr(dtype, a[m], q[m], r[m]);
    });
}

TEST_CASE("pivoted qr takes the longest column that is left, and so shows the rank") {
    for_each_stack(rectangles, [](DType dtype, const AnyArray& given) {
        const auto found = la::pivoted_qr(given);
        const Stack a = download(dtype, given), q = download(dtype, found.q), r = download(dtype, found.r);
        const Stack orders = download(DType::int32, found.permutation);
        for (std::size_t m = 0; m < a.size(); ++m) {
            check_qr(dtype, a[m] * permutation(orders[m]), q[m], r[m]);
            for (int j = 0; j < r[m].columns; ++j) {
                long double below = 0;
                for (int i = r[m].rows - 1; i >= 0; --i) {
                    below = std::hypot(below, std::abs(r[m](i, j)));
                    CHECK(below <= r[m](i, i).real() + 10 * epsilon(dtype) * a[m].norm());
                }
            }
        }
        CHECK((r[3](1, 1).real() > 0.01 && r[3](2, 2).real() < 10 * epsilon(dtype)));
    });
}

TEST_CASE("eigh gives real, ascending eigenvalues of each Hermitian matrix") {
    const auto hermitian = [](DType dtype) {
        Stack stack = kinds(dtype, 5, 5);
        for (Matrix& a : stack) a = a - (-1) * a.h();
        return std::vector<Stack>{stack};
    };
    for_each_stack(hermitian, [](DType dtype, const AnyArray& given) {
        const Stack a = download(dtype, given);
        const auto found = la::eigh(lower_triangles(dtype, a));
        const Stack w = download_real(dtype, found.eigenvalues), v = download(dtype, found.eigenvectors);
        for (std::size_t m = 0; m < a.size(); ++m) {
            check_ratio("v w v^H", dtype, v[m] * diagonal(w[m]) * v[m].h() - a[m], a[m].rows, a[m].norm());
            check_orthonormal("v", dtype, v[m]);
            CHECK(std::ranges::is_sorted(w[m].values, {}, [](const Value& z) { return z.real(); }));
        }
    });
}

TEST_CASE("svd gives real, descending values and orthonormal vectors") {
    for_each_stack(rectangles, [](DType dtype, const AnyArray& given) {
        const auto found = la::svd(given);
        const Stack a = download(dtype, given), u = download(dtype, found.u), vh = download(dtype, found.vh);
        const Stack s = download_real(dtype, found.s);
        for (std::size_t m = 0; m < a.size(); ++m) {
            check_ratio("u s vh", dtype, u[m] * diagonal(s[m]) * vh[m] - a[m], 7, a[m].norm());
            check_orthonormal("u", dtype, u[m]);
            check_orthonormal("v", dtype, vh[m].h());
            CHECK(std::ranges::is_sorted(s[m].values, {}, [](const Value& z) { return -z.real(); }));
            CHECK(s[m].values.back().real() >= 0);
        }
    });
}

} // namespace test
