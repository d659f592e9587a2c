// Direct solvers and determinants, for every type and for stacks.
#include "reference.hpp"

namespace test {
namespace {

std::vector<Stack> regular(DType dtype) { return {kinds(dtype, 5, 5, true)}; }

/// By expansion along the first row.
Value determinant(const Matrix& a) {
    Value total = a.rows == 0;
    for (int k = 0; k < a.rows; ++k) {
        const Matrix minor(a.rows - 1, a.rows - 1, [&](int i, int j) { return a(i + 1, j < k ? j : j + 1); });
        total += Value(k % 2 == 0 ? 1 : -1) * a(0, k) * determinant(minor);
    }
    return total;
}

/// Wilkinson's matrix, in which partial pivoting doubles the last column at each step.
Matrix growing(int n) {
    return {n, n, [&](int i, int j) { return j == n - 1 || i == j ? 1 : i > j ? -1 : 0; }};
}

void check_solutions(DType dtype, const Stack& a, const AnyArray& found, const Stack& b) {
    const Stack x = download(dtype, found);
    for (std::size_t m = 0; m < a.size(); ++m)
        check_ratio("a x - b", dtype, a[m] * x[m] - b[m], a[m].rows, a[m].norm() * x[m].norm());
}

} // namespace

TEST_CASE("solve, inv, lu_solve and solve_triangular have small residuals in each matrix") {
    for_each_stack(regular, [](DType dtype, const AnyArray& given) {
        Stack a = download(dtype, given);
        const AnyArray right = upload(dtype, {random(dtype, 5, 5, 7), random(dtype, 5, 5, 8), random(dtype, 5, 5, 9)});
        const Stack b = download(dtype, right);
        check_solutions(dtype, a, la::solve(given, right), b);
        check_solutions(dtype, a, la::inv(given), Stack(3, identity(5)));
        check_solutions(dtype, a, la::lu_solve(la::lu(given), right), b);
        Stack transposed;
        for (const Matrix& each : a)
            transposed.emplace_back(5, 5, [&](int i, int j) { return i >= j ? each(j, i) : 0; });
        check_solutions(dtype, transposed, la::solve_triangular(given, right, {.transpose = true}), b);

        a[2] = random(dtype, 5, 4, 1) * random(dtype, 4, 5, 2);
        check_throws<la::SingularMatrixError>([&] { la::solve(upload(dtype, a), right); }, "at [2] in the stack");
    });
}

TEST_CASE("many small real systems take a few passes, and a stack may cross pages") {
    for (const DType dtype : types()) {
        Stack a, b;
        for (unsigned m = 0; m < 701; ++m) {
            a.push_back(random(dtype, 5, 5, m) - (-2) * identity(5));
            b.push_back(random(dtype, 5, 5, 1000 + m));
        }
        const AnyArray given = upload(dtype, a), right = upload(dtype, b);
        const std::int64_t before = gpu().counters().passes;
        check_solutions(dtype, download(dtype, given), la::solve(given, right), download(dtype, right));
        if (!paged()) CHECK(gpu().counters().passes - before <= (is_complex(dtype) ? 120 : 16));
    }
}

TEST_CASE("small systems of every size and in any units are solved as accurately as large ones") {
    for (const DType dtype : types()) {
        if (is_complex(dtype)) continue; // They have no kernel of their own.
        for (const int n : {1, 3, 8, 9}) {
            Stack a, b;
            for (unsigned m = 0; m < 40; ++m) {
                const Matrix units(1, n,
                                   [&](int, int j) { return std::ldexp(1.0, static_cast<int>(m * j * j % 41) - 20); });
                a.push_back(diagonal(units) * random(dtype, n, n, m) * diagonal(units));
                b.push_back(a.back() * random(dtype, n, 1, 100 + m));
            }
            const AnyArray given = upload(dtype, a), right = upload(dtype, b);
            const Stack x = download(dtype, la::solve(given, right));
            a = download(dtype, given), b = download(dtype, right);
            for (std::size_t m = 0; m < a.size(); ++m) {
                const Matrix residual = a[m] * x[m] - b[m];
                for (int i = 0; i < n; ++i) {
                    long double terms = std::abs(b[m](i, 0));
                    for (int j = 0; j < n; ++j) terms += std::abs(a[m](i, j) * x[m](j, 0));
                    CHECK(std::abs(residual(i, 0)) <= 12 * epsilon(dtype) * terms);
                }
            }
        }
    }
}

TEST_CASE("determinants keep their phase, beside a singular matrix and one whose elements grow") {
    for (const DType dtype : types()) {
        Stack stack = kinds(dtype, 5, 5, true);
        stack.push_back(0 * stack[0]);
        const AnyArray given = upload(dtype, stack);
        const auto found = la::determinants(given);
        const Stack a = download(dtype, given), signs = download(dtype, found.sign);
        const Stack logs = download_real(dtype, found.logabsdet), values = download(dtype, found.det);
        for (std::size_t m = 0; m < 3; ++m) {
            const Value expected = determinant(a[m]);
            CHECK(std::abs(signs[m](0, 0) - expected / std::abs(expected)) < 100 * epsilon(dtype));
            const long double logarithm = std::log(std::abs(expected));
            CHECK(std::abs(logs[m](0, 0) - logarithm) < (100 + 2 * std::abs(logarithm)) * epsilon(dtype));
        }
        CHECK(std::abs(values[0](0, 0) / determinant(a[0]) - 1.0L) < 100 * epsilon(dtype));
        CHECK((values[1].norm() == 0 && std::isinf(values[2](0, 0).real()) && values[3].norm() == 0));
        CHECK((signs[3].norm() == 0 && logs[3](0, 0).real() == -inf));

        const Value phase = is_complex(dtype) ? Value(0, 1) : -1;
        const Stack mixed = download(dtype, la::determinants(upload(dtype, {phase * growing(9), 2 * identity(9)})).det);
        CHECK(std::abs(mixed[0](0, 0) - 256.0L * phase) < 25600 * epsilon(dtype));
        CHECK(mixed[1](0, 0) == Value(512));
    }
}

TEST_CASE("lstsq and pinv find each matrix's own rank and shortest solution") {
    for (const DType dtype : types()) {
        // The last has columns in such different units that only scaling them shows its rank.
        const Matrix units(1, 5, [&](int, int j) { return j == 1 ? 0x1p-30 : 1; });
        Stack stack = kinds(dtype, 7, 5);
        stack.push_back(random(dtype, 7, 5, 6) * diagonal(units));
        const AnyArray given = upload(dtype, stack), right = upload(dtype, {random(dtype, 7, 5, 7)});
        const auto found = la::lstsq(given, right);
        CHECK(found.rank.to_vector() == std::vector{5, 5, 5, 2, 0, 5});
        CHECK(la::matrix_ranks(given, gpu().upload({0.0, 1.0, 0.0, 1e-3, 0.0, 1e-3})).to_vector() ==
              std::vector{5, 0, 5, 2, 0, 4});
        const Matrix b = download(dtype, right)[0];
        const Stack a = download(dtype, given), x = download(dtype, found.x), p = download(dtype, la::pinv(given));
        const Stack norms = download_real(dtype, found.residual_norms);
        for (std::size_t m = 0; m < a.size(); ++m) {
            CAPTURE(m);
            // Moore and Penrose's conditions.
            check_ratio("a p a", dtype, a[m] * p[m] * a[m] - a[m], 7, a[m].norm());
            check_ratio("p a p", dtype, p[m] * a[m] * p[m] - p[m], 7, p[m].norm());
            check_ratio("a p", dtype, a[m] * p[m] - (a[m] * p[m]).h(), 7, a[m].norm() * p[m].norm());
            check_ratio("p a", dtype, p[m] * a[m] - (p[m] * a[m]).h(), 7, a[m].norm() * p[m].norm());
            check_ratio("x", dtype, x[m] - p[m] * b, 7, p[m].norm() * b.norm());
            const Matrix squares = (a[m] * x[m] - b).h() * (a[m] * x[m] - b);
            check_ratio("|r|", dtype, norms[m] - Matrix(1, 5, [&](int, int j) { return std::sqrt(squares(j, j)); }), 7,
                        1);
        }
    }
}

TEST_CASE("without the check, NaN spoils only its own matrix or column, and a result may overflow") {
    const la::Control unchecked{.check_finite = false};
    for (const DType dtype : types()) {
        Stack a{identity(5), identity(5), (1 / huge(dtype)) * identity(5)}, b(3, identity(5));
        a[0].values[7] = inf;
        b[1].values[1] = nan;
        b[2].values[0] = huge(dtype);
        check_throws<tx::ArgumentError>([&] { la::inv(upload(dtype, a)); },
                                        "inv: at [0] in the stack, the matrix holds NaN");
        const Stack x = download(dtype, la::solve(upload(dtype, a), upload(dtype, b), unchecked));
        for (int i = 0; i < 5; ++i) {
            for (int j = 0; j < 5; ++j) {
                CHECK(std::isnan(x[0](i, j).real()));
                CHECK(close(static_cast<double>(x[1](i, j).real()), j == 1 ? nan : i == j, 0));
                CHECK(x[2](i, j) == Value(i != j ? 0 : i == 0 ? inf : huge(dtype)));
            }
        }
    }
}

TEST_CASE("the caller can cancel between steps") {
    struct Stop {};
    const auto check = [](const Stack& matrices, int period) {
        const AnyArray a = upload(types()[0], matrices);
        int polls = 0;
        const la::Control control{.poll = [&] {
            if (++polls % period == 0) throw Stop();
        }};
        CHECK_THROWS_AS(la::lu(a, control), Stop);
        CHECK_THROWS_AS(la::lstsq(a, a, {}, control), Stop);
        CHECK_THROWS_AS(la::svd(a, la::Factors::reduced, control), Stop);
        CHECK_THROWS_AS(la::eigvals(a, control), Stop);
        CHECK(polls == 4 * period);
    };
    Stack matrices = kinds(types()[0], 5, 5, true);
    if (types()[0] == DType::float32 && gpu().backend() == tx::Backend::compute) {
        // ops/factor finishes these in one pass, and leaves a longer stack of them to the general way.
        check(matrices, 1);
        matrices.resize(1025, Matrix(matrices[0]));
    }
    check(matrices, 3);
}

TEST_CASE("float64 lstsq recovers a polynomial of degree 5 from 21 samples" *
          doctest::skip(std::ranges::count(types(), DType::float64) == 0)) {
    std::vector<double> powers, sums(21);
    for (int x = 0; x <= 20; ++x)
        for (int k = 0; k <= 5; ++k) sums[x] += powers.emplace_back(std::pow(x, k));
    const auto found = la::lstsq(gpu().upload_as<double>(powers, {21, 6}), gpu().upload_as<double>(sums));
    check_close(found.x, std::vector<double>(6, 1), 1e-11);
    CHECK(found.rank.item() == 6);
}

// The typed functions.
using Doubles = tx::Array<double>;
using Complexes = tx::Array<std::complex<float>>;
static_assert(std::same_as<decltype(la::inv(Doubles())), Doubles>);
static_assert(std::same_as<decltype(la::solve(Doubles(), Complexes())), tx::Array<std::complex<double>>>);
static_assert(std::same_as<decltype(la::svd(Complexes()).s), tx::Array<float>>);
static_assert(std::same_as<decltype(la::eig(tx::Array<float>()).eigenvectors), Complexes>);
static_assert(std::same_as<decltype(la::det(Complexes())), std::complex<double>>);
static_assert(std::same_as<decltype(la::lu(tx::Array<float>())), la::Lu>);
static_assert(std::same_as<decltype(la::cg(tx::Array<float>(), tx::Array<float>(), {.rtol = 0})), la::Solution>);
static_assert(std::same_as<decltype(la::cg(Doubles(), Doubles(), {.rtol = 0}).x), Doubles>);

} // namespace test
