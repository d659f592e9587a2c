#include <texelate/ops/nearest/smooth_nodes.hpp>

#include <texelate/ops/matmul/passes.hpp>
#include <texelate/ops/nearest/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>

namespace tx::detail {
namespace {

/// The features that the samples' products sum without compensation.
constexpr std::int64_t plain_run = 128;

/// pairwise(samples - centre, terms) for operands and a result that fit a page each, but quicker and less exact.
graph::NodePtr products(const Array<float>& samples, const Array<float>& terms, const Array<float>& centre) {
    const plan::Target& target = target_of(samples);
    const plan::PairwiseJob job{1,     samples.shape()[0], terms.shape()[0], terms.shape()[1],
                                "DOT", plain_run,          centre.node()};
    if (plan::depth_pieces(target, job) > 1) return pairwise(samples - centre, terms).node();
    return plan::pairwise(target, job, samples.node(), terms.node());
}

} // namespace

// These sums are short, so fused ones are quicker than matrix products, which would need transposed copies.
Array<float> blend(const Array<float>& down, const Array<float>& across, const Array<float>& values) {
    const Array<float> halfway = sum(expand_dims(across, 2) * expand_dims(values, 1), {.axis = 2});
    return sum(reshape(down, {down.shape()[0], -1, 1, 1}) * halfway, {.axis = 1});
}

bool SmoothNodes::fits(const Array<float>& nodes, std::int64_t terms) {
    const plan::Target& target = target_of(nodes);
    // The nodes' limit leaves the kernel's own loops short too.
    return 4 * std::max(terms, nodes.shape()[0]) <= target.page() && terms * nodes.shape()[1] <= target.page() &&
           nodes.shape()[0] <= plan::most_nodes(target, {"EUCLIDEAN", nodes.shape()[1]});
}

SmoothNodes::SmoothNodes(Parts parts, double tolerance) : parts_(std::move(parts)) {
    const auto& [nodes, centre, scale, down, across, terms] = parts_;
    const ReduceOptions each_row{.axis = -1, .keepdims = true};
    const auto at_nodes = [&](const Array<float>& blended) {
        return reshape(blended, {parts_.scale.size(), -1}) * parts_.scale;
    };
    const Array<float> squares = sum(square(nodes - centre), each_row);
    const Array<float> missed = sqrt(sum(square(nodes - centre - at_nodes(blend(down, across, terms))), each_row));
    // The products, the blend above and the kernel's two sums each round in proportion to the sizes of what they add.
    const double rounding = static_cast<double>(plain_run + 52 + terms.shape()[0] + terms.shape()[1]) * 0x1p-24;
    const Array<float> sizes = at_nodes(blend(abs(down), abs(across), sqrt(sum(square(terms), each_row))));
    const auto by_column = [&](const Array<float>& x) {
        return pad_rows(transpose(reshape(x, {parts_.down.shape()[0], -1})));
    };
    down_ = by_column(down);
    bias_ = by_column(squares);
    factor_ = by_column(scale * -2);
    drift_ = max(missed + sizes * rounding);
    reach_ = max(squares);
    // Beyond this range of sizes, a product could leave float32's.
    close_ = (square(drift_ / tolerance) <= reach_ && reach_ > 1e-12 && reach_ < 1e30).astype<std::int32_t>();
    evaluate(down_, bias_, factor_, drift_, reach_, close_);
}

std::optional<Nearest> SmoothNodes::nearest(const Array<float>& samples) {
    if (verdict_ == 0) return std::nullopt;
    const plan::Target& target = target_of(samples);
    const std::int64_t depth = parts_.nodes.shape()[1];
    const std::int64_t rows = parts_.down.shape()[0];
    const Array<float> terms = reshape(parts_.terms, {-1, depth});
    // The products and the scores of a tile must each fit a page, and leave room for the samples themselves.
    const std::int64_t room = std::min({target.page(), target.limits.memory_bytes / 64, std::int64_t{1} << 26});
    const std::int64_t most =
        std::max<std::int64_t>(room / std::max({terms.shape()[0], round_up(rows, 4), depth}) / 4 * 4, 4);
    std::vector<Array<std::int32_t>> indices;
    std::vector<Array<float>> distances;
    for (const Range& part : plan::tiles(samples.shape()[0], most)) {
        const Array<float> tile = rows_of(samples, part);
        const graph::NodePtr scored = products(tile, terms, parts_.centre);
        if (!verdict_) samples.engine()->download_during(close_.node(), &verdict_.emplace(), {scored});
        if (verdict_ == 0) return std::nullopt;
        const plan::NearestJob job{.metric = "EUCLIDEAN",
                                   .depth = depth,
                                   .samples = tile.node(),
                                   .nodes = parts_.nodes.node(),
                                   .pairing = "DOT",
                                   .reach = reach_.node()};
        const plan::Nodes found = plan::nearest(target, job,
                                                {rows, parts_.across.shape()[0], down_.node(), parts_.across.node(),
                                                 bias_.node(), factor_.node(), drift_.node(), scored});
        indices.emplace_back(samples.engine(), found[0]);
        distances.emplace_back(samples.engine(), found[1]);
        evaluate(indices.back(), distances.back());
    }
    return Nearest{concatenate(indices), concatenate(distances)};
}

} // namespace tx::detail
