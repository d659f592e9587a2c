#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

void check_problem(const Method& method, const Operator& a, const Floats& b, const SolverOptions& options) {
    const std::string_view name = method.name;
    const std::int64_t n = a.shape()[1];
    const auto& m = options.preconditioner;
    if (!method.least_squares && a.shape()[0] != n)
        throw ShapeError(concat(name, ": needs a square matrix, but the shape is ", a.shape()));
    const auto expect_fit = [&](std::string_view what, const Shape& given, const Shape& wanted) {
        if (given != wanted)
            throw ShapeError(
                concat(name, ": ", what, " of shape ", given, " does not fit a matrix of shape ", a.shape()));
    };
    expect_fit("b", b.shape(), {a.shape()[0]});
    if (options.x0) expect_fit("x0", options.x0->shape(), {n});
    if (m) expect_fit("a preconditioner", m->shape(), {n, n});
    if (method.needs_transpose && (!a.has_transposed() || (m && !m->has_transposed())))
        throw ArgumentError(
            concat(name, ": needs the transpose of the ", a.has_transposed() ? "preconditioner" : "operator"));
    if (!(options.rtol >= 0 && options.atol >= 0) || options.max_iterations.value_or(0) < 0)
        throw ArgumentError(concat(name, ": rtol, atol and max_iterations must be 0 or more"));
    finite_input(name, b, "b");
    if (options.x0) finite_input(name, *options.x0, "x0");
}

double length_of(const Floats& x) { return norm(x.evaluate()).item(); }

Floats shifted(const Floats& x, int exponent) { return (exponent == 0 ? x : scaled(x, exponent)).evaluate(); }

/// A map applied to the result of another.
Operator after(const Operator& a, const Operator& first) {
    return {a.shape(), [=](const Floats& x) { return a(first(x)).evaluate(); },
            [=](const Floats& x) { return first.transposed(a.transposed(x)).evaluate(); }};
}

/// A map times 2^exponent. Half of a large factor goes first, to keep the product itself within range.
Operator times(const Operator& a, int exponent) {
    const int early = std::abs(exponent) > 32 ? exponent / 2 : 0;
    return {a.shape(), [=](const Floats& x) { return shifted(a(shifted(x, early)).evaluate(), exponent - early); },
            [=](const Floats& x) { return shifted(a.transposed(shifted(x, early)).evaluate(), exponent - early); }};
}

/// The problem rescaled by powers of two, so that no inner product overflows or vanishes.
class Problem {
public:
    Problem(const Method& method, const Operator& matrix, const Floats& b,
            const std::optional<Operator>& preconditioner)
        : method_(method), probe_((random_uniform(b.context(), {matrix.shape()[1]}, 1) - 0.5f).evaluate()), a_(matrix) {
        const int b_shift = -static_cast<int>(largest_exponent(b).item());
        b_ = shifted(b, b_shift);
        b_ = where(abs(b_) < least_normal, 0, b_).evaluate(); // Some drivers keep subnormals, and others do not.
        unit_ = std::ldexp(1.0, -b_shift);
        const int a_shift = measure(matrix, "the matrix");
        a_ = times(matrix, a_shift);
        x_shift_ = b_shift - a_shift;
        Operator iterated = a_;
        if (preconditioner) {
            Operator m = times(*preconditioner, measure(*preconditioner, "the preconditioner"));
            m = times(m, measure(after(a_, m), "the preconditioner"));
            if (method.preconditions_itself) {
                system_.preconditioner = m;
            } else {
                iterated = after(a_, m);
                to_x_ = m;
            }
        }
        system_.a = iterated;
        system_.a_transposed = [iterated](const Floats& x) { return iterated.transposed(x); };
    }

    /// A guess in the caller's units, with its true residual in the problem's.
    struct Guess {
        Floats x;
        Floats r;
        double residual;
    };
    /// What a residual of 1 is in the caller's units.
    double unit() const { return unit_; }
    /// The length of the part of b that is too small for the problem's units, in those units.
    double lost_from(const Floats& b) const { return length_of(where(abs(b_) < least_normal, b, 0)) / unit_; }
    Guess zero() const { return {zeros(b_.context(), probe_.shape()).evaluate(), b_, length_of(b_)}; }
    Guess judge(const Floats& x) const {
        const Floats r = (b_ - a_(shifted(x, x_shift_))).evaluate();
        return {x, r, is_finite(x) ? length_of(r) : std::numeric_limits<double>::quiet_NaN()};
    }

    /// The system for the correction that a guess needs.
    System correction_system(const Guess& guess) const {
        System system = system_;
        system.b = (guess.r / guess.residual).evaluate();
        return system;
    }
    Guess corrected(const Guess& guess, const Floats& correction) const {
        const Floats change = to_x_ ? to_x_(correction) : correction.evaluate();
        return judge((guess.x + shifted((change * guess.residual).evaluate(), -x_shift_)).evaluate());
    }
    /// |a^T r| / (|a| |r|), which is 0 at a least-squares solution.
    double slope(const Guess& guess) const {
        const double length = length_of(system_.a_transposed(correction_system(guess).b));
        return length == 0 ? 0 : length / system_.gain;
    }

private:
    /// Finds how much a map stretches a random vector, and returns the power of two that would undo that.
    int measure(const Operator& map, std::string_view what) {
        const double length = length_of(map(probe_));
        if (!std::isfinite(length))
            throw ArgumentError(concat(method_.name, ": a product with ", what, " gives NaN or an infinity"));
        const double gain = length == 0 ? 1 : length / length_of(probe_);
        const int exponent = std::ilogb(gain);
        // Scaling costs a pass for each product, so ordinary sizes go without.
        const int shift = std::abs(exponent) * method_.degree > 12 ? -exponent : 0;
        system_.gain = std::ldexp(gain, shift);
        return shift;
    }

