// A scan climbs a pyramid of block totals, and sweeps down it again.
#include <texelate/ops/scan/scan.hpp>

#include <texelate/ops/scan/internal.hpp>

#include <algorithm>

namespace tx::dynamic {
namespace {

using namespace plan;

struct Scanned {
    Nodes results;
    /// The scanned block totals; for a full page, the last of them is the state of everything so far.
    Items blocks;
};

/// Has the kernel continue from the last of the states in `earlier`, if there are any.
LaunchBuilder& continuing(LaunchBuilder& kernel, const Items& earlier) {
    if (earlier.arrays.empty()) return kernel;
    kernel.define("EARLIER").states("earlier", earlier, Access::elements);
    return kernel.uniform("last_earlier", earlier.arrays[0]->size - 1);
}

/// Scans rows that fit one page, continuing from the last of the states in `earlier` if there are any.
Scanned scan_page(const Target& target, const Reducers& reducers, const Items& items, std::int64_t length,
                  const Items& earlier, bool finish) {
    const std::int64_t size = items.arrays[0]->size;
    LaunchBuilder kernel("scan/sweep.glsl", size);
    kernel.states("items", items, Access::texels).uniform("row_length", length).reduce(reducers, finish);
    Items blocks;
    if (length > block_length) {
        const Items totals = fold_blocks(target, reducers, items, {size / length, length, 1});
        blocks.arrays = scan_page(target, reducers, totals, length / block_length, earlier, false).results;
        kernel.define("BLOCKS").states("blocks", blocks, Access::elements);
    }
    return {continuing(kernel, earlier).build(), blocks};
}

/// The same in two reads and no pyramid, for rows that are longer than a block.
Scanned scan_strips(const Reducers& reducers, const AnyArray& page, std::int64_t length, const Items& earlier) {
    const detail::Strips strips(detail::target_of(page), page.size());
    const auto read = [&](std::string_view shader, std::int64_t output_size, bool finish) {
        LaunchBuilder kernel = strips.launch(shader, output_size);
        kernel.states("items", {{page.node()}, true}, Access::texels).axis("rows", length);
        continuing(kernel, earlier).reduce(reducers, finish);
        return kernel;
    };
    LaunchBuilder totals = read("scan/totals.comp.glsl", strips.count(), false);
    totals.define(concat("RESTARTS pending", totals.launch.outputs.size())).launch.outputs.push_back(DType::int32);
    Nodes summaries = totals.build();
    std::rotate(summaries.begin(), summaries.end() - 1, summaries.end());
    const Nodes running = strips.scan({summaries}, reducers);
    const Items carries{{running.begin() + 1, running.end()}};
    LaunchBuilder walk = read("scan/walk.comp.glsl", page.size(), true);
    return {walk.states("carries", carries, Access::elements).build(), carries};
}

} // namespace

AnyArray scan(const AnyArray& x, int axis, const Binary& op) {
    axis = resolve_axis("scan", axis, x.rank());
    kernel::Reducer reducer = detail::reducer_for(op, x.dtype());
    if (reducer.file == "sum") reducer = reducers::running_sum();
    if (x.size() == 0) return x;
    const AnyArray rows = detail::move_axis(x, axis, x.rank() - 1);
    const Target& target = detail::target_of(x);
    const Reducers reducers{kernel::share(std::move(reducer))};
    const std::int64_t length = x.shape()[axis];
    const Nodes totals = by_rows(target, rows.node(), length, [&](const NodePtr& some) {
        Nodes parts;
        Scanned scanned;
        for (const NodePtr& page : pages_of(target, some)) {
            const std::int64_t own = std::min(length, page->size);
            scanned = own > block_length && detail::Strips::suit(target, page->size, x.dtype())
                          ? scan_strips(reducers, detail::beside(x, page), own, scanned.blocks)
                          : scan_page(target, reducers, {{page}, true}, own, scanned.blocks, true);
            parts.push_back(scanned.results[0]);
        }
        return Nodes{join(target, parts)};
    });
    return detail::move_axis(detail::beside(x, totals[0], rows.shape()), x.rank() - 1, axis);
}

AnyArray exclusive_scan(const AnyArray& x, const AnyArray& init, const Binary& op) {
    AnyArray row = detail::flat(x);
    if (x.size() == 0) return row;
    return scan(concatenate({reshape(astype(init, x.dtype()), {1}), slice(row, {{.stop = -1}})}), 0, op);
}

} // namespace tx::dynamic
