// LSQR (Paige and Saunders): Golub-Kahan bidiagonalisation, with one plane rotation for each step.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

/// Scales a vector to length 1, unless it is zero, and returns the length that it had.
Floats normalise(Floats& v) {
    Floats length = sqrt(inner(v, v)).evaluate();
    v = where(length == 0, 0, v / length).evaluate();
    return length;
}

Stepper start_lsqr(double rtol, const System& system, Floats x, Floats u) {
    Floats v = system.a_transposed(u);
    Floats alpha = normalise(v);
    Floats w = v;
    Floats rho_bar = alpha;
    Floats residual = inner(u, u);
    const double flat = 0.5 * std::max(rtol, epsilon) * system.gain;
    return [=]() mutable -> Step {
        u = minus_times(system.a(v), alpha, u);
        const Floats beta = normalise(u);
        v = minus_times(system.a_transposed(u), beta, v);
        alpha = normalise(v);

        const Floats rho = hypot(rho_bar, beta).evaluate();
        const Floats cosine = ratio(rho_bar, rho);
        const Floats sine = ratio(beta, rho);
        x = plus_times(x, (cosine * (residual / rho)).evaluate(), w);
        w = minus_times(v, (sine * (alpha / rho)).evaluate(), w);
        rho_bar = (-cosine * alpha).evaluate();
        residual = (sine * residual).evaluate();
        // |rho_bar| is |a^T r| / |r|.
        return {x, where(abs(rho_bar) <= flat, signal(Stop::least_squares), residual * residual)};
    };
}

} // namespace

Solution lsqr(const Operator& a, const Floats& b, const SolverOptions& options) {
    const auto start = std::bind_front(start_lsqr, options.rtol);
    return iterate({.name = "lsqr", .start = start, .needs_transpose = true, .least_squares = true}, a, b, options);
}

} // namespace tx::linalg