    const Method& method_;
    Floats probe_;
    Floats b_;
    double unit_ = 1;
    int x_shift_ = 0;
    Operator a_;
    Operator::Function to_x_;
    System system_;
};

struct Run {
    Floats x;
    std::int64_t iterations = 0;
    Stop stop = Stop::max_iterations;
};

/// Steps until the method's own residual reaches the target. Waiting for the GPU costs more than an iteration, so a
/// batch of them runs blind. Arrays are values, so the iterate at which it should have stopped is still there.
Run run_method(const Method& method, const System& system, const Floats& zero, double target, std::int64_t limit) {
    const Context gpu = system.b.context();
    constexpr std::int64_t kept_elements = std::int64_t{1} << 26;
    const auto batch = std::clamp<std::int64_t>(kept_elements / (zero.size() + 1), 1, method.batch);
    const Stepper step = method.start(system, zero, system.b);
    Run run{zero};
    Floats history = zeros(gpu, {method.batch}).evaluate();
    while (run.iterations < limit) {
        std::vector<Floats> iterates;
        for (std::int64_t k = 0; k < std::min(batch, limit - run.iterations); ++k) {
            const Step next = step();
            iterates.push_back(next.x);
            history = where(arange(gpu, method.batch) == k, next.progress, history).evaluate();
        }
        const std::vector<float> progress = history.to_vector();
        for (std::size_t k = 0; k < iterates.size(); ++k) {
            if (!std::isfinite(progress[k])) return {run.x, run.iterations, Stop::breakdown};
            const Stop stop = progress[k] < 0 ? static_cast<Stop>(static_cast<int>(-1 - progress[k])) : Stop::converged;
            if (stop != Stop::converged && stop != Stop::least_squares) return {run.x, run.iterations, stop};
            run = {iterates[k], run.iterations + 1};
            if (progress[k] <= target * target) return {run.x, run.iterations, stop};
        }
    }
    return run;
}

} // namespace

std::string to_text(Stop stop) {
    constexpr const char* names[] = {"converged", "least_squares", "max_iterations",
                                     "stagnated", "breakdown",     "indefinite"};
    const auto number = static_cast<std::size_t>(stop);
    return number < std::size(names) ? names[number] : "unknown";
}

Solution detail::iterate(const Method& method, const Operator& a, const Floats& b, const SolverOptions& options) {
    const auto scope = b.context().scope();
    check_problem(method, a, b, options);
    const Problem problem(method, a, b, options.preconditioner);
    Problem::Guess best = problem.zero();
    const Floats zero = best.x;
    const double b_length = best.residual;
    if (b_length == 0) return {zero};
    if (options.x0) best = problem.judge(*options.x0);
    if (!std::isfinite(best.residual)) throw ArgumentError(concat(method.name, ": the residual of x0 overflows"));

    const double goal = std::max(options.rtol * b_length, options.atol / problem.unit());
    const std::int64_t limit = options.max_iterations.value_or(10 * std::max<std::int64_t>(a.shape()[1], 1));
    std::int64_t iterations = 0;
    const auto finish = [&](Stop stop) {
        return Solution{best.x, best.residual * problem.unit(), best.residual / b_length, iterations, stop};
    };

    // A recurrence's residual drifts from the true one, so each run is judged, and the next solves for what is left.
    std::optional<Problem::Guess> detour;
    for (double margin = 1; best.residual > goal; margin = 0.5) {
        const double before = best.residual;
        const bool second_try = detour.has_value();
        const Problem::Guess start = std::exchange(detour, {}).value_or(best);
        const double target = std::max(margin * goal / start.residual, 0.1 * epsilon);
        const Run run = run_method(method, problem.correction_system(start), zero, target, limit - iterations);
        iterations += run.iterations;
        const Problem::Guess next = problem.corrected(start, run.x);
        // An unfinished iterate may be nearer the answer although its residual is larger.
        const bool wanted = run.stop == Stop::max_iterations || run.stop == Stop::least_squares;
        if (next.residual < before || (wanted && std::isfinite(next.residual))) best = next;
        if (best.residual <= goal) break;

        if (method.least_squares) {
            const double rounding = run.stop == Stop::least_squares ? 16 * epsilon * b_length / best.residual : 0;
            if (problem.slope(best) <= options.rtol + rounding) return finish(Stop::least_squares);
        }
        if (!std::isfinite(next.residual)) return finish(Stop::breakdown);
        if (run.stop == Stop::indefinite || run.stop == Stop::stagnated) return finish(run.stop);
        if (iterations == limit) return finish(Stop::max_iterations);
        if (best.residual <= 0.9 * before) continue;
        // A residual that peaked far above b leaves x worse than it began, but only by noise, which is easy to remove.
        if (second_try || run.stop != Stop::converged || next.residual < 2 * before)
            return finish(run.stop == Stop::breakdown ? run.stop : Stop::stagnated);
        detour = next;
    }
    // A goal beyond float32's range may seem met only because the smallest elements of b vanished in scaling.
    const double unseen = goal < 0x1p-100 ? problem.lost_from(b) : 0;
    if (unseen <= goal) return finish(Stop::converged);
    best.residual = std::hypot(best.residual, unseen);
    return finish(Stop::stagnated);
}

} // namespace tx::linalg
