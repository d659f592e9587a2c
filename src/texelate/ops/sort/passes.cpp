#include <texelate/ops/sort/passes.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/compile/views.hpp>
#include <texelate/core/text.hpp>

#include <bit>

namespace tx::plan {
namespace {

/// The work of so many binary searches. Each step waits for a fetch, which costs as much as 128 multiply-adds.
std::int64_t bisection_work(std::int64_t searches, std::int64_t length) {
    return 128 * searches * static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(length)));
}

LaunchBuilder sorting_kernel(std::string_view shader, const NodePtr& keys, std::int64_t length, const NodePtr& before) {
    LaunchBuilder kernel(shader, keys->size);
    kernel.stored("keys", keys, Access::elements).uniform("row_length", length).outputs({keys->dtype, DType::int32});
    kernel.typed(keys->dtype).launch.function = before;
    return kernel;
}

/// Merges neighbouring sorted runs. Ties go to the left run, or with `by_origin` to the key that came first.
/// `tiled` is for one row, with runs that are a multiple of 1,024 long.
Nodes merge(const Nodes& pairs, std::int64_t length, std::int64_t run, const NodePtr& before, bool by_origin,
            bool tiled = false) {
    LaunchBuilder kernel = sorting_kernel(tiled ? "sort/merge.comp.glsl" : "sort/merge.glsl", pairs[0], length, before);
    if (tiled) kernel.launch.groups = ceil_div(length, 1024);
    kernel.launch.work = bisection_work(pairs[0]->size, run);
    return kernel.stored("origins", pairs[1], Access::elements)
        .uniform("run", run)
        .define("BY_ORIGIN", by_origin)
        .build();
}

Nodes sort_page(const Target& target, const NodePtr& keys, std::int64_t length, std::int64_t first,
                const NodePtr& before) {
    // The two first passes leave sorted runs of these lengths.
    const bool tiled = target.compute && length == keys->size && length > 2048;
    const std::int64_t first_run = tiled ? 2048 : 8;
    LaunchBuilder kernel = sorting_kernel(tiled ? "sort/tile.comp.glsl" : "sort/rank.glsl", keys, length, before);
    if (tiled) {
        kernel.launch.inputs[0].access = Access::texels;
        kernel.launch.groups = ceil_div(length, first_run);
    }
    kernel.launch.work = bisection_work(keys->size, first_run) * (tiled ? 6 : 2);
    Nodes pairs = kernel.uniform("first_origin", first).build();
    for (std::int64_t run = first_run; run < length; run *= 2) pairs = merge(pairs, length, run, before, false, tiled);
    return pairs;
}

/// Sorts half pages, and then runs Batcher's odd-even merge network over them; its comparator merges two and splits
/// them.
Nodes sort_long_row(const Target& target, const NodePtr& row, const NodePtr& before) {
    const std::int64_t half = target.page() / 2;
    std::vector<Nodes> blocks;
    for (const Range& part : tiles(row->size, half))
        blocks.push_back(sort_page(target, range(target, row, part.first, part.count), part.count, part.first, before));
    auto exchange = [&](Nodes& low, Nodes& high) {
        const std::int64_t rest = high[0]->size;
        const Nodes merged = merge(join_each(target, {low, high}), half + rest, half, before, true);
        for (int i = 0; i < 2; ++i) {
            low[i] = range(target, merged[i], 0, half);
            high[i] = range(target, merged[i], half, rest);
        }
    };
    const std::size_t count = blocks.size();
    for (std::size_t sorted = 1; sorted < count; sorted *= 2)
        for (std::size_t gap = sorted; gap > 0; gap /= 2)
            for (std::size_t i = gap % sorted; i + gap < count; ++i)
                if ((i - gap % sorted) / gap % 2 == 0 && i / (2 * sorted) == (i + gap) / (2 * sorted))
                    exchange(blocks[i], blocks[i + gap]);
    return join_each(target, blocks);
}

} // namespace

Nodes sort(const Target& target, const NodePtr& x, std::int64_t length, const NodePtr& before) {
    target.expect_room(x->size);
    std::vector<Nodes> results;
    for (const Range& rows : tiles(x->size / length, std::max<std::int64_t>(target.page() / length, 1))) {
        const NodePtr keys = block(target, x, length, rows, {0, length});
        results.push_back(length > target.page() ? sort_long_row(target, keys, before)
                                                 : sort_page(target, keys, length, 0, before));
    }
    return join_each(target, results);
}

NodePtr bisect(const Target& target, const NodePtr& sorted, const NodePtr& values, const NodePtr& test) {
    Nodes sorted_pages;
    for (std::int64_t page = 0; page * target.page() < sorted->size; ++page)
        sorted_pages.push_back(page_of(target, sorted, page));
    Nodes results;
    for (std::int64_t page = 0; page * target.page() < values->size; ++page) {
        const NodePtr wanted = page_of(target, values, page);
        NodePtr total;
        for (const NodePtr& part : sorted_pages) {
            LaunchBuilder kernel("sort/bisect.glsl", wanted->size);
            kernel.stored("sorted", part, Access::elements).fused("values", wanted, Access::texels);
            kernel.typed(values->dtype).uniform("size", part->size).outputs({DType::int32});
            kernel.launch.function = test;
            kernel.launch.work = bisection_work(wanted->size, part->size);
            const NodePtr count = kernel.build()[0];
            total = total ? graph::call("add", "arithmetic", DType::int32, {total, count}) : count;
        }
        results.push_back(total);
    }
    return graph::alias(join(target, results), values->shape);
}

} // namespace tx::plan
