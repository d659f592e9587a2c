#include "reference.hpp"

namespace test {

TEST_CASE("matmul takes transposed operands, vectors and stacks") {
    const Matrix a = random(5, 9, 1);
    const Matrix b = random(9, 7, 2);
    const std::vector<double> product = (a * b).values;
    check_close(tx::matmul(a.upload(), b.upload()), product, 0, 1e-6);
    check_close(tx::matmul(a.t().upload(), b.t().upload(), {.transpose_a = true, .transpose_b = true}), product, 0,
                1e-6);

    const Matrix v = random(9, 1, 3);
    const Floats vector = gpu().upload(v.values);
    CHECK(tx::matmul(a.upload(), vector).shape() == tx::Shape{5});
    check_close(tx::matmul(a.upload(), vector), (a * v).values, 0, 1e-6);
    check_close(tx::matmul(b.upload(), vector, {.transpose_a = true}), (b.t() * v).values, 0, 1e-6);
    check_close(tx::matmul(vector, b.upload()), (b.t() * v).values, 0, 1e-6);
    check_close(tx::matmul(vector, a.upload(), {.transpose_b = true}), (a * v).values, 0, 1e-6);
    CHECK(tx::matmul(vector, vector).rank() == 0);
    check_close(tx::matmul(vector, vector), (v.t() * v).values, 1e-6);

    const Matrix tall = random(15, 9, 4);
    const Floats stacked = tx::matmul(tx::reshape(tall.upload(), {3, 5, 9}), b.upload());
    CHECK(stacked.shape() == tx::Shape{3, 5, 7});
    check_close(stacked, (tall * b).values, 0, 1e-6);
    check_close(tx::matmul(Matrix(2, 0).upload(), Matrix(0, 3).upload()), std::vector<float>(6));
    check_throws<tx::ShapeError>([&] { tx::matmul(a.upload(), a.upload()); }, "matmul: cannot multiply shapes (5, 9)");
}

TEST_CASE("matrix_power squares and multiplies" * once_a_back_end()) {
    const Matrix a = with_spectrum(7, 7, spectrum(7, 2));
    check_close(la::matrix_power(a.upload(), 0), identity(7).values);
    check_close(la::matrix_power(a.upload(), 5), (a * a * a * a * a).values, 0, 1e-6);
    check_close((a * a * la::matrix_power(a.upload(), -2)).values, identity(7).values, 0, 1e-5);
    check_throws<tx::ShapeError>([] { la::matrix_power(Matrix(2, 3).upload(), 2); }, "square");
}

TEST_CASE("pairwise_distances neither overflows nor vanishes" * once_a_back_end()) {
    for (const double scale : {1e-30, 1e30}) {
        const Floats a = gpu().upload({3 * scale, 4 * scale, 0.0, 0.0}, {2, 2});
        const Floats b = gpu().upload({3 * scale, 4 * scale, -3 * scale, -4 * scale, 3 * scale, 0.0}, {3, 2});
        const auto check = [&](tx::Metric metric, const std::vector<double>& expected, double unit) {
            std::vector<double> actual = Matrix(la::pairwise_distances(a, b, metric)).values;
            for (double& value : actual) value /= unit;
            check_close(actual, expected, 1e-6, 2e-7);
        };
        check(tx::Metric::euclidean, {0, 10, 4, 5, 5, 3}, scale);
        check(tx::Metric::manhattan, {0, 14, 4, 7, 7, 3}, scale);
        check(tx::Metric::chebyshev, {0, 8, 4, 4, 4, 3}, scale);
        check(tx::Metric::cosine, {0, 2, 0.4, 1, 1, 1}, 1);
    }
}

TEST_CASE("matrix_norm has numpy's orders" * once_a_back_end()) {
    using enum la::MatrixNorm;
    const Floats a = gpu().upload({3., -4., 0., 8., 6., 0., 0., 0., -2.}, {3, 3}); // Orthogonal rows: 5, 10 and 2 long.
    const std::vector<std::pair<la::MatrixNorm, double>> expected{
        {frobenius, std::sqrt(129.0)}, {nuclear, 17}, {one, 11}, {minus_one, 2}, {two, 10}, {minus_two, 2},
        {la::MatrixNorm::inf, 14},     {minus_inf, 2}};
    for (const auto& order : expected) CHECK(close(la::matrix_norm(a, order.first).item(), order.second, 1e-5));
    check_close(la::matrix_norm(tx::reshape(a, {3, 1, 3}), one), std::vector<float>{4, 8, 2});
}

} // namespace test
