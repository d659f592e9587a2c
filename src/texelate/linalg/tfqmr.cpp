// Transpose-free QMR (Freund): each step of CGS taken in two halves, smoothed.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace detail {
namespace {

Stepper start_half_steps(const System& system) {
    Floats x = system.zero;
    Floats r = system.b;
    Floats u = r;
    Floats au = system.a(u);
    Floats v = au;
    Floats rho = inner(r, r);
    Floats alpha;
    bool first_half = true;
    return [=]() mutable -> Step {
        if (first_half) alpha = ratio(rho, inner(system.b, v));
        x = plus_times(x, alpha, u);
        r = minus_times(r, alpha, au);
        if (first_half) {
            u = minus_times(u, alpha, v);
            au = system.a(u);
        } else {
            const Floats next_rho = inner(system.b, r);
            const Floats beta = ratio(next_rho, rho);
            const Floats carried = plus_times(au, beta, v);
            u = plus_times(r, beta, u);
            au = system.a(u);
            v = plus_times(au, beta, carried);
            rho = next_rho;
        }
        first_half = !first_half;
        return {x, inner(r, r), r};
    };
}

} // namespace
} // namespace detail

Solution tfqmr(const Operator& a, const Array<float>& b, const SolverOptions& options) {
    const auto start = [](const detail::System& system) { return smoothed(system, detail::start_half_steps(system)); };
    return detail::iterate({.name = "tfqmr", .start = start}, a, b, options);
}

} // namespace tx::linalg
