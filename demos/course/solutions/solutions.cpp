// Worked answers to the exercises that ../exercises.hpp states.
#include "course/exercises.hpp"

#include "support/files.hpp"

#include <texelate/texelate.hpp>

namespace exercise {

const char* const folder = "solutions";

// A roll only changes which texel is read, so it fuses like any other operation.
Floats smooth(const Floats& x) { return (tx::roll(x, 1, 0) + x + tx::roll(x, -1, 0)) / 3.f; }

// A shift does not change the variance, and subtracting nearby floats is exact.
float variance(const Floats& x) {
    const Floats shifted = x - tx::at(x, 0), deviation = shifted - tx::mean(shifted);
    return tx::mean(deviation * deviation).item();
}

// Sorting the destinations inverts the permutation, which tells each output where to gather from.
Floats scatter(const Floats& values, const Ints& destination) { return tx::take(values, tx::argsort(destination)); }

// Every bin looks at every label. The table of comparisons fuses into the sum, and is never stored.
Ints count_labels(const Ints& labels, int bins) {
    return tx::sum(labels == tx::expand_dims(tx::arange(labels.context(), bins), 1), {.axis = 1});
}

// Clipping reads x[0] again near the start, which a maximum does not mind.
Floats running_maximum(const Floats& x) {
    const Ints i = tx::arange(x.context(), x.size());
    Floats best = x;
    for (int reach = 1; reach < x.size(); reach *= 2)
        best.assign(tx::maximum(best, tx::take(best, i - reach, {.bounds = tx::Bounds::clip})));
    return best;
}

// The scan ranks the kept elements. Output k finds, by binary search, the first place whose rank is k + 1.
Floats keep_positive(const Floats& x) {
    const Ints ranks = tx::cumsum(x > 0.f, 0).evaluate();
    const Ints wanted = tx::arange(x.context(), tx::at(ranks, -1).item()) + 1;
    return tx::take(x, tx::searchsorted(ranks, wanted));
}

float quantization_error(const Floats& samples, const Floats& nodes) {
    return tx::mean(tx::sqrt(tx::min(tx::pairwise(samples, nodes, tx::Pairing::squared_distance), {.axis = 1}))).item();
}

// K-means is a SOM whose neighbourhood has shrunk to the node itself.
Floats k_means_step(const Floats& samples, const Floats& nodes) {
    const tx::Groups groups(tx::nearest(samples, nodes).index, nodes.shape()[0]);
    const Ints hits = tx::expand_dims(groups.sizes(), 1);
    return tx::where(hits > 0, groups.sum(samples) / hits, nodes);
}

// The neighbours that the matrix leaves out read as zeros.
Floats five_point(const Floats& u) {
    const tx::Kernel<float> stencil(demo::source("course/solutions/8a_five_point.glsl"),
                                    {.edge = tx::Edge::zero, .name = "8a_five_point.glsl"});
    return stencil(u.shape(), {{"u", u}});
}

// The scalars stay on the GPU as arrays of one element, so the loop never waits.
Floats conjugate_gradients(const std::function<Floats(const Floats&)>& apply, const Floats& b, int iterations) {
    Floats x = tx::zeros(b.context(), b.shape()), residual = b, direction = b, energy = tx::dot(b, b).evaluate();
    for (int i = 0; i < iterations; ++i) {
        const Floats product = apply(direction).evaluate();
        const Floats step = (energy / tx::dot(direction, product)).evaluate();
        x.assign(x + step * direction);
        residual.assign(residual - step * product);
        const Floats next_energy = tx::dot(residual, residual).evaluate();
        direction.assign(residual + next_energy / energy * direction);
        energy = next_energy;
    }
    return x;
}

} // namespace exercise
