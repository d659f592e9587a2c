#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

void check_problem(const Method& method, const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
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
    if (method.needs_adjoint && (!a.has_adjoint() || (m && !m->has_adjoint())))
        throw ArgumentError(
            concat(name, ": needs the transpose of the ", a.has_adjoint() ? "preconditioner" : "operator"));
    if (!(options.rtol >= 0 && options.atol >= 0) || options.max_iterations.value_or(0) < 0)
        throw ArgumentError(concat(name, ": rtol, atol and max_iterations must be 0 or more"));
    if (!is_finite(b)) throw ArgumentError(concat(name, ": b holds NaN or an infinity"));
    if (options.x0 && !is_finite(*options.x0)) throw ArgumentError(concat(name, ": x0 holds NaN or an infinity"));
}

DType working_type(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    DType dtype = promote(a.dtype(), b.dtype());
    if (options.x0) dtype = promote(dtype, options.x0->dtype());
    if (options.preconditioner) dtype = promote(dtype, options.preconditioner->dtype());
    return tx::detail::floating_type(dtype);
}

double length_of(const AnyArray& x) { return to_double(lengths(stored(x), {})); }

AnyArray shifted(const AnyArray& x, int exponent) {
    return exponent == 0 ? x : scaled(x, dynamic::scalar(exponent, DType::float32));
}

/// A map applied to the result of another.
AnyOperator after(const AnyOperator& a, const AnyOperator& first) {
    return {a.shape(), [=](const AnyArray& x) { return a(first(x)); },
            [=](const AnyArray& x) { return first.adjoint(a.adjoint(x)); }};
}

/// A map times 2^exponent. Half of a large factor goes first, to keep the product itself within range.
AnyOperator rescaled(const AnyOperator& a, int exponent) {
    const int early = std::abs(exponent) > 32 ? exponent / 2 : 0;
    return {a.shape(), [=](const AnyArray& x) { return shifted(stored(a(shifted(x, early))), exponent - early); },
            [=](const AnyArray& x) { return shifted(stored(a.adjoint(shifted(x, early))), exponent - early); }};
}

/// The problem rescaled by powers of two, so that no inner product overflows or vanishes.
class Problem {
public:
    Problem(const Method& method, const AnyOperator& matrix, const AnyArray& b,
            const std::optional<AnyOperator>& preconditioner)
        : method_(method), precision_(b),
          probe_(astype(random_uniform(b.context(), {matrix.shape()[1]}, 1) - 0.5f, b.dtype())), a_(matrix) {
        const int b_shift = -static_cast<int>(to_double(largest_exponent(b, 0)));
        b_ = shifted(b, b_shift);
        b_ = where(abs(b_) < precision_.least_normal, 0, b_); // Some drivers keep subnormals, and others do not.
        unit_ = std::ldexp(1.0, -b_shift);
        const int a_shift = measure(matrix, "the matrix");
        a_ = rescaled(matrix, a_shift);
        x_shift_ = b_shift - a_shift;
        AnyOperator iterated = a_;
        if (preconditioner) {
            AnyOperator m = rescaled(*preconditioner, measure(*preconditioner, "the preconditioner"));
            m = rescaled(m, measure(after(a_, m), "the preconditioner"));
            if (method.preconditions_itself) {
                system_.preconditioner = m;
            } else {
                iterated = after(a_, m);
                to_x_ = m;
            }
        }
        system_.a = iterated;
        system_.a_adjoint = [iterated](const AnyArray& x) { return iterated.adjoint(x); };
    }

    /// A guess in the caller's units, with its true residual in the problem's.
    struct Guess {
        AnyArray x;
        AnyArray r;
        double residual;
    };
    /// What a residual of 1 is in the caller's units.
    double unit() const { return unit_; }
    /// The length of the part of b that is too small for the problem's units, in those units.
    double lost_from(const AnyArray& b) const { return length_of(where(b_ == 0, b, 0)) / unit_; }
    Guess zero() const { return {filled(b_, probe_.shape(), 0), b_, length_of(b_)}; }
    Guess judge(const AnyArray& x) const {
        const AnyArray r = b_ - a_(shifted(x, x_shift_));
        return {x, r, is_finite(x) ? length_of(r) : std::numeric_limits<double>::quiet_NaN()};
    }

