// The k nearest neighbours. Distances are direct sums of differences, for one tile of pairs at a time.
#include <texelate/stats.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx {
namespace {

using Floats = Array<float>;

Floats greatest_finite(const Floats& x, const ReduceOptions& options = {}) {
    return max(where(isfinite(x), abs(x), 0), options);
}

/// Unit vectors, between which the squared distance is twice the cosine distance. A zero vector gets a direction that
/// no other has, the first or the second of two more features.
Floats directions(const Floats& x, int own_feature) {
    const Floats lengths = norm(x, {.axis = 1, .keepdims = true});
    const Array<bool> vanishes = lengths == 0;
    return concatenate(
        {where(vanishes, 0, x / lengths), (vanishes && arange(x.context(), 2) == own_feature).astype<float>()}, 1);
}

/// The best k of each query, among points that may take several tiles.
Ranked<Floats> best_of(const Floats& queries, const Floats& points, std::int64_t k, Pairing pairing,
                       std::int64_t most_points) {
    Ranked<Floats> best;
    for (std::int64_t first = 0; first < points.shape()[0]; first += most_points) {
        const Floats some = slice(points, {{first, first + most_points}});
        Ranked<Floats> next = top_k(pairwise(queries, some, pairing), std::min(k, some.shape()[0]), false);
        if (first > 0) {
            const auto merged =
                top_k(concatenate({best.values, next.values}, 1), std::min(k, first + some.shape()[0]), false);
            next = {merged.values, take_along_axis(concatenate({best.indices, next.indices + first}, 1), merged.indices,
                                                   1, Bounds::clip)};
        }
        evaluate(next.values, next.indices);
        best = next;
    }
    return best;
}

} // namespace

Nearest k_nearest(const Floats& queries, const Floats& points, Index k, Metric metric) {
    if (queries.rank() != 2 || points.rank() != 2 || queries.shape()[1] != points.shape()[1] || points.shape()[1] == 0)
        throw ShapeError(concat("k_nearest: needs shapes (N, D) and (M, D) with D at least 1, not ", queries.shape(),
                                " and ", points.shape()));
    const std::int64_t count = queries.shape()[0], candidates = points.shape()[0];
    if (k.value < 0 || k.value > candidates)
        throw ArgumentError(concat("k_nearest: k is ", k.value, ", but there are ", candidates, " points"));
    if (candidates > INT32_MAX)
        throw LimitError(concat("k_nearest: ", candidates, " points are too many to number in int32"));
    const Context gpu = queries.context();
    if (count == 0 || k.value == 0) return {zeros<std::int32_t>(gpu, {count, k}), zeros(gpu, {count, k})};

    Floats a = queries, b = points, scale = ones(gpu, {});
    if (metric == Metric::cosine) {
        a = directions(a, 0), b = directions(b, 1);
    } else if (metric == Metric::euclidean) {
        // A power of two brings the greatest element to 2^50, so that squares neither overflow nor vanish.
        scale = exp2(clip(50 - ceil(log2(maximum(greatest_finite(a), greatest_finite(b)))), -126, 126));
        a = a * scale, b = b * scale;
    }
    const Context::Scope scope(gpu);
    evaluate(a, b);
    const Pairing pairing = metric == Metric::manhattan   ? Pairing::manhattan
                            : metric == Metric::chebyshev ? Pairing::chebyshev
                                                          : Pairing::squared_distance;
    const std::int64_t pairs = std::min(gpu.limits().page_elements(), gpu.limits().large_work >> 5);
    const std::int64_t most_points =
        std::min(candidates, std::max<std::int64_t>(pairs / std::min<std::int64_t>(count, 128), 1024));
    const std::int64_t most_queries = std::max<std::int64_t>(pairs / most_points / 128, 1) * 128;
    std::vector<Array<std::int32_t>> indices;
    std::vector<Floats> measures;
    for (std::int64_t first = 0; first < count; first += most_queries) {
        const Ranked<Floats> best =
            best_of(slice(a, {{first, first + most_queries}}), b, k.value, pairing, most_points);
        indices.push_back(best.indices), measures.push_back(best.values);
    }
    const Floats found = concatenate(measures);
    return {concatenate(indices), metric == Metric::euclidean ? sqrt(found) / scale
                                  : metric == Metric::cosine  ? found / 2
                                                              : found};
}

} // namespace tx
