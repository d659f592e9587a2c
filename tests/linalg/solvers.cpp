#include "reference.hpp"

#include <map>

namespace test {
namespace {

using Solver = la::Solution (*)(const la::Operator&, const Floats&, const la::SolverOptions&);

const std::map<std::string, Solver> solvers{
    {"cg", la::cg},      {"bicg", la::bicg},   {"bicgstab", la::bicgstab}, {"bicgstab_l", la::bicgstab_l},
    {"cgs", la::cgs},    {"gmres", la::gmres}, {"lsqr", la::lsqr},         {"qmr", la::qmr},
    {"tfqmr", la::tfqmr}};

/// Five-point diffusion on a square grid, with upwind convection if there is wind.
la::Triplets grid(int side, bool wind = false) {
    const float across = wind ? 0.5f : 0;
    const float down = wind ? 0.25f : 0;
    la::Triplets a{side * side, side * side};
    for (int i = 0; i < side * side; ++i) {
        const auto add = [&](bool inside, int column, float value) {
            if (!inside) return;
            a.row_indices.push_back(i);
            a.column_indices.push_back(column);
            a.values.push_back(value);
        };
        add(true, i, 4 + across + down);
        add(i % side > 0, i - 1, -1 - across);
        add(i % side < side - 1, i + 1, -1);
        add(i >= side, i - side, -1 - down);
        add(i < side * (side - 1), i + side, -1);
    }
    return a;
}

std::vector<double> times(const la::Triplets& a, const std::vector<float>& x) {
    std::vector<double> y(a.rows);
    for (std::size_t k = 0; k < a.values.size(); ++k)
        y[a.row_indices[k]] += double{a.values[k]} * x[a.column_indices[k]];
    return y;
}

/// A system whose b is the matrix times a seeded vector.
struct Problem {
    explicit Problem(la::Triplets given, float size = 1)
        : entries(std::move(given)), a(gpu(), entries),
          b(gpu().upload(times(entries, uniform(entries.columns, 9, -size, size)))) {}

    /// Checks the reported residuals against float64, and returns the relative one.
    double true_residual(const la::Solution& solution) const {
        const std::vector<double> product = times(entries, solution.x.to_vector());
        const std::vector<float> rhs = b.to_vector();
        double misfit = 0;
        double length = 0;
        for (std::size_t i = 0; i < rhs.size(); ++i) {
            misfit += (rhs[i] - product[i]) * (rhs[i] - product[i]);
            length += double{rhs[i]} * rhs[i];
        }
        const double relative = std::sqrt(misfit / length);
        CHECK(close(solution.relative_residual, relative, 1e-7 + 1e-3 * relative));
        CHECK(close(solution.residual / std::sqrt(length), relative, 1e-7 + 1e-3 * relative));
        return relative;
    }
    std::int64_t check_solves(Solver solver, const la::SolverOptions& options = {.rtol = 1e-4}) const {
        const la::Solution solution = solver(a, b, options);
        CHECK(la::to_text(solution.stop) == "converged");
        CHECK(true_residual(solution) <= 1.001 * options.rtol);
        return solution.iterations;
    }

