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

AnyArray SmoothNodes::products(const Array<float>& samples) const {
    const plan::Target& target = target_of(samples);
    const plan::PairwiseJob job{1,     samples.shape()[0], terms.shape()[0], terms.shape()[1],
                                "DOT", plain_run,          centre.node()};
    // In one piece, this is quicker than pairwise() and less exact.
    if (plan::depth_pieces(target, job) > 1) return pairwise(samples - centre, terms);
    return beside(samples, plan::pairwise(target, job, samples.node(), terms.node()));
}

std::optional<Nearest> SmoothNodes::nearest(const Array<float>& samples) {
    if (verdict == 0) return std::nullopt;
    const AnyArray scored = products(samples);
    if (!verdict) samples.engine()->download_during(close.node(), &verdict.emplace(), {scored.node()});
    if (verdict == 0) return std::nullopt;

    const plan::Target& target = target_of(samples);
    const std::int64_t count = samples.shape()[0], columns = across.shape()[0], bands = down.shape()[1] / 4;
    const std::int64_t term_rows = down.shape()[0], term_columns = across.shape()[1];
    // The compute kernel keeps at least a column of the bands in shared memory.
    const bool shares = target.compute && bands <= 256;
    plan::LaunchBuilder screen(shares ? "nearest/interpolate.comp.glsl" : "nearest/interpolate.glsl",
                               count * 4 * bands);
    constexpr plan::Access texels = plan::Access::texels;
    screen.stored("products", scored.node(), texels).stored("down", down.node(), texels);
    screen.stored("across", across.node(), texels).stored("bias", bias.node(), texels);
    screen.stored("factor", factor.node(), texels).define(concat("ACROSS ", term_columns / 4, 'u'));
    screen.axis("bands", bands).uniform("chunk_nodes", columns).uniform("term_rows", term_rows);
    screen.outputs({DType::float32, DType::float32, DType::int32});
    screen.launch.work = count * 4 * bands * (term_rows + columns) * term_columns;
    if (shares) screen.launch.groups = ceil_div(count * bands, 128);

    plan::NearestJob job{"EUCLIDEAN", nodes.shape()[1], samples.node(), nodes.node(), "DOT"};
    job.reach = reach.node();
    job.drift = drift.node();
    job.grid_columns = columns;
    const plan::Nodes found = plan::recheck(target, job, screen.build());
    return Nearest{{samples.engine(), found[0]}, {samples.engine(), found[1]}};
}

} // namespace tx::detail
