// Conjugate gradients (Hestenes and Stiefel).
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

Stepper start_cg(const System& system, Floats x, Floats r) {
    Floats p = system.preconditioner ? system.preconditioner(r) : r;
    Floats rho = inner(r, p);
    Floats first_curvature;
    return [=]() mutable -> Step {
        const Floats q = system.a(p);
        const Floats curvature = inner(p, q);
        const Floats alpha = ratio(rho, curvature);
        x = plus_times(x, alpha, p);
        r = minus_times(r, alpha, q);

        const Floats squares = inner(r, r);
        const Floats z = system.preconditioner ? system.preconditioner(r) : r;
        const Floats next_rho = system.preconditioner ? inner(r, z) : squares;
        const Floats beta = ratio(next_rho, rho);
        p = plus_times(z, beta, p);
        rho = next_rho;

        // A definite matrix, of either sign, curves the same way in every direction.
        if (!first_curvature.has_value()) first_curvature = sign(curvature).evaluate();
        return {x, where(curvature * first_curvature <= 0 || beta < 0, signal(Stop::indefinite), squares)};
    };
}

} // namespace

Solution cg(const Operator& a, const Floats& b, const SolverOptions& options) {
    return iterate({.name = "cg", .start = start_cg, .preconditions_itself = true}, a, b, options);
}

} // namespace tx::linalg
