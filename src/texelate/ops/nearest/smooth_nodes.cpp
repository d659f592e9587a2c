#include <texelate/ops/nearest/smooth_nodes.hpp>

#include <texelate/ops/matmul/passes.hpp>
#include <texelate/ops/nearest/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>

namespace tx::detail {

bool SmoothNodes::fits(const Array<float>& nodes, std::int64_t terms) {
    const plan::Target& target = target_of(nodes);
    // The nodes' limit leaves the kernel's own loops short too.
    return 4 * std::max(terms, nodes.shape()[0]) <= target.page() && terms * nodes.shape()[1] <= target.page() &&
           nodes.shape()[0] <= plan::most_nodes(target, {"EUCLIDEAN", nodes.shape()[1]});
}

std::optional<Nearest> SmoothNodes::nearest(const Array<float>& samples) {
    if (verdict == 0) return std::nullopt;
    const plan::Target& target = target_of(samples);
    const std::int64_t depth = nodes.shape()[1];
    const std::int64_t columns = across.shape()[0];
    const std::int64_t rows = nodes.shape()[0] / columns;
    // The products and the scores of a tile must each fit a page, and leave room for the samples themselves.
    const std::int64_t room = std::min({target.page(), target.limits.memory_bytes / 64, std::int64_t{1} << 26});
    const std::int64_t most =
        std::max<std::int64_t>(room / std::max({terms.shape()[0], round_up(rows, 4), depth}) / 4 * 4, 4);
    std::vector<Array<std::int32_t>> indices;
    std::vector<Array<float>> distances;
    for (const Range& part : plan::tiles(samples.shape()[0], most)) {
        const Array<float> tile = rows_of(samples, part);
        // In one piece, this is quicker than pairwise() and less exact.
        const plan::PairwiseJob product{1, part.count, terms.shape()[0], depth, "DOT", plain_run, centre.node()};
        const graph::NodePtr scored = plan::depth_pieces(target, product) > 1
                                          ? pairwise(tile - centre, terms).node()
                                          : plan::pairwise(target, product, tile.node(), terms.node());
        if (!verdict) samples.engine()->download_during(close.node(), &verdict.emplace(), {scored});
        if (verdict == 0) return std::nullopt;
        plan::NearestJob job{"EUCLIDEAN", depth, tile.node(), nodes.node(), "DOT"};
        job.reach = reach.node();
        const plan::Nodes found = plan::nearest(
            target, job, {rows, columns, down.node(), across.node(), bias.node(), factor.node(), drift.node(), scored});
        indices.emplace_back(samples.engine(), found[0]);
        distances.emplace_back(samples.engine(), found[1]);
        evaluate(indices.back(), distances.back());
    }
    return Nearest{concatenate(indices), concatenate(distances)};
}

} // namespace tx::detail