    /// The system for the correction that a guess needs.
    System correction_system(const Guess& guess) const {
        System system = system_;
        system.b = stored(guess.r / guess.residual);
        return system;
    }
    Guess corrected(const Guess& guess, const AnyArray& correction) const {
        const AnyArray change = to_x_ ? to_x_(correction) : correction;
        return judge(stored(guess.x + shifted(change * guess.residual, -x_shift_)));
    }
    /// |a^H r| / (|a| |r|), which is 0 at a least-squares solution.
    double slope(const Guess& guess) const {
        const double length = length_of(system_.a_adjoint(correction_system(guess).b));
        return length == 0 ? 0 : length / system_.gain;
    }

private:
    /// Finds how much a map stretches a random vector, and returns the power of two that would undo that.
    int measure(const AnyOperator& map, std::string_view what) {
        const AnyArray image = map(probe_);
        if (image.dtype() != probe_.dtype())
            throw TypeError(concat(method_.name, ": a product with ", what, " gives ", image.dtype(),
                                   ", so b needs that type too, and not ", probe_.dtype()));
        const double length = length_of(image);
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
    Precision precision_;
    AnyArray probe_;
    AnyArray b_;
    double unit_ = 1;
    int x_shift_ = 0;
    AnyOperator a_;
    AnyOperator::Function to_x_;
    System system_;
};

struct Run {
    AnyArray x;
    std::int64_t iterations = 0;
    Stop stop = Stop::max_iterations;
};

/// Steps until the method's own residual reaches the target. Waiting for the GPU costs more than an iteration, so a
/// batch of them runs blind. Arrays are values, so the iterate at which it should have stopped is still there.
Run run_method(const Method& method, const System& system, const AnyArray& zero, double target, std::int64_t limit) {
    constexpr std::int64_t kept_elements = std::int64_t{1} << 26;
    const auto batch = std::clamp<std::int64_t>(kept_elements / (zero.size() + 1), 1, method.batch);
    const Stepper step = method.start(system, zero, system.b);
    Run run{zero};
    AnyArray history = filled(real(zero), {method.batch}, 0);
    while (run.iterations < limit) {
        std::vector<AnyArray> iterates;
        for (std::int64_t k = 0; k < std::min(batch, limit - run.iterations); ++k) {
            const Step next = step();
            iterates.push_back(next.x);
            history = stored(where(numbers(zero, method.batch) == k, next.progress, history));
        }
        const std::vector<std::complex<double>> reports = to_host(history);
        for (std::size_t k = 0; k < iterates.size(); ++k) {
            const double progress = reports[k].real();
            if (!std::isfinite(progress)) return {run.x, run.iterations, Stop::breakdown};
            const Stop stop = progress < 0 ? static_cast<Stop>(static_cast<int>(-1 - progress)) : Stop::converged;
            if (stop != Stop::converged && stop != Stop::least_squares) return {run.x, run.iterations, stop};
            run = {iterates[k], run.iterations + 1};
            if (progress <= target * target) return {run.x, run.iterations, stop};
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

SolutionOf<AnyArray> detail::iterate(const Method& method, const AnyOperator& a, const AnyArray& given,
                                     const AnySolverOptions& options) {
    const auto scope = given.context().scope();
    check_problem(method, a, given, options);
    const AnyArray b = astype(given, working_type(a, given, options));
    const Precision precision(b);
    const Problem problem(method, a, b, options.preconditioner);
    Problem::Guess best = problem.zero();
    const AnyArray zero = best.x;
    const double b_length = best.residual;
    if (b_length == 0) return {zero};
    if (options.x0) best = problem.judge(astype(*options.x0, b.dtype()));
    if (!std::isfinite(best.residual)) throw ArgumentError(concat(method.name, ": the residual of x0 overflows"));

    const double goal = std::max(options.rtol * b_length, options.atol / problem.unit());
    const std::int64_t limit = options.max_iterations.value_or(10 * std::max<std::int64_t>(a.shape()[1], 1));
    std::int64_t iterations = 0;
    const auto finish = [&](Stop stop) {
        return SolutionOf<AnyArray>{best.x, best.residual * problem.unit(), best.residual / b_length, iterations, stop};
    };

    // A recurrence's residual drifts from the true one, so each run is judged, and the next solves for what is left.
    std::optional<Problem::Guess> detour;
    for (double margin = 1; best.residual > goal; margin = 0.5) {
        const double before = best.residual;
        const bool second_try = detour.has_value();
        const Problem::Guess start = std::exchange(detour, {}).value_or(best);
        const double target = std::max(margin * goal / start.residual, 0.1 * precision.epsilon);
        const Run run = run_method(method, problem.correction_system(start), zero, target, limit - iterations);
        iterations += run.iterations;
        const Problem::Guess next = problem.corrected(start, run.x);
        // An unfinished iterate may be nearer the answer although its residual is larger.
        const bool wanted = run.stop == Stop::max_iterations || run.stop == Stop::least_squares;
        if (next.residual < before || (wanted && std::isfinite(next.residual))) best = next;
        if (best.residual <= goal) break;

        if (method.least_squares) {
            const double rounding =
                run.stop == Stop::least_squares ? 16 * precision.epsilon * b_length / best.residual : 0;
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
    // A goal beyond the range of the type may seem met only because the smallest elements of b vanished in scaling.
    const double unseen = goal < 0x1p26 * precision.least_normal ? problem.lost_from(b) : 0;
    if (unseen <= goal) return finish(Stop::converged);
    best.residual = std::hypot(best.residual, unseen);
    return finish(Stop::stagnated);
}

} // namespace tx::linalg
