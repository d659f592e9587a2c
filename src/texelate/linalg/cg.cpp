// Conjugate gradients (Hestenes and Stiefel).
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

Stepper start_cg(const System& system, AnyArray x, AnyArray r) {
    AnyArray p = system.preconditioner ? system.preconditioner(r) : r;
    AnyArray rho = real(inner(r, p));
    AnyArray first_curvature;
    return [=]() mutable -> Step {
        const AnyArray q = system.a(p);
        const AnyArray curvature = real(inner(p, q));
        const AnyArray alpha = ratio(rho, curvature);
        x = plus_times(x, alpha, p);
        r = minus_times(r, alpha, q);

        const AnyArray squares = squared_length(r);
        const AnyArray z = system.preconditioner ? system.preconditioner(r) : r;
        const AnyArray next_rho = system.preconditioner ? real(inner(r, z)) : squares;
        const AnyArray beta = ratio(next_rho, rho);
        p = plus_times(z, beta, p);
        rho = next_rho;

        // A definite matrix, of either sign, curves the same way in every direction.
        if (!first_curvature.has_value()) first_curvature = sign(curvature);
        return {x, where(curvature * first_curvature <= 0 || beta < 0, signal(Stop::indefinite), squares)};
    };
}

} // namespace

SolutionOf<AnyArray> cg(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    return iterate({.name = "cg", .start = start_cg, .preconditions_itself = true}, a, b, options);
}

} // namespace tx::linalg
