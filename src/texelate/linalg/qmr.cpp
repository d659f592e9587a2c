// The quasi-minimal residual method (Freund and Nachtigal), in Zhou and Walker's form: BiCG, smoothed.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {

detail::Stepper detail::smoothed(const System& system, Stepper rough) {
    Floats x = system.zero;
    Floats r = system.b;
    Floats quasi = inner(r, r); // The reciprocal of the sum of the weights.
    return [=, rough = std::move(rough)]() mutable -> Step {
        const Step next = rough();
        const Floats share = (quasi / (quasi + next.progress)).evaluate();
        quasi = (share * next.progress).evaluate();
        x = (x + share * (next.x - x)).evaluate();
        r = (r + share * (next.r - r)).evaluate();
        return {x, inner(r, r)};
    };
}

Solution qmr(const Operator& a, const Array<float>& b, const SolverOptions& options) {
    const auto start = [](const detail::System& system) { return smoothed(system, start_bicg(system)); };
    return detail::iterate({.name = "qmr", .start = start, .needs_transpose = true}, a, b, options);
}

} // namespace tx::linalg
