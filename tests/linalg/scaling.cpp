// Systems whose rows, columns or right-hand sides differ widely in size, and elimination whose elements grow.
#include "reference.hpp"

namespace test {
namespace {

using Numbers = std::vector<double>;

Matrix rescaled(const Matrix& a, const Numbers& rows, const Numbers& columns) {
    return {a.rows, a.columns, [&](int i, int j) { return rows[i] * a(i, j) * columns[j]; }};
}

Numbers reciprocals_of(Numbers values) {
    for (double& value : values) value = 1 / value;
    return values;
}

/// Wilkinson's matrix, in which partial pivoting doubles the last column at each step. `last` fills that column.
Matrix growing(const Matrix& last) {
    const int n = last.rows;
    return {n, n, [&](int i, int j) { return j == n - 1 ? last(i, 0) : i == j ? 1 : i > j ? -1 : 0; }};
}

Matrix filled(int rows, int columns, const Numbers& values) {
    return {rows, columns, [&](int i, int j) { return values[i * columns + j]; }};
}

} // namespace

TEST_CASE("small elements of b survive beside large ones" * once_a_back_end()) {
    const Numbers values{1e20, 1, 3e38, 1e-20, 1e-30, 1e-37, 1, 1e30, 1};
    const Floats b = filled(3, 3, values).upload();
    const Floats one = identity(3).upload();
    check_close(la::solve(identity(2).upload(), gpu().upload({1e20, 1e-20})), Numbers{1e20, 1e-20}, 1e-7);
    check_close(la::solve(one, b), values, 1e-7);
    check_close(la::solve_triangular(one, b), values, 1e-7);
    check_close(la::lu_solve(la::lu(one), b), values, 1e-7);
    check_close(la::lstsq(one, b).x, values, 1e-6);
    check_close(la::lstsq(one, gpu().upload({1.0f, 1e-40f, 0.0f})).x, Numbers{1, 0, 0}, 1e-6, 1e-38);

    const Floats blocks = filled(3, 3, {2, 1, 0, 1, 3, 0, 0, 0, 4}).upload();
    check_close(la::solve(blocks, gpu().upload({4e30, 7e30, 1e-30})), Numbers{1e30, 2e30, 2.5e-31}, 1e-6);

    // An iterative solver's goal is relative to the whole of b, and it does not claim one that it cannot see.
    const Floats uneven = gpu().upload({1e20, 1e-20, 0.0});
    CHECK(la::cg(one, uneven).converged());
    const la::Solution strict = la::cg(one, gpu().upload({0x1p70, 1e-20, 0.0}), {.rtol = 0, .atol = 1e-25});
    CHECK((strict.stop == la::Stop::stagnated && close(strict.residual, 1e-20, 1e-26)));
}

TEST_CASE("rows and columns may be in any units" * once_a_back_end()) {
    const Matrix a = filled(3, 3, {4, 1, 2, 1, 5, 3, 2, 3, 6});
    const Matrix inverse = filled(3, 3, {21, 0, -7, 0, 20, -10, -7, -10, 19}).rounded(1.0 / 70);
    const Matrix lower = filled(3, 3, {2, 0, 0, 1, 3, 0, -1, 2, 4});
    const Matrix x = filled(3, 1, {1, -2, 3});
    const Numbers same{1, 1, 1};
    const Numbers wide{0x1p-100, 1, 0x1p100};
    const Numbers half{0x1p55, 0x1p-55, 1};
    for (const auto& [rows, columns] :
         {std::pair{wide, same}, {same, wide}, {same, reciprocals_of(wide)}, {half, half}}) {
        const Numbers undo = reciprocals_of(columns);
        const Numbers expected = rescaled(x, undo, same).values;
        const Floats uneven = rescaled(a, rows, columns).upload();
        check_close(la::solve(uneven, rescaled(a * x, rows, same).upload()), expected, 1e-5);
        check_close(rescaled(la::inv(uneven), columns, rows).values, inverse.values, 0, 1e-6);
        CHECK(close(la::det(uneven), 70, 1e-4));
        for (const Matrix& t : {lower, lower.t()})
            check_close(la::solve_triangular(rescaled(t, rows, columns).upload(), rescaled(t * x, rows, same).upload(),
                                             {.lower = t(0, 2) == 0}),
                        expected, 1e-5);
    }
    const Matrix l = la::cholesky(rescaled(lower * lower.t(), half, half).upload());
    check_close(l.values, rescaled(lower, half, same).values, 1e-5);
    const Floats chain = filled(3, 3, {1e-20, 1e20, 0, 0, 1e-20, 1e20, 0, 0, 1e-20}).upload();
    CHECK(close(la::det(chain), 1e-60, 1e-65));

    check_close(la::lu(filled(2, 2, {1e20, 1e20, 0, 1e-20}).upload()).u, Numbers{1e20, 1e20, 0, 1e-20}, 1e-7);
    check_throws<la::LinAlgError>([&] { la::lu(rescaled(a, wide, same).upload()); }, "rows differ so much");
}

TEST_CASE("element growth spoils no solution" * once_a_back_end()) {
    for (const int n : {6, 30, 140}) {
        CAPTURE(n);
        const Matrix x = random(n, 2);
        const Matrix plain = growing(Case{n, 1, Kind::ones}.matrix());
        const Matrix rough = growing(Matrix(n, 1, [](int i, int) { return 1 + std::sin(i) / 4; }).rounded());
        for (const Matrix& a : {plain, rough})
            check_close(la::solve(a.upload(), (a * x).upload()), x.values, 0, n * 2e-6);
        check_close((rough * la::inv(rough.upload())).values, identity(n).values, 0, 1e-5);
        const la::Slogdet parts = la::slogdet(plain.rounded(-1).upload());
        CHECK((parts.sign == 1 && close(parts.logabsdet, (n - 1) * std::numbers::ln2, n * 1e-6)));
        const auto by_factors = [&] { return la::lu_solve(la::lu(rough.upload()), (rough * x).upload()); };
        if (n == 6) {
            check_close(by_factors(), x.values, 0, 2e-5);
        } else {
            check_throws<la::LinAlgError>(by_factors, n == 30 ? "use solve" : "too large");
        }
    }
}

TEST_CASE("lstsq finds the rank whatever the units, and the shortest solution" * once_a_back_end()) {
    const Matrix years(4, 2, [](int i, int j) { return j == 0 ? 1 : 2016 + i; });
    const Floats b = gpu().upload({1.0, 2.0, 3.0, 4.0});
    const la::Lstsq line = la::lstsq(years.upload(), b);
    CHECK((line.rank == 2 && la::matrix_rank(years.upload()) == 2 && line.residual_norms.item() < 1e-4));
    check_close(line.x, Numbers{-2015, 1}, 1e-5);
    check_close(la::pinv(years.upload()), Numbers{605.5, 202, -201.5, -605, -0.3, -0.1, 0.1, 0.3}, 5e-3);
    check_close(la::lstsq(years.t().upload(), gpu().upload({0.0, 10.0})).x, Numbers{-3, -1, 1, 3}, 1e-3);
    CHECK(la::lstsq(years.upload(), b, 1e-5).rank == 1);

    const Matrix twice(4, 3, [&](int i, int j) { return j == 0 ? 1 : j * years(i, 1); });
    const la::Lstsq shared = la::lstsq(twice.upload(), b);
    CHECK(shared.rank == 2);
    check_close(shared.x, Numbers{-2015, 0.2, 0.4}, 1e-3);

    const Matrix groups = filled(4, 4, {1, 1, 0, 1e7, 1, 0, 1, 2e7, 1, 1, 0, 4e7, 1, 0, 1, 8e7});
    const Matrix shortest = filled(4, 1, {3, 1, 2, 1e-7});
    check_close(la::lstsq(groups.upload(), (groups * shortest).upload()).x, shortest.values, 1e-4);

    const Matrix rows = filled(2, 2, {1e6, 2e6, 3e-6, 1e-6});
    check_close(la::lstsq(rows.upload(), gpu().upload({5e6, 5e-6})).x, Numbers{1, 2}, 1e-5);

    // A column of float64's rounding errors counts as zero, as it does in numpy.
    const la::Lstsq noise = la::lstsq(filled(4, 2, {1, 1e-17, 1, -1e-17, 1, 0, 1, 2e-17}).upload(), b);
    CHECK(noise.rank == 1);
    check_close(noise.x, Numbers{2.5, 0}, 0, 1e-6);
}

} // namespace test