    la::Triplets entries;
    la::CsrMatrix a;
    Floats b;
};

la::CsrMatrix diagonal_matrix(const std::vector<float>& values) {
    std::vector<int> places(values.size());
    for (int i = 0; i < std::ssize(values); ++i) places[i] = i;
    return {gpu(), {std::ssize(values), std::ssize(values), places, places, values}};
}

} // namespace

TEST_CASE("every solver keeps within 1.5 times scipy's iterations" * unless_sanitized()) {
    struct Count {
        int side;
        std::string problem;
        std::string solver;
        int iterations;
    };
    const std::vector<Count> counts{
#include "scipy_iterations.inc"
    };
    for (const Count& scipy : counts) {
        // LSQR takes hundreds of iterations on the larger grid.
        const bool quick = scipy.solver == "lsqr" ? scipy.side == 16 && scipy.problem == "poisson" : scipy.side == 64;
        if (!full() && (!quick || (repeat_run() && scipy.solver != "cg" && scipy.solver != "bicgstab"))) continue;
        INFO(scipy.solver, " on ", scipy.problem, " ", scipy.side);
        const Problem problem(grid(scipy.side, scipy.problem == "convection"));
        CHECK(problem.check_solves(solvers.at(scipy.solver)) <= 1.5 * scipy.iterations);
        if (scipy.solver == "bicgstab") CHECK(problem.check_solves(la::bicgstab_l) <= 1.5 * scipy.iterations);
    }
}

TEST_CASE("the count is that of the first iterate to meet the goal" * once_a_back_end()) {
    const Problem problem(grid(6));
    const std::int64_t needed = problem.check_solves(la::cg);
    CHECK(problem.check_solves(la::cg, {.rtol = 1e-4, .max_iterations = needed}) == needed);
    const la::Solution early = la::cg(problem.a, problem.b, {.rtol = 1e-4, .max_iterations = needed - 1});
    CHECK((early.stop == la::Stop::max_iterations && early.iterations == needed - 1 && !early.converged()));
    CHECK(problem.true_residual(early) > 1e-4);
    CHECK(problem.check_solves(la::cg, {.rtol = 1e-4, .x0 = early.x}) < 4);
    CHECK(la::cg(problem.a, problem.b, {.rtol = 0, .atol = 1.01 * early.residual}).iterations == needed - 1);

    const la::Solution beyond = la::cg(problem.a, tx::ones(gpu(), {36}) * 0.1f, {.rtol = 1e-12});
    CHECK((beyond.stop == la::Stop::stagnated && beyond.relative_residual < 1e-5));
    const la::Solution zero = la::cg(problem.a, tx::zeros(gpu(), {36}), {.x0 = early.x});
    CHECK((zero.converged() && zero.iterations == 0));
    check_close(zero.x, std::vector<float>(36));
}

TEST_CASE("solvers cope with tiny and huge numbers, and Jacobi with uneven ones" * once_a_back_end()) {
    for (const auto& solver : solvers) {
        INFO(solver.first);
        for (const auto& scales : {std::pair{1e-30f, 1e20f}, {1e30f, 1.0f}, {-1.0f, 1e-30f}}) {
            if (!full() && scales.first != 1e30f && solver.first != "cg") continue;
            la::Triplets entries = grid(3);
            for (float& value : entries.values) value *= scales.first;
            CHECK(Problem(entries, scales.second).check_solves(solver.second) <= 12);
        }
        // Scaled columns, which Jacobi undoes; cg needs the rows scaled too.
        la::Triplets entries = grid(3);
        for (std::size_t k = 0; k < entries.values.size(); ++k)
            entries.values[k] *= static_cast<float>(
                1 << (entries.column_indices[k] + (solver.first == "cg" ? entries.row_indices[k] : 0)));
        const Problem uneven(entries);
        CHECK(uneven.check_solves(solver.second, {.rtol = 1e-4, .preconditioner = la::jacobi(uneven.a)}) <= 12);
    }
}

TEST_CASE("bicg recovers from a residual that peaks far above b" * once_a_back_end()) {
    Problem problem(grid(64, true));
    problem.b = tx::ones(gpu(), {64 * 64});
    const la::Solution solution = la::bicg(problem.a, problem.b, {.rtol = 1e-2});
    CHECK(la::to_text(solution.stop) == "converged");
    CHECK(problem.true_residual(solution) <= 1e-2);
}

TEST_CASE("restart and degree are obeyed" * once_a_back_end()) {
    const Problem problem(grid(6, true));
    CHECK(problem.check_solves(la::gmres, {.restart = 2}) > problem.check_solves(la::gmres, {.restart = 100}));
    CHECK(problem.check_solves(la::bicgstab_l, {.degree = 1}) == problem.check_solves(la::bicgstab, {}));
    CHECK(problem.check_solves(la::bicgstab_l, {.degree = 4}) < 20);
}

TEST_CASE("dense matrices and functions are operators" * once_a_back_end()) {
    const Matrix a = with_spectrum(7, 7, spectrum(7, 5));
    const Matrix x = random(7, 1);
    check_close(la::qmr(a.upload(), gpu().upload((a * x).values)).x, x.values, 0, 1e-4);

    const la::Operator same({7, 7}, [](const Floats& v) { return v; });
    const Floats b = gpu().upload(x.values);
    for (const auto& solver : solvers) {
        INFO(solver.first);
        const la::Solution solution = solver.second(diagonal_matrix(std::vector<float>(7, 1)), b, {});
        CHECK((solution.converged() && solution.iterations == 1));
        check_close(solution.x, x.values, 1e-6);
    }
    check_close(la::gmres(same, b, {.preconditioner = la::jacobi(a.upload())}).x, x.values, 0, 1e-4);
    check_throws<tx::ArgumentError>([&] { (void)la::bicg(same, b); }, "bicg: needs the transpose of the operator");
    check_throws<tx::ShapeError>([&] { la::Operator({6, 7}, same)(b); }, "returned shape (7");
}

TEST_CASE("lsqr minimises the residual of a rectangular system" * once_a_back_end()) {
    for (const auto& shape : {std::pair{7, 5}, {5, 7}}) {
        const Matrix a = with_spectrum(shape.first, shape.second, {1, 0.8, 0.5, 0.4, 0.25});
        const Matrix inverse = with_spectrum(shape.first, shape.second, {1, 1.25, 2, 2.5, 4}).t();
        const Matrix b = random(shape.first, 1);
        const la::Solution solution = la::lsqr(a.upload(), gpu().upload(b.values));
        CHECK(la::to_text(solution.stop) == (a.rows > a.columns ? "least_squares" : "converged"));
        check_close(solution.x, (inverse * b).values, 0, 1e-4);
    }
}

TEST_CASE("failures are reported, with a finite x" * once_a_back_end()) {
    const Floats b = gpu().upload({1.0f, 0.0f});
    const la::CsrMatrix swap(gpu(), {2, 2, {0, 1}, {1, 0}, {1, 1}});
    const auto outcome = [](const la::Solution& solution) {
        for (const float value : solution.x.to_vector()) CHECK(std::isfinite(value));
        CHECK(std::isfinite(solution.residual));
        return la::to_text(solution.stop);
    };
    for (const Solver solver : {la::bicg, la::bicgstab, la::bicgstab_l, la::cgs, la::qmr, la::tfqmr})
        CHECK(outcome(solver(swap, b, {})) == "breakdown");
    CHECK(outcome(la::gmres(swap, b)) == "converged");
    CHECK(outcome(la::gmres(swap, b, {.restart = 1})) == "stagnated");
    CHECK(outcome(la::cg(swap, b)) == "indefinite");
    CHECK(outcome(la::cg(diagonal_matrix({3, 2, -1}), gpu().upload({1.0f, 1.0f, 1.0f}))) == "indefinite");
    for (const auto& solver : solvers) {
        INFO(solver.first);
        for (const float first : {0.0f, 1.0f}) {
            const la::Solution singular = solver.second(diagonal_matrix({first, 0}), gpu().upload({1.0f, 1.0f}), {});
            CHECK(outcome(singular) != "converged");
            CHECK(singular.converged() == (solver.first == "lsqr"));
        }
    }
}

TEST_CASE("solvers name bad arguments" * once_a_back_end()) {
    const la::CsrMatrix a = diagonal_matrix({1, 2});
    const Floats b = gpu().upload({1.0f, 1.0f});
    const Floats three = tx::ones(gpu(), {3});
    const auto refuses = [](const std::function<la::Solution()>& call, const std::string& words) {
        check_throws<tx::ArgumentError>([&] { (void)call(); }, words);
    };
    refuses([&] { return la::cg(Matrix(2, 3).upload(), b); }, "cg: needs a square matrix");
    refuses([&] { return la::cg(a, three); }, "b of shape (3");
    refuses([&] { return la::cg(a, b, {.x0 = three}); }, "x0 of shape (3");
    refuses([&] { return la::cg(a, b, {.preconditioner = la::jacobi(three)}); }, "preconditioner of shape (3, 3)");
    refuses([&] { return la::cg(a, b, {.rtol = nan}); }, "rtol");
    refuses([&] { return la::cg(a, gpu().upload({1.0f, nan})); }, "b holds NaN");
    refuses([&] { return la::cg(diagonal_matrix({1, inf}), b); }, "the matrix gives NaN or an infinity");
    refuses([&] { return la::gmres(a, b, {.restart = 0}); }, "restart");
    refuses([&] { return la::bicgstab_l(a, b, {.degree = 9}); }, "degree");
    check_throws<tx::ArgumentError>([] { la::jacobi(diagonal_matrix({1, 0})); }, "zero in row 1");
}

} // namespace test
