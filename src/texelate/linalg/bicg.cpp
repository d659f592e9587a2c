// Biconjugate gradients, and the methods that square its polynomial or smooth its iterates.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

/// Fletcher's BiCG: CG's recurrences, beside a shadow copy that uses the transpose.
Stepper start_bicg(const System& system, Floats x, Floats r) {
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

/// Sonneveld's CGS: BiCG's polynomial applied twice, which needs no transpose.
Stepper start_cgs(const System& system, Floats x, Floats r) {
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

/// Each step of CGS taken in two halves. Smoothed, it is Freund's transpose-free QMR.
Stepper start_half_steps(const System& system, Floats x, Floats r) {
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

/// Zhou and Walker's form of Freund and Nachtigal's QMR: the mean of a method's iterates, each weighted by 1 / |r|^2.
template <auto start_rough> Stepper smoothed(const System& system, Floats x, Floats r) {
    Floats quasi = inner(r, r); // The reciprocal of the sum of the weights.
    return [=, rough = start_rough(system, x, r)]() mutable -> Step {
        const Step next = rough();
        const Floats share = (quasi / (quasi + next.progress)).evaluate();
        quasi = (share * next.progress).evaluate();
        x = (x + share * (next.x - x)).evaluate();
        r = (r + share * (next.r - r)).evaluate();
        return {x, inner(r, r)};
    };
}

} // namespace

Solution bicg(const Operator& a, const Floats& b, const SolverOptions& options) {
    return iterate({.name = "bicg", .start = start_bicg, .needs_transpose = true}, a, b, options);
}

Solution cgs(const Operator& a, const Floats& b, const SolverOptions& options) {
    return iterate({.name = "cgs", .start = start_cgs}, a, b, options);
}

Solution qmr(const Operator& a, const Floats& b, const SolverOptions& options) {
    return iterate({.name = "qmr", .start = smoothed<start_bicg>, .needs_transpose = true}, a, b, options);
}

Solution tfqmr(const Operator& a, const Floats& b, const SolverOptions& options) {
    return iterate({.name = "tfqmr", .start = smoothed<start_half_steps>}, a, b, options);
}

} // namespace tx::linalg
