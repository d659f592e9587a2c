#include <texelate/som/detail/batch.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/ops/sort/sort.hpp>
#include <texelate/som/detail/team.hpp>

#include <cmath>
#include <limits>

namespace tx::som::detail {
namespace {

/// The sums of errors.glsl over all the rows. Without `second`, there are no topographic errors.
Array<float> error_sums(const Net& net, const Nearest& best, const Array<std::int32_t>& second = {}) {
    Call call = net.call("errors").with("best", best.index).with("second", second).with("distances", best.distance);
    call.with("adjacent", net.grid.adjacent_separation());
    Array<float> sums;
    for (std::int64_t count = best.index.size(); count > 1 || !sums.has_value(); count = sums.shape()[0]) {
        const std::int64_t run = count <= 256 ? 256 : 32;
        call.with_rows("earlier", sums).with("summed", sums.has_value()).with("count", count).with("run", run);
        sums = call.run({ceil_div(count, run)}, 50 * run);
    }
    return reshape(sums, {4}).evaluate();
}

} // namespace

Array<float> team_total(const Context& gpu, const Array<float>& own, const Shape& shape, const Team& team) {
    if (team.size == 1) return own;
    return gpu.upload(summed(team, own.has_value() ? own.to_vector() : std::vector<float>(shape.size())), shape);
}

void RunningSum::add(Array<float> part) {
    // Each level holds up to 31 sums of the level below, like a digit of the count.
    for (std::size_t level = 0, count = ++count_;; ++level, count /= 32) {
        Array<float>& sum = level < levels_.size() ? levels_[level] : levels_.emplace_back();
        sum = (sum.has_value() ? sum + part : part).evaluate();
        if (count % 32 != 0) return;
        part = std::exchange(sum, {});
    }
}

Array<float> RunningSum::total() && {
    Array<float> total;
    for (const Array<float>& sum : std::exchange(levels_, {}))
        if (sum.has_value()) total = (total.has_value() ? total + sum : sum).evaluate();
    return total;
}

void Net::set_codebook(const Array<float>& codebook) {
    nodes = scaler.apply(transformer.apply(padded(reshape(codebook, {grid.nodes(), features})))).evaluate();
}

Net net_of(const Context& gpu, const Model& model) {
    Net net{{gpu, model.grid()}, std::ssize(model.features), model.options.metric};
    net.scaler = Scaler(gpu, model);
    net.transformer = Transformer(gpu, model);
    net.set_codebook(gpu.upload(model.codebook));
    return net;
}

Array<float> Net::codebook() const {
    return reshape(slice(transformer.undo(scaler.undo(nodes)), {{}, {0, features}}), {grid.rows, grid.cols, -1});
}

Array<float> Net::umatrix() const {
    constexpr int each = 9; // A node, and those around it.
    const std::int64_t width = nodes.shape()[1];
    // Nodes in more pages than the kernel can read are gathered for it.
    const bool gathered = nodes.size() > readable();
    const std::int64_t most = std::min(room(), gpu.limits().page_elements());
    const int step = std::max<std::int64_t>(most / (each * (gathered ? width : 4)), 1);
    std::vector<Array<float>> parts;
    for (int first = 0; first < grid.nodes(); first += step) {
        std::vector<std::int32_t> around;
        std::vector<float> shares;
        for (int node = first; node < std::min(first + step, grid.nodes()); ++node) {
            const std::vector<int> neighbours = grid.neighbours(node);
            shares.push_back(neighbours.empty() ? 0 : 1.0 * unit / neighbours.size());
            around.resize(each * shares.size(), node); // A node stands in for those it lacks, which adds nothing.
            std::ranges::copy_backward(neighbours, around.end());
        }
        const Array<std::int32_t> order = gpu.upload(around);
        Call measure = call("lengths").with_rows("x", gathered ? take(nodes, order, {0, Bounds::clip}) : nodes);
        if (!gathered) measure.with("order", order);
        const Array<float> lengths =
            reshape(measure.with("each", each).run({around.size()}, 10 * width), {shares.size(), -1});
        Array<float> total = at(lengths, 1, 1);
        for (int i = 2; i < each; ++i) total = total + at(lengths, i, 1);
        parts.push_back((total * gpu.upload(shares)).evaluate());
    }
    return reshape(concatenate(parts), {grid.rows, grid.cols});
}

bool Net::is_small(std::int64_t rows) const {
    const std::int64_t count = nodes.shape()[0], width = nodes.shape()[1];
    // One invocation makes four calls, so these loops stay within the least Limits::loop_iterations.
    const bool short_loops = rows <= 4096 && count * (width / 4 + 3) <= 2048;
    return short_loops && std::max(rows, count) * width <= gpu.limits().page_elements() &&
           rows * count * width <= gpu.limits().large_work / 16384;
}

Nearest Net::nearest(const Array<float>& rows, const Array<std::int32_t>& exclude) {
    // With many near ties, as on a large map, a pair costs about as much as 100 more features do.
    const double for_gaps = !gaps ? 1 : metric == Metric::euclidean ? 2 : 8;
    const double row_work = for_gaps * static_cast<double>(nodes.size() + 100 * nodes.shape()[0]);
    const std::int64_t step = poll ? round_up(std::llround(work_between_polls() / row_work) + 1, 32) : rows.shape()[0];
    std::vector<Array<std::int32_t>> indices;
    std::vector<Array<float>> distances;
    for (std::int64_t first = 0; first < rows.shape()[0]; first += step) {
        const Array<float> x = slice(rows, {{first, first + step}});
        const auto own = exclude.has_value() ? slice(exclude, {{first, first + step}}) : exclude;
        before(row_work * static_cast<double>(x.shape()[0]));
        Nearest part;
        if (metric == Metric::euclidean && is_small(x.shape()[0])) {
            const Call direct = call("search").with_rows("x", x).with_rows("nodes", nodes).with("exclude", own);
            std::tie(part.index, part.distance) = direct.run<std::int32_t, float>({x.shape()[0]}, 4 * nodes.size());
        } else {
            NearestOptions options{metric, own.has_value() ? std::optional(own) : std::nullopt, gaps};
            // Rows that were never surveyed are likely to be complete, and those are quicker to search.
            if (gaps && metric == Metric::euclidean && !centre.has_value()) options.gaps = any(isnan(x)).item();
            const bool again = repeated && x.size() == rows.size();
            part = again ? repeated->nearest(rows, nodes, options) : tx::nearest(x, nodes, options);
        }
        evaluate(indices.emplace_back(part.index), distances.emplace_back(part.distance));
    }
    return {concatenate(indices).evaluate(), concatenate(distances).evaluate()};
}

void Net::move(const Array<float>& totals) {
    const std::int64_t width = nodes.shape()[1];
    const Array<float> weight = slice(totals, {{}, {width, gaps ? 2 * width : width + 1}});
    nodes = where(weight < 1e-20f, nodes, origin + slice(totals, {{}, {0, width}}) / weight).evaluate();
}

Array<float> Net::epoch(Feed& feed, double sigma, const Team& team) {
    const Reach reach = reach_of(kernel, sigma);
    // The ranks of a team might not agree on this.
    const bool at_once = team.size == 1 && is_small(feed.rows());
    RunningSum by_node, errors;
    feed.retrying([&] {
        by_node = errors = {};
        if (feed.streamed()) repeated.reset();
        if (!feed.streamed() && !repeated) repeated.emplace();
        Search search(*this, feed);
        feed.each([&](const Block& block) {
            const Nearest best = search.best(block);
            by_node.add(sums(block, best.index, at_once ? reach : Reach{}));
            errors.add(error_sums(*this, best));
        });
    });
    Array<float> totals = team_total(gpu, std::move(by_node).total(), {grid.nodes(), sums_width()}, team);
    // The three spare columns save the products a copy, but among few others they cost more than that.
    const std::int64_t width = nodes.shape()[1];
    if (!at_once) totals = smooth(*this, totals, reach, gaps || width > 64 ? totals.shape()[1] : width + 1);
    move(totals);
    return team_total(gpu, std::move(errors).total(), {4}, team);
}

void Net::precompile(std::int64_t rows) const {
    const Limits& limits = gpu.limits();
    const std::int64_t width = padded_width(features);
    const std::int64_t most_rows = std::min(limits.page_elements(), limits.memory_bytes / 64) / width;
    if (1.0 * rows * grid.nodes() * width <= static_cast<double>(limits.large_work) / 16384 || grid.nodes() > most_rows)
        return;
    // Constants would be folded into the programs, and these sums are not.
    const auto like = [&](std::int64_t count) { return zeros(gpu, {count, width}) + 0; };
    const Array<float> x = like(std::min(rows, most_rows)), map = like(grid.nodes());
    // Rows that take more than a block may be streamed, and those get no cells.
    const auto cells = rows <= most_rows ? tx::detail::lazy_cells(x, grid.nodes(), {metric}) : std::nullopt;
    const Nearest best = tx::detail::nearest(x, map, {metric}, cells ? &*cells : nullptr);
    const Array<std::int32_t> bmus = zeros<std::int32_t>(gpu, {x.shape()[0]}) + 0; // A long graph would start to run.
    std::vector<AnyArray> slow{best.index, dynamic::sort(bmus).values, tx::nearest(x, map, {metric, bmus}).index};
    if (tx::detail::may_prune(map, rows, metric, false)) slow = tx::detail::pruning_programs(x, map, metric);
    slow.emplace_back(pairwise(like(8), like(8)));
    dynamic::precompile(slow);
}

std::pair<Errors, std::int64_t> tally(Net& net, Feed& feed, const TallyOptions& options) {
    std::vector<double> total(4);
    // Results are fetched one block late, so that the GPU works while the next is read.
    std::function<void()> collect;
    Search search(net, feed);
    feed.each([&](const Block& block) {
        if (collect) std::exchange(collect, {})();
        Array<std::int32_t> known;
        const Nearest best = search.best(block, &known);
        const Nearest second = net.grid.nodes() > 1 ? search.nearest(block, best.index) : Nearest{};
        const Array<float> errors = error_sums(net, best, second.index);
        if (options.found) options.found(block, best.index);
        collect = [=, &feed, &total, &options, first = block.first, weights = block.weights, text = block.text] {
            const std::vector<float> sums = errors.to_vector();
            if (!std::isfinite(sums[0]))
                throw ArgumentError(concat(feed.row_name(first + argmax(isinf(best.distance)).item()),
                                           " has a value that is infinite, or too far from the map for float32"));
            std::ranges::transform(total, sums, total.begin(), std::plus());
            if (!options.placed) return;
            const auto fetch = [](const auto& x, bool wanted) {
                return wanted && x.has_value() ? x.to_vector() : decltype(x.to_vector())();
            };
            options.placed({first, best.index.to_vector(), fetch(best.distance, options.distances),
                            text.empty() ? std::span<const std::string>() : text[0], fetch(known, options.distances),
                            text},
                           fetch(weights, true));
        };
    });
    if (collect) collect();
    total = summed(options.team, total);
    const double rows = total[1] > 0 ? total[1] : std::numeric_limits<double>::quiet_NaN();
    return {{total[0] / rows, total[2] / rows}, std::llround(total[1])};
}

} // namespace tx::som::detail
