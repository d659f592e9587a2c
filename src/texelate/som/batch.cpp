#include <texelate/som/detail/batch.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/ops/scatter/group.hpp>
#include <texelate/som/detail/kernels.hpp>
#include <texelate/som/detail/shortcut.hpp>

#include <cmath>
#include <limits>
#include <utility>

namespace tx::som::detail {
namespace {

constexpr float no_distance = std::numeric_limits<float>::quiet_NaN();

/// Adds up arrays on the GPU. Runs of 32 are summed apart, which keeps thousands of blocks accurate.
class RunningSum {
public:
    void add(const Array<float>& part) {
        Array<float> carried = part;
        for (Level& level : levels_) {
            level.sum = (level.count == 0 ? carried : level.sum + carried).evaluate();
            if (++level.count < 32) return;
            carried = std::exchange(level, {}).sum;
        }
        levels_.push_back({carried.evaluate(), 1});
    }

    /// A rank with no rows gives zeros.
    Array<float> total(const Context& gpu, const Shape& shape) const {
        Array<float> all;
        for (const Level& level : levels_)
            if (level.count > 0) all = all.has_value() ? all + level.sum : level.sum;
        return all.has_value() ? all.evaluate() : zeros(gpu, shape);
    }

private:
    struct Level {
        Array<float> sum;
        int count = 0;
    };
    std::vector<Level> levels_;
};

Array<float> team_sum(const Array<float>& part, const Team& team) {
    if (team.size == 1) return part;
    const std::vector<float> own = part.to_vector();
    std::vector<double> all(own.begin(), own.end());
    team.sum(all);
    return part.context().upload(all, part.shape());
}

/// A block's results, while the GPU is still at work on them.
struct Pending {
    std::int64_t first = 0;
    std::vector<std::vector<std::string>> text;
    Array<float> weights;
    Match match;
    Array<float> distance;
    Array<float> topographic_errors;
    /// Counted only if some rows may have no node.
    std::optional<Int64Array> rows;
};

void collect(Tally& total, const Pending& block, const TallyOptions& options) {
    const Nearest& best = block.match.best;
    const double distance = block.distance.item();
    if (!std::isfinite(distance)) {
        const std::int64_t row = block.first + argmax(isinf(best.distance)).item();
        throw ArgumentError(
            concat("row ", row + 1, " has a value that is infinite, or too far from the map for float32"));
    }
    total.distance += distance;
    total.rows += block.rows ? block.rows->item() : best.index.size();
    total.topographic_errors += block.topographic_errors.item();
    if (!options.placed) return;
    const auto fetch = [](const auto& x, bool wanted) {
        return wanted && x.has_value() ? x.to_vector() : decltype(x.to_vector())();
    };
    options.placed({block.first, best.index.to_vector(), fetch(best.distance, options.distances),
                    block.text.empty() ? std::span<const std::string>() : block.text[0],
                    fetch(block.match.known, options.distances), block.text},
                   fetch(block.weights, true));
}

} // namespace

Array<float> node_sums(const Block& block, const Array<std::int32_t>& bmus, int nodes, const Array<float>& origin,
                       float weight_unit, bool gaps) {
    const std::int64_t width = block.values.shape()[1];
    if (is_small(bmus.context(), block.rows(), nodes, width))
        return direct_sums({1, nodes}, {}, bmus, block.values, block.shares(weight_unit), origin,
                           gaps ? 2 * width : width + 1);
    const Groups groups(bmus, nodes);
    const bool weighted = block.weights.has_value();
    const Array<float> weights = weighted ? block.shares(weight_unit) : block.weights;
    const Array<float> gap = block.values - (origin.rank() == 1 ? origin : take(origin, bmus, {0, Bounds::clip}));
    const Array<float> centred = weighted ? gap * weights : gap;
    if (gaps) {
        const Array<bool> missing = isnan(block.values);
        const Array<float> known = weighted ? where(missing, 0.0f, weights) : where(missing, 0.0f, 1.0f);
        return concatenate({groups.sum(where(missing, 0.0f, centred)), groups.sum(known)}, 1);
    }
    return concatenate(
        {groups.sum(centred), weighted ? groups.sum(weights) : expand_dims(groups.sizes().astype<float>(), 1)}, 1);
}

Array<float> moved(const Array<float>& nodes, const Array<float>& origin, const Array<float>& sums) {
    const std::int64_t width = nodes.shape()[1];
    const Array<float> weight = slice(sums, {{}, {.start = width}});
    return where(weight < 1e-20f, nodes, origin + slice(sums, {{}, {0, width}}) / weight).evaluate();
}

void Net::set_codebook(const Array<float>& codebook) {
    nodes = scaler.apply(padded(codebook)).evaluate();
    smoothing.reset();
}

Array<float> Net::codebook() const { return slice(scaler.undo(nodes), {{}, {0, features}}); }

Match Net::search(const Block& block) {
    const Nearest best = pacer.nearest(block.values, nodes, {.metric = metric}, gaps);
    if (!gaps) return {best};
    const auto known = count_nonzero(!isnan(slice(block.values, {{}, {0, features}})), {.axis = 1}).evaluate();
    return {{where(known == 0, -1, best.index).evaluate(), where(known == 0, no_distance, best.distance).evaluate()},
            known};
}

Array<float> Net::epoch(Feed& feed, double sigma, const Team& team) {
    const Context& gpu = feed.gpu();
    const std::int64_t width = nodes.shape()[1];
    RunningSum sums;
    RunningSum distances;
    RunningSum placed_rows; // Counted on the GPU only if some rows may have no node.
    double all_rows = 0;
    feed.retrying([&] {
        sums = distances = placed_rows = {};
        all_rows = 0;
        auto smooth = shortcut(*this, feed.rows());
        feed.each([&](const Block& block) {
            if (smooth) pacer.before(0.5 * block.rows() * nodes.size());
            const std::optional<Nearest> quick = smooth ? smooth->nearest(block.values) : std::nullopt;
            const Nearest best = quick ? *quick : search(block).best;
            sums.add(node_sums(block, best.index, neighbourhood.grid().nodes(), origin, weight_unit, gaps));
            distances.add(nansum(best.distance));
            if (gaps) placed_rows.add(nansum((best.index >= 0).astype<float>().evaluate()));
            all_rows += block.rows();
        });
    });
    Array<float> smoothed = team_sum(sums.total(gpu, {nodes.shape()[0], gaps ? 2 * width : width + 1}), team);
    sums = {};
    smoothed = neighbourhood.smooth(smoothed, kernel, sigma, pacer);
    nodes = moved(nodes, origin, smoothed);
    smoothing = {sigma, slice(smoothed, {{}, {width, width + 1}}).evaluate()};
    const Array<float> rows = gaps ? placed_rows.total(gpu, {}) : full(gpu, {}, all_rows);
    return team_sum(distances.total(gpu, {}), team) / team_sum(rows, team);
}

Errors Tally::errors() const {
    return rows > 0 ? Errors{distance / rows, topographic_errors / rows} : Errors{no_distance, no_distance};
}

Tally tally(Net& net, Feed& feed, const TallyOptions& options) {
    const std::int64_t nodes = net.nodes.shape()[0];
    Tally total;
    std::optional<Pending> pending;
    feed.each([&](const Block& block) {
        // Results are fetched one block late, so that the GPU works while the next is read.
        if (pending) collect(total, *pending, options);
        pending.reset();
        const Match match = net.search(block);
        const Nearest& best = match.best;
        const Array<std::int32_t> second =
            nodes == 1 ? best.index
                       : net.pacer.nearest(block.values, net.nodes, {net.metric, best.index}, net.gaps).index;
        std::optional<Int64Array> rows;
        if (net.gaps) evaluate(rows.emplace(count_nonzero((best.index >= 0).evaluate())));
        pending = Pending{block.first,
                          options.placed ? block.text : decltype(block.text)(),
                          block.weights,
                          match,
                          nansum(best.distance).evaluate(),
                          nansum(net.neighbourhood.apart(best.index, second)).evaluate(),
                          rows};
    });
    if (pending) collect(total, *pending, options);
    return total;
}

} // namespace tx::som::detail
