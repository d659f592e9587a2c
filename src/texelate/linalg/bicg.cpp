// Biconjugate gradients (Fletcher): CG's recurrences, beside a shadow copy that uses the transpose.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {

detail::Stepper detail::start_bicg(const System& system) {
    Floats x = system.zero;
    Floats r = system.b;
    Floats p = r;
    Floats shadow_r = r;
    Floats shadow_p = r;
    Floats rho = inner(r, r);
    return [=]() mutable -> Step {
        const Floats q = system.a(p);
        const Floats alpha = ratio(rho, inner(shadow_p, q));
        x = plus_times(x, alpha, p);
        r = minus_times(r, alpha, q);
        shadow_r = minus_times(shadow_r, alpha, system.a_transposed(shadow_p));

        // Once the two residuals are orthogonal but for rounding, rho is noise, so the recurrences start afresh.
        const Floats squares = inner(r, r);
        const Floats overlap = inner(shadow_r, r);
        const Array<bool> lost = (overlap * overlap < 1e-10f * squares * inner(shadow_r, shadow_r)).evaluate();
        const Floats beta = where(lost, 0, ratio(overlap, rho)).evaluate();
        shadow_r = where(lost, r, shadow_r).evaluate();
        rho = where(lost, squares, overlap).evaluate();
        p = plus_times(r, beta, p);
        shadow_p = plus_times(shadow_r, beta, shadow_p);
        return {x, squares, r};
    };
}

Solution bicg(const Operator& a, const Array<float>& b, const SolverOptions& options) {
    return detail::iterate({.name = "bicg", .start = detail::start_bicg, .needs_transpose = true}, a, b, options);
}

} // namespace tx::linalg
