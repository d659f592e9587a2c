// Conjugate gradients squared (Sonneveld): BiCG's polynomial applied twice, which needs no transpose.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace detail {
namespace {

Stepper start_cgs(const System& system) {
    Floats x = system.zero;
    Floats r = system.b;
    Floats u = r;
    Floats p = r;
    Floats rho = inner(r, r);
    return [=]() mutable -> Step {
        const Floats v = system.a(p);
        const Floats alpha = ratio(rho, inner(system.b, v));
        const Floats q = minus_times(u, alpha, v);
        const Floats direction = (u + q).evaluate();
        x = plus_times(x, alpha, direction);
        r = minus_times(r, alpha, system.a(direction));

        const Floats next_rho = inner(system.b, r);
        const Floats beta = ratio(next_rho, rho);
        u = plus_times(r, beta, q);
        p = plus_times(u, beta, plus_times(q, beta, p));
        rho = next_rho;
        return {x, inner(r, r)};
    };
}

} // namespace
} // namespace detail

Solution cgs(const Operator& a, const Array<float>& b, const SolverOptions& options) {
    return detail::iterate({.name = "cgs", .start = detail::start_cgs}, a, b, options);
}

} // namespace tx::linalg
