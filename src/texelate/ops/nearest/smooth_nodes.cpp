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

std::int64_t SmoothNodes::most_samples() const {
    const plan::Target& target = target_of(nodes);
    // The products and the scores must each fit a page, and leave room for the samples themselves.
    const std::int64_t room = std::min({target.page(), target.limits.memory_bytes / 64, std::int64_t{1} << 26});
    return std::max<std::int64_t>(room / std::max({terms.shape()[0], down.shape()[1], nodes.shape()[1]}) / 4 * 4, 4);
}

std::optional<Nearest> SmoothNodes::nearest(const Array<float>& samples) {
    if (verdict == 0) return std::nullopt;
    const plan::Target& target = target_of(samples);
    const std::int64_t depth = nodes.shape()[1], columns = across.shape()[0], rows = nodes.shape()[0] / columns;
    // In one piece, this is quicker than pairwise() and less exact.
    const plan::PairwiseJob product{1, samples.shape()[0], terms.shape()[0], depth, "DOT", plain_run, centre.node()};
    const graph::NodePtr scored = plan::depth_pieces(target, product) > 1
                                      ? pairwise(samples - centre, terms).node()
                                      : plan::pairwise(target, product, samples.node(), terms.node());
    if (!verdict) samples.engine()->download_during(close.node(), &verdict.emplace(), {scored});
    if (verdict == 0) return std::nullopt;
    plan::NearestJob job{"EUCLIDEAN", depth, samples.node(), nodes.node(), "DOT"};
    job.reach = reach.node();
    const plan::Nodes found = plan::nearest(
        target, job, {rows, columns, down.node(), across.node(), bias.node(), factor.node(), drift.node(), scored});
    return Nearest{{samples.engine(), found[0]}, {samples.engine(), found[1]}};
}

} // namespace tx::detail
