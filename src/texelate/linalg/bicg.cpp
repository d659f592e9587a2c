// Biconjugate gradients, and the methods that square its polynomial or smooth its iterates.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

/// Fletcher's BiCG: CG's recurrences, beside a shadow copy that uses the conjugate transpose.
Stepper start_bicg(const System& system, AnyArray x, AnyArray r) {
    AnyArray p = r;
    AnyArray shadow_r = r;
    AnyArray shadow_p = r;
    AnyArray rho = inner(r, r);
    const double noise = 84 * Precision(r).epsilon;
    return [=]() mutable -> Step {
        const AnyArray q = system.a(p);
        const AnyArray alpha = ratio(rho, inner(shadow_p, q));
        x = plus_times(x, alpha, p);
        r = minus_times(r, alpha, q);
        shadow_r = minus_times(shadow_r, conj(alpha), system.a_adjoint(shadow_p));

        // Once the two residuals are orthogonal but for rounding, rho is noise, so the recurrences start afresh.
        const AnyArray squares = squared_length(r);
        const AnyArray overlap = inner(shadow_r, r);
        const AnyArray lost = real(overlap * conj(overlap)) < noise * noise * squares * squared_length(shadow_r);
        const AnyArray beta = where(lost, 0, ratio(overlap, rho));
        shadow_r = stored(where(lost, r, shadow_r));
        rho = stored(where(lost, squares, overlap));
        p = plus_times(r, beta, p);
        shadow_p = plus_times(shadow_r, conj(beta), shadow_p);
        return {x, squares, r};
    };
}

/// Sonneveld's CGS: BiCG's polynomial applied twice, which needs no transpose.
Stepper start_cgs(const System& system, AnyArray x, AnyArray r) {
    AnyArray u = r;
    AnyArray p = r;
    AnyArray rho = squared_length(r);
    return [=]() mutable -> Step {
        const AnyArray v = system.a(p);
        const AnyArray alpha = ratio(rho, inner(system.b, v));
        const AnyArray q = minus_times(u, alpha, v);
        const AnyArray direction = stored(u + q);
        x = plus_times(x, alpha, direction);
        r = minus_times(r, alpha, system.a(direction));

        const AnyArray next_rho = inner(system.b, r);
        const AnyArray beta = ratio(next_rho, rho);
        u = plus_times(r, beta, q);
        p = plus_times(u, beta, plus_times(q, beta, p));
        rho = next_rho;
        return {x, squared_length(r)};
    };
}

/// Each step of CGS taken in two halves. Smoothed, it is Freund's transpose-free QMR.
Stepper start_half_steps(const System& system, AnyArray x, AnyArray r) {
    AnyArray u = r;
    AnyArray au = system.a(u);
    AnyArray v = au;
    AnyArray rho = squared_length(r);
    AnyArray alpha;
    bool first_half = true;
    return [=]() mutable -> Step {
        if (first_half) alpha = ratio(rho, inner(system.b, v));
        x = plus_times(x, alpha, u);
        r = minus_times(r, alpha, au);
        if (first_half) {
            u = minus_times(u, alpha, v);
            au = system.a(u);
        } else {
            const AnyArray next_rho = inner(system.b, r);
            const AnyArray beta = ratio(next_rho, rho);
            const AnyArray carried = plus_times(au, beta, v);
            u = plus_times(r, beta, u);
            au = system.a(u);
            v = plus_times(au, beta, carried);
            rho = next_rho;
        }
        first_half = !first_half;
        return {x, squared_length(r), r};
    };
}

/// Zhou and Walker's form of Freund and Nachtigal's QMR: the mean of a method's iterates, each weighted by 1 / |r|^2.
template <auto start_rough> Stepper smoothed(const System& system, AnyArray x, AnyArray r) {
    AnyArray quasi = squared_length(r); // The reciprocal of the sum of the weights.
    return [=, rough = start_rough(system, x, r)]() mutable -> Step {
        const Step next = rough();
        const AnyArray share = quasi / (quasi + next.progress);
        quasi = stored(share * next.progress);
        x = stored(x + share * (next.x - x));
        r = stored(r + share * (next.r - r));
        return {x, squared_length(r)};
    };
}

} // namespace

SolutionOf<AnyArray> bicg(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    return iterate({.name = "bicg", .start = start_bicg, .needs_adjoint = true}, a, b, options);
}

SolutionOf<AnyArray> cgs(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    return iterate({.name = "cgs", .start = start_cgs}, a, b, options);
}

SolutionOf<AnyArray> qmr(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    return iterate({.name = "qmr", .start = smoothed<start_bicg>, .needs_adjoint = true}, a, b, options);
}

SolutionOf<AnyArray> tfqmr(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    return iterate({.name = "tfqmr", .start = smoothed<start_half_steps>}, a, b, options);
}

} // namespace tx::linalg
