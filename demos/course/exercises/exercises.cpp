// Your answers go here. Each function starts as a first attempt that compiles and is wrong in the way its comment says.
// ../exercises.hpp states what each must do.
#include "course/exercises.hpp"

#include "support/files.hpp"

#include <texelate/texelate.hpp>

namespace exercise {

const char* const folder = "exercises";

// The right numbers, but in three passes.
Floats smooth(const Floats& x) {
    const Floats pair = (x + tx::roll(x, 1, 0)).evaluate();
    return (pair + tx::roll(x, -1, 0)).evaluate() / 3.f;
}

// The textbook formula, which subtracts two large numbers that are nearly equal.
float variance(const Floats& x) { return (tx::mean(x * x) - tx::mean(x) * tx::mean(x)).item(); }

// This is the gather: result[i] = values[destination[i]].
Floats scatter(const Floats& values, const Ints& destination) { return tx::take(values, destination); }

// Counts only the zeros, for every bin.
Ints count_labels(const Ints& labels, int bins) { return tx::broadcast_to(tx::sum(labels == 0, {.axis = 0}), {bins}); }

// Looks back by one element only.
Floats running_maximum(const Floats& x) {
    return tx::maximum(x, tx::take(x, tx::arange(x.context(), x.size()) - 1, {.bounds = tx::Bounds::clip}));
}

// Leaves zeros where the other elements were.
Floats keep_positive(const Floats& x) { return tx::where(x > 0.f, x, 0.f); }

// The mean distance to all nodes.
float quantization_error(const Floats& samples, const Floats& nodes) {
    return tx::mean(tx::sqrt(tx::pairwise(samples, nodes, tx::Pairing::squared_distance))).item();
}

// Sums, where means are wanted.
Floats k_means_step(const Floats& samples, const Floats& nodes) {
    return tx::Groups(tx::nearest(samples, nodes).index, nodes.shape()[0]).sum(samples);
}

// Comes round at the edges, where there should be zeros. Its kernel needs work too.
Floats five_point(const Floats& u) {
    const tx::Kernel<float> stencil(demo::source("course/exercises/8a_five_point.glsl"),
                                    {.edge = tx::Edge::wrap, .name = "8a_five_point.glsl"});
    return stencil(u.shape(), {{"u", u}});
}

// Steepest descent: every step forgets the direction of the last.
Floats conjugate_gradients(const std::function<Floats(const Floats&)>& apply, const Floats& b, int iterations) {
    Floats x = tx::zeros(b.context(), b.shape()), residual = b;
    for (int i = 0; i < iterations; ++i) {
        const Floats product = apply(residual).evaluate();
        const Floats step = (tx::dot(residual, residual) / tx::dot(residual, product)).evaluate();
        x.assign(x + step * residual);
        residual.assign(residual - step * product);
    }
    return x;
}

} // namespace exercise
