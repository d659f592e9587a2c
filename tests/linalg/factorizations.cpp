#include "reference.hpp"

#include <array>

namespace test {

TEST_CASE("lu reproduces the permuted matrix with multipliers of at most 1") {
    for (const Case& c : cases(false, 39)) {
        INFO(c.name());
        const Matrix a = c.matrix();
        const la::Lu factors = la::lu(a.upload());
        const Matrix l = factors.l;
        std::vector<int> order = factors.permutation.to_vector();
        const Matrix permuted(a.rows, a.columns, [&](int i, int j) { return a(order[i], j); });
        check_ratio("l u", l * factors.u - permuted, a.columns, a.norm());
        check_triangular(l, true);
        check_triangular(factors.u, false);
        CHECK(std::all_of(l.values.begin(), l.values.end(), [](double v) { return std::abs(v) <= 1; }));
        for (int i = 0; i < l.columns; ++i) CHECK(l(i, i) == 1);
        std::sort(order.begin(), order.end());
        CHECK((std::adjacent_find(order.begin(), order.end()) == order.end() && order.back() == a.rows - 1));
    }
}

TEST_CASE("cholesky reproduces a definite matrix from its lower triangle" * once_a_back_end()) {
    for (const Case& c : cases(true, 39)) {
        if (c.singular()) continue;
        INFO(c.name());
        const double scale = c.kind == Kind::tiny ? 1e-30 : c.kind == Kind::huge ? 1e30 : 1;
        const double condition = c.kind == Kind::ill_conditioned ? 1e6 : 10;
        const Matrix a = with_spectrum(c.rows, c.rows, spectrum(c.rows, condition), 2).rounded(scale);
        const Matrix l =
            la::cholesky(Matrix(c.rows, c.rows, [&](int i, int j) { return i < j ? nan : a(i, j); }).upload());
        check_ratio("l l^T", l * l.t() - a, c.rows, a.norm());
        check_triangular(l, true);
    }
    const auto refuses = [](const Matrix& a, const std::string& words) {
        check_throws<la::NotPositiveDefiniteError>([&] { la::cholesky(a.upload()); }, words);
    };
    refuses(diagonal(7, 7, {1, 2, 3, -4, 5, 0, 7}), "order 4");
    refuses(Case{7, 7, Kind::ones}.matrix(), "order 2");
    refuses(Matrix(7, 7), "order 1");
}

TEST_CASE("qr gives orthonormal columns and a triangle" * once_a_back_end()) {
    for (const Case& c : cases(false, 39)) {
        INFO(c.name());
        const Matrix a = c.matrix();
        for (const auto mode : {la::Factors::reduced, la::Factors::complete}) {
            if (mode == la::Factors::complete && a.rows <= a.columns) continue;
            const la::Qr factors = la::qr(a.upload(), mode);
            const Matrix q = factors.q;
            const Matrix r = factors.r;
            CHECK(q.columns == (mode == la::Factors::complete ? a.rows : std::min(a.rows, a.columns)));
            check_ratio("q r", q * r - a, a.rows, a.norm());
            check_orthonormal("q", q);
            check_triangular(r, false);
            for (int i = 0; i < std::min(r.rows, r.columns); ++i) CHECK(r(i, i) >= 0);
        }
    }
}

TEST_CASE("eigh gives ascending eigenvalues and orthonormal eigenvectors" * once_a_back_end()) {
    for (const Case& c : cases(true)) {
        INFO(c.name());
        const Matrix a = c.matrix(true);
        const la::Eigh parts =
            la::eigh(Matrix(c.rows, c.rows, [&](int i, int j) { return i < j ? nan : a(i, j); }).upload());
        const Matrix v = parts.eigenvectors;
        const std::vector<double> values = Matrix(parts.eigenvalues).values;
        check_ratio("v w v^T", v * diagonal(c.rows, c.rows, values) * v.t() - a, c.rows, a.norm());
        check_orthonormal("v", v);
        CHECK(std::is_sorted(values.begin(), values.end()));
    }
    const std::vector<double> repeated{-2, -2, 0, 1, 1, 1, 2};
    check_close(la::eigvalsh(with_spectrum(7, 7, repeated, 2).upload()), repeated, 0, 2e-6);
}

TEST_CASE("svd gives descending values and orthonormal vectors, also for a null space" * once_a_back_end()) {
    for (const Case& c : cases(false)) {
        INFO(c.name());
        const Matrix a = c.matrix();
        for (const auto mode : {la::Factors::reduced, la::Factors::complete}) {
            if (mode == la::Factors::complete && a.rows == a.columns) continue;
            const la::Svd parts = la::svd(a.upload(), mode);
            const Matrix u = parts.u;
            const Matrix vh = parts.vh;
            const std::vector<double> s = Matrix(parts.s).values;
            const int k = std::min(a.rows, a.columns);
            CHECK(u.columns == (mode == la::Factors::complete ? a.rows : k));
            CHECK(vh.rows == (mode == la::Factors::complete ? a.columns : k));
            check_ratio("u s vh", u * diagonal(u.columns, vh.rows, s) * vh - a, std::max(a.rows, a.columns), a.norm());
            check_orthonormal("u", u);
            check_orthonormal("v", vh.t());
            CHECK((std::is_sorted(s.rbegin(), s.rend()) && s.back() >= 0));
        }
    }
    check_close(la::svdvals(with_spectrum(5, 7, spectrum(5, 100)).upload()), spectrum(5, 100), 0, 1e-6);
}

TEST_CASE("solve and inv have small residuals, or say that the matrix is singular" * once_a_back_end()) {
    for (const Case& c : cases(true, 39)) {
        INFO(c.name());
        const Matrix a = c.matrix();
        const Matrix b = (a * random(c.rows, 7, 5)).rounded();
        if (c.singular()) {
            check_throws<la::SingularMatrixError>([&] { la::solve(a.upload(), b.upload()); }, "singular");
            continue;
        }
        const Matrix x = la::solve(a.upload(), b.upload());
        check_ratio("a x - b", a * x - b, c.rows, a.norm() * x.norm());
        const Matrix inverse = la::inv(a.upload());
        check_ratio("a inv(a)", a * inverse - identity(c.rows), c.rows, a.norm() * inverse.norm());
    }
}

TEST_CASE("solve tells bad scaling from singularity, and reports overflow" * once_a_back_end()) {
    const Floats b = gpu().upload({1.0f, 2.0f, 3.0f});
    const Floats graded = gpu().upload({2e-30, 1e-30, 0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 1e30}, {3, 3});
    const Floats graded_b = gpu().upload({4e-30, 5.0, 3e30});
    CHECK(la::solve(graded, graded_b).shape() == tx::Shape{3});
    check_close(la::solve(graded, graded_b), std::vector<double>{1, 2, 3}, 1e-6);
    check_close(la::lu_solve(la::lu(gpu().upload({0., 1., 0., 2., 0., 0., 1., 1., 1.}, {3, 3})), b),
                std::vector<float>{1, 1, 1});
    const Floats textbook = gpu().upload({1., 2., 3., 4., 5., 6., 7., 8., 9.}, {3, 3});
    check_throws<la::SingularMatrixError>([&] { la::inv(textbook); }, "singular");
    check_throws<la::LinAlgError>([&] { la::solve(graded, gpu().upload({1e30, 0.0, 0.0})); }, "too large");
}

TEST_CASE("solve_triangular reads one triangle in each of its modes" * once_a_back_end()) {
    const int n = full() ? 257 : 7;
    const Matrix noise = random(n, n).rounded(2.0 / n);
    const Matrix b = random(n, 7, 2);
    for (int mode = 0; mode < 8; ++mode) {
        CAPTURE(mode);
        const la::TriangularOptions options{(mode & 1) != 0, (mode & 2) != 0, (mode & 4) != 0};
        const auto triangle = [&](double outside, double unit) {
            return Matrix(n, n, [&](int i, int j) {
                if (i == j) return options.unit_diagonal ? unit : 2.0 + i;
                return (i > j) == options.lower ? noise(i, j) : outside;
            });
        };
        const Matrix t = triangle(0, 1);
        const Matrix x = la::solve_triangular(triangle(nan, nan).upload(), b.upload(), options);
        check_ratio("t x - b", (options.transpose ? t.t() : t) * x - b, 1, t.norm() * x.norm());
    }
    const Floats gap = diagonal(7, 7, {1, 1, 0, 1, 1, 1, 1}).upload();
    check_throws<la::SingularMatrixError>([&] { la::solve_triangular(gap, gap); }, "pivot 2");
}

TEST_CASE("determinants keep their sign, and their logarithms never overflow" * once_a_back_end()) {
    CHECK(close(la::det(gpu().upload({1., 2., 3., 4., 5., 6., 7., 8., 10.}, {3, 3})), -3, 1e-5));
    CHECK(close(la::det(gpu().upload({0., 2., 0., 0., 0., 3., 4., 0., 0.}, {3, 3})), 24, 1e-5));
    CHECK(close(la::det(gpu().upload({0., -2., 0., 3., 0., 0., 0., 0., 4.}, {3, 3})), 24, 1e-5));
    const la::Slogdet zero = la::slogdet(Case{7, 7, Kind::ones}.matrix().upload());
    CHECK((zero.sign == 0 && zero.logabsdet == -inf));
    for (const double scale : {1e-30, 1e30}) {
        const int n = full() ? 257 : 7;
        std::vector<double> values = spectrum(n, 10);
        values[0] = -1;
        const la::Slogdet parts = la::slogdet(with_spectrum(n, n, values, 2).rounded(scale).upload());
        CHECK(parts.sign == -1);
        CHECK(close(parts.logabsdet, n * (std::log(scale) - 0.5 * std::log(10.0)), n * 1e-6));
    }
}

TEST_CASE("lstsq and pinv give the shortest least-squares solution" * once_a_back_end()) {
    std::vector<std::array<int, 3>> problems{{7, 5, 5}, {5, 7, 3}};
    if (full()) problems.insert(problems.end(), {{1, 1, 1}, {257, 65, 33}, {40, 90, 40}});
    for (const auto& problem : problems) {
        const auto [m, n, rank] = problem;
        const std::vector<double> values = spectrum(rank, 10);
        std::vector<double> reciprocals(rank);
        std::transform(values.begin(), values.end(), reciprocals.begin(), [](double s) { return 1 / s; });
        const Matrix a = with_spectrum(m, n, values);
        const Matrix inverse = with_spectrum(m, n, reciprocals).t();
        const Matrix b = random(m, 1);
        const Matrix misfit = a * (inverse * b) - b;

        const la::Lstsq fit = la::lstsq(a.upload(), gpu().upload(b.values));
        CHECK(fit.rank == rank);
        CHECK(fit.x.shape() == tx::Shape{n});
        check_close(fit.x, (inverse * b).values, 0, 1e-4);
        CHECK(close(fit.residual_norms.item(), std::sqrt((misfit.t() * misfit)(0, 0)), 1e-4));
        check_close(la::pinv(a.upload()), inverse.values, 0, 1e-4);
    }
    CHECK(la::matrix_rank(Case{7, 7, Kind::ones}.matrix().upload()) == 1);
    CHECK(la::matrix_rank(Matrix(7, 7).upload()) == 0);
    CHECK(la::matrix_rank(with_spectrum(7, 7, spectrum(7, 1e6)).upload(), 0.05) == 2);
}

TEST_CASE("factorizations name bad input, and accept empty matrices" * once_a_back_end()) {
    using Call = std::function<void(const Floats&)>;
    const std::vector<std::pair<std::string, Call>> calls{
        {"lu", [](const Floats& a) { la::lu(a); }},
        {"cholesky", [](const Floats& a) { la::cholesky(a); }},
        {"qr", [](const Floats& a) { la::qr(a); }},
        {"eigh", [](const Floats& a) { la::eigh(a); }},
        {"svd", [](const Floats& a) { la::svd(a); }},
        {"inv", [](const Floats& a) { la::inv(a); }},
        {"det", [](const Floats& a) { la::det(a); }},
        {"pinv", [](const Floats& a) { la::pinv(a); }},
        {"lstsq", [](const Floats& a) { la::lstsq(a, a); }},
        {"solve", [](const Floats& a) { la::solve(a, a); }},
        {"solve_triangular", [](const Floats& a) { la::solve_triangular(a, a); }}};
    for (const auto& call : calls) {
        INFO(call.first);
        check_throws<tx::ShapeError>([&] { call.second(tx::ones(gpu(), {2})); }, call.first + ": needs");
        for (const float bad : {nan, inf})
            check_throws<tx::ArgumentError>(
                [&] {
                    call.second(diagonal(7, 7, {1, 1, bad, 1, 1, 1, 1}).upload());
                },
                "holds NaN or an infinity");
        CHECK_NOTHROW(call.second(Matrix(0, 0).upload()));
    }
    CHECK(la::det(Matrix(0, 0).upload()) == 1);
    check_close(la::svd(Matrix(3, 0).upload(), la::Factors::complete).u, identity(3).values);
    check_throws<tx::ShapeError>([] { la::solve(identity(3).upload(), tx::ones(gpu(), {4})); }, "b of shape (4");
    check_throws<tx::ArgumentError>([] { la::pinv(identity(3).upload(), -1); }, "rtol");
}

} // namespace test
