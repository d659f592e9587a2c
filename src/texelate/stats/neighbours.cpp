// The k nearest neighbours. Distances are direct sums of differences, for one tile of pairs at a time.
#include <texelate/stats.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/nearest/minima.hpp>
#include <texelate/ops/sort/sort.hpp>
#include <texelate/toolkit/kernels.hpp>
#include <texelate/toolkit/notation.hpp>

#include <limits>

namespace tx {
namespace {

using Floats = Array<float>;

Floats greatest_finite(const Floats& x) { return max(where(isfinite(x), abs(x), 0)); }

/// Unit vectors, between which the squared distance is twice the cosine distance. A zero vector gets a direction that
/// no other has, the first or the second of two more features.
Floats directions(const Floats& x, int own_feature) {
    const Floats lengths = norm(x, {.axis = 1, .keepdims = true});
    const Array<bool> vanishes = lengths == 0;
    return concatenate(
        {where(vanishes, 0, x / lengths), (vanishes && arange(x.context(), 2) == own_feature).astype<float>()}, 1);
}

/// The best k points of each query, from all their distances.
Ranked<Floats> by_distances(const Floats& queries, const Floats& points, std::int64_t k, Pairing pairing) {
    return top_k(pairwise(queries, points, pairing), k, false);
}

/// The same from the least distance to each block of points, as the best k lie in the k best blocks.
Ranked<Floats> by_blocks(const Floats& queries, const Floats& points, std::int64_t k) {
    const std::int64_t count = queries.shape()[0], depth = round_up(points.shape()[1], 4), block = detail::minima_block;
    // Points of NaN fill the last blocks. They come after every other, as their indices do.
    const Shape filling{round_up(points.shape()[0], detail::minima_chunk) - points.shape()[0], depth};
    const Floats a(toolkit::resized(queries, 1, depth));
    const Floats b = concatenate({Floats(toolkit::resized(points, 1, depth)),
                                  full(a.context(), filling, std::numeric_limits<float>::quiet_NaN())})
                         .evaluate();
    const Array<std::int32_t> chosen = sort(top_k(detail::block_minima(a, b), k, false).indices);
    const AnyArray distances = toolkit::kernel_for(DType::float32, {"stats", {"candidates"}, {}, 4 * depth})(
        {count, k, block},
        {{"queries", reshape(a, {count, -1, 4})}, {"points", reshape(b, {-1, depth / 4, 4})}, {"chosen", chosen}})[0];
    const Ranked<Floats> best = top_k(reshape(Floats(distances), {count, -1}), k, false);
    return {best.values,
            take_along_axis(chosen, floor_divide(best.indices, block), 1, Bounds::clip) * block + best.indices % block};
}

/// How the pairs are cut into tiles.
struct Tiling {
    Tiling(const Floats& queries, const Floats& points, std::int64_t k, Pairing pairing) {
        const Context gpu = queries.context();
        const std::int64_t count = queries.shape()[0], all = points.shape()[0], depth = round_up(points.shape()[1], 4);
        const std::int64_t page = gpu.limits().page_elements(), stored = std::min(page, gpu.limits().large_work >> 5);
        most_points = std::min(all, page / depth / detail::minima_chunk * detail::minima_chunk);
        screened = gpu.backend() == Backend::compute && pairing == Pairing::squared_distance && depth <= 256 &&
                   most_points >= 4 * detail::minima_block * k && count * all >= gpu.limits().large_work >> 8;
        if (!screened)
            most_points = std::min(all, std::max<std::int64_t>(stored / std::min<std::int64_t>(count, 128), 1024));
        const std::int64_t row = screened
                                     ? std::max({round_up(most_points, detail::minima_chunk) / detail::minima_block,
                                                 detail::minima_block * k, depth})
                                     : most_points;
        screened &= 128 * row <= page;
        most_queries = std::max<std::int64_t>(stored / row / 128, 1) * 128;
    }

    std::int64_t most_queries, most_points;
    bool screened;
};

/// The best k of each query, among points that may take several tiles.
Ranked<Floats> best_of(const Floats& queries, const Floats& points, std::int64_t k, Pairing pairing,
                       const Tiling& tiling) {
    Ranked<Floats> best;
    for (std::int64_t first = 0; first < points.shape()[0]; first += tiling.most_points) {
        const Floats some = slice(points, {{first, first + tiling.most_points}});
        const std::int64_t count = some.shape()[0];
        Ranked<Floats> next = tiling.screened && count >= detail::minima_block * k
                                  ? by_blocks(queries, some, k)
                                  : by_distances(queries, some, std::min(k, count), pairing);
        if (first > 0) {
            const auto merged = top_k(concatenate({best.values, next.values}, 1), std::min(k, first + count), false);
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
    const Pairing pairing = detail::pairing_of(metric);
    const Tiling tiling(a, b, k.value, pairing);
    std::vector<Array<std::int32_t>> indices;
    std::vector<Floats> measures;
    for (std::int64_t first = 0; first < count; first += tiling.most_queries) {
        const Ranked<Floats> best =
            best_of(slice(a, {{first, first + tiling.most_queries}}), b, k.value, pairing, tiling);
        indices.push_back(best.indices), measures.push_back(best.values);
    }
    const Floats found = concatenate(measures);
    return {concatenate(indices), metric == Metric::euclidean ? sqrt(found) / scale
                                  : metric == Metric::cosine  ? found / 2
                                                              : found};
}

} // namespace tx
