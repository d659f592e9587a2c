// LSQR (Paige and Saunders): Golub-Kahan bidiagonalisation, with one plane rotation for each step.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

/// Scales a vector to length 1, unless it is zero, and returns the length that it had.
AnyArray normalise(AnyArray& v) {
    AnyArray length = sqrt(squared_length(v));
    v = stored(where(length == 0, 0, v / length));
    return length;
}

Stepper start_lsqr(double rtol, const System& system, AnyArray x, AnyArray u) {
    AnyArray v = system.a_adjoint(u);
    AnyArray alpha = normalise(v);
    AnyArray w = v;
    AnyArray rho_bar = alpha;
    AnyArray residual = squared_length(u);
    const double flat = 0.5 * std::max(rtol, Precision(u).epsilon) * system.gain;
    return [=]() mutable -> Step {
        u = minus_times(system.a(v), alpha, u);
        const AnyArray beta = normalise(u);
        v = minus_times(system.a_adjoint(u), beta, v);
        alpha = normalise(v);

        const AnyArray rho = stored(hypot(rho_bar, beta));
        const AnyArray cosine = ratio(rho_bar, rho);
        const AnyArray sine = ratio(beta, rho);
        x = plus_times(x, cosine * (residual / rho), w);
        w = minus_times(v, sine * (alpha / rho), w);
        rho_bar = stored(-cosine * alpha);
        residual = stored(sine * residual);
        // |rho_bar| is |a^H r| / |r|.
        return {x, where(abs(rho_bar) <= flat, signal(Stop::least_squares), residual * residual)};
    };
}

} // namespace

SolutionOf<AnyArray> lsqr(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    const auto start = std::bind_front(start_lsqr, options.rtol);
    return iterate({.name = "lsqr", .start = start, .needs_adjoint = true, .least_squares = true}, a, b, options);
}

} // namespace tx::linalg
