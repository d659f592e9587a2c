// reduce_by_key finds the runs of each page, and then mends those that cross from one page to the next.
#include <texelate/ops/scan/internal.hpp>
#include <texelate/ops/scatter/group.hpp>

namespace tx {
namespace {

using namespace plan;

/// The runs of one page.
struct Runs {
    AnyArray keys;
    AnyArray totals;
    /// Where each starts and the last one ends, if that was needed to find the totals.
    Array<std::int32_t> offsets{};
};

/// Finds where the runs start, and folds the segments between.
Runs runs_by_offsets(const AnyArray& keys, const AnyArray& values, const NodePtr& same,
                     const kernel::Reducer& reducer) {
    const Array<std::int32_t> end = full(keys.context(), {1}, static_cast<std::int32_t>(keys.size()));
    const Array<std::int32_t> offsets = concatenate({detail::run_starts(keys, same), end}).evaluate();
    const Array<std::int32_t> starts = slice(offsets, {{.stop = -1}});
    const AnyArray firsts = dynamic::take(keys, starts, {.bounds = Bounds::clip});
    const std::int64_t longest = max(slice(offsets, {{.start = 1}}) - starts).item();
    dynamic::evaluate({firsts}); // The GPU has waited for the host; this gives it work while the rest is planned.
    return {firsts, detail::reduce_segments(reducer, values, offsets, longest), offsets};
}

/// Reads the page once. A run that crosses strips is put together from the finished totals of its parts.
Runs runs_by_strips(const AnyArray& keys, const AnyArray& values, const NodePtr& same, const kernel::Reducer& reducer) {
    const Reducers reducers{kernel::share(reducer)};
    const detail::Strips strips(detail::target_of(keys), keys.size());
    LaunchBuilder kernel = strips.packing("scatter/runs.comp.glsl", 2, 3);
    kernel.fused("keys", keys.node(), Access::texels).typed(keys.dtype()).launch.function = same;
    kernel.states("items", {{values.node()}, true}, Access::texels).reduce(reducers, true);
    kernel.define(concat("V ", kernel::scalar_name(values.dtype())));
    kernel.define(concat("V4 ", kernel::texel_name(values.dtype())));
    kernel.outputs({values.dtype(), keys.dtype(), DType::int32, values.dtype(), DType::boolean});
    const Nodes made = kernel.build();
    const auto& [totals, firsts, counts, tails, open] = std::tie(made[0], made[1], made[2], made[3], made[4]);

    const Nodes running = strips.scan({{counts, tails}, true}, reducers);
    const Array<std::int32_t> started(keys.engine(), running[0]);
    const Array<std::int32_t> ended = (started - Array<bool>(keys.engine(), open).astype<std::int32_t>()).evaluate();
    const std::int64_t count = at(started, -1).item();
    if (count == keys.size()) return {keys, values};

    LaunchBuilder join = strips.join(totals, ended.node(), count);
    join.define("CARRIES").stored("open", open, Access::elements).reduce(reducers, true);
    join.states("heads", {{totals}, true}, Access::elements);
    join.states("carries", {{running.begin() + 1, running.end()}}, Access::elements);
    Runs runs{detail::beside(keys, strips.join(firsts, started.node(), count).outputs({keys.dtype()}).build()[0]),
              detail::beside(keys, join.build()[0])};
    dynamic::evaluate({runs.keys, runs.totals}); // What the strips left is as large as the page, so it is not kept.
    return runs;
}

} // namespace

std::pair<AnyArray, AnyArray> dynamic::reduce_by_key(const AnyArray& keys, const AnyArray& values, const Binary& same,
                                                     const Binary& op) {
    detail::common_engine("reduce_by_key", {keys, values});
    detail::expect_same_shape("reduce_by_key", keys, values);
    const Context::Scope scope(keys.context());
    const Target& target = detail::target_of(keys);
    const kernel::Reducer reducer = detail::reducer_for(op, values.dtype());
    const NodePtr traced = detail::trace(same, keys.dtype(), DType::boolean);
    // Part of a product can be out of range where the whole is not, so a product is never made from finished parts.
    const bool product = reducer.file.ends_with("product");
    std::vector<AnyArray> firsts{detail::part_of(keys, {})};
    std::vector<AnyArray> totals{detail::part_of(values, {})};
    // The last run so far may go on in the next page: its total, its totals by page, and for a product its start.
    AnyArray open;
    std::vector<AnyArray> open_parts;
    std::int64_t open_start = 0;
    for (const Range& page : tiles(keys.size(), target.page())) {
        const DType widest = detail::is_wide(keys.dtype()) ? keys.dtype() : values.dtype();
        const auto find =
            !product && detail::Strips::suit(target, page.count, widest) ? runs_by_strips : runs_by_offsets;
        Runs runs = find(detail::part_of(keys, page), detail::part_of(values, page), traced, reducer);
        const auto offset = [&](std::int64_t run) { return page.first + tx::at(runs.offsets, run).item(); };
        bool continues = false;
        if (page.first > 0) {
            const AnyArray seam =
                same(detail::part_of(keys, {page.first - 1, 1}), detail::part_of(keys, {page.first, 1}));
            continues = Array<bool>(astype(seam, DType::boolean)).item();
            if (continues) {
                runs.keys = slice(runs.keys, {{.start = 1}});
                open_parts.push_back(slice(runs.totals, {{0, 1}}));
                const AnyArray parts =
                    product ? detail::part_of(values, {open_start, offset(1) - open_start}) : concatenate(open_parts);
                runs.totals =
                    replace(runs.totals, {{0, 1}},
                            reducer.function ? op(open, open_parts.back())
                                             : detail::reduce_axes("reduce_by_key", reducer, parts, {}, {})[0]);
            } else {
                totals.push_back(open);
            }
        }
        firsts.push_back(runs.keys);
        if (page.first + page.count == keys.size()) {
            totals.push_back(runs.totals);
            break;
        }
        totals.push_back(slice(runs.totals, {{.stop = -1}}));
        open = slice(runs.totals, {{.start = -1}});
        if (continues && runs.totals.size() == 1) continue;
        open_parts = {open};
        if (product) open_start = offset(-2);
    }
    return {concatenate(firsts), concatenate(totals)};
}

} // namespace tx
