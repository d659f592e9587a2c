// The merge sort, for any order and either back end, and searching. A fragment cannot scatter, so each output finds its
// own source by bisection.
#include <texelate/ops/sort/internal.hpp>

#include <texelate/ops/reduce/internal.hpp>

#include <bit>

namespace tx::dynamic {
namespace {

using namespace plan;

/// The work of so many binary searches. Each step waits for a fetch, which costs as much as 128 multiply-adds.
std::int64_t bisection_work(std::int64_t searches, std::int64_t length) {
    return 128 * searches * static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(length)));
}

LaunchBuilder sorting_kernel(std::string_view shader, const NodePtr& keys, std::int64_t length, const NodePtr& before,
                             bool origins) {
    LaunchBuilder kernel(shader, keys->size);
    kernel.stored("keys", keys, Access::elements).uniform("row_length", length).outputs({keys->dtype});
    if (origins) kernel.define("ORIGINS").launch.outputs.push_back(DType::int32);
    kernel.typed(keys->dtype).launch.function = before;
    return kernel;
}

/// Merges neighbouring sorted runs of keys, with their origins if `runs` has those too. Ties go to the left run, or
/// with `by_origin` to the key that came first. `tiled` is for one row, with runs that are a multiple of 1,024 long.
Nodes merge(const Nodes& runs, std::int64_t length, std::int64_t run, const NodePtr& before, bool by_origin,
            bool tiled = false) {
    const bool origins = runs.size() > 1;
    LaunchBuilder kernel =
        sorting_kernel(tiled ? "sort/merge.comp.glsl" : "sort/merge.glsl", runs[0], length, before, origins);
    if (origins) kernel.stored("origins", runs[1], Access::elements);
    if (tiled) kernel.launch.groups = ceil_div(length, 1024);
    kernel.launch.work = bisection_work(runs[0]->size, run);
    return kernel.uniform("run", run).define("BY_ORIGIN", by_origin).build();
}

/// The order that a sort makes: its traced comparator, and whether that is the default one, or its reverse.
struct Order {
    NodePtr before;
    bool plain;
    detail::SortOptions options;
};

Nodes sort_page(const Target& target, const NodePtr& keys, std::int64_t length, std::int64_t first,
                const Order& order) {
    const bool wide = detail::is_wide(keys->dtype); // The compute back end's own sorts are for keys of 32 bits.
    if (order.plain && !wide && suits_radix_sort(target, keys->size, length))
        return radix_sort(target, keys, length, first, order.options);
    // The two first passes leave sorted runs of these lengths.
    const bool tiled = target.compute && !wide && length == keys->size && length > 2048;
    const std::int64_t first_run = tiled ? 2048 : 8;
    LaunchBuilder kernel = sorting_kernel(tiled ? "sort/tile.comp.glsl" : "sort/rank.glsl", keys, length, order.before,
                                          order.options.indices);
    if (tiled) {
        kernel.launch.inputs[0].access = Access::texels;
        kernel.launch.groups = ceil_div(length, first_run);
    }
    kernel.define("ZEROS " + kernel::zero_texel(keys->dtype), !tiled);
    kernel.launch.work = bisection_work(keys->size, first_run) * (tiled ? 6 : 2);
    Nodes runs = kernel.uniform("first_origin", first).build();
    for (std::int64_t run = first_run; run < length; run *= 2)
        runs = merge(runs, length, run, order.before, false, tiled);
    return runs;
}

/// Sorts half pages, and then runs Batcher's odd-even merge network over them; its comparator merges two and splits
/// them.
Nodes sort_long_row(const Target& target, const NodePtr& row, const Order& order) {
    const std::int64_t half = target.page() / 2;
    std::vector<Nodes> blocks;
    for (const Range& part : tiles(row->size, half))
        blocks.push_back(sort_page(target, range(target, row, part.first, part.count), part.count, part.first, order));
    auto exchange = [&](Nodes& low, Nodes& high) {
        const std::int64_t rest = high[0]->size;
        const Nodes merged = merge(join_each(target, {low, high}), half + rest, half, order.before, true);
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

/// For each value, the number of leading elements of the sorted pages for which the traced test(element, value) holds.
NodePtr bisect(const Nodes& sorted, const NodePtr& values, const NodePtr& test) {
    NodePtr total;
    for (const NodePtr& page : sorted) {
        LaunchBuilder kernel("sort/bisect.glsl", values->size);
        kernel.stored("sorted", page, Access::elements).fused("values", values, Access::texels);
        kernel.typed(values->dtype).uniform("size", page->size).outputs({DType::int32});
        kernel.launch.function = test;
        kernel.launch.work = bisection_work(values->size, page->size);
        const NodePtr count = kernel.build()[0];
        total = total ? graph::call("add", "arithmetic", DType::int32, {total, count}) : count;
    }
    return total;
}

/// numpy's order: ascending, with NaN last.
AnyArray ascending(const AnyArray& a, const AnyArray& b) {
    Array<bool> below(apply("less", {a, b}));
    if (!detail::is_floating(a.dtype())) return below;
    const Array<bool> a_missing(apply("isnan", {a})), b_missing(apply("isnan", {b}));
    return below || (b_missing && !a_missing);
}

AnyArray descending(const AnyArray& a, const AnyArray& b) { return ascending(b, a); }

/// searchsorted where one side holds integers and the other floats, without rounding the integers.
Array<std::int32_t> search_mixed(const AnyArray& sorted, const AnyArray& values, bool right) {
    if (sorted.dtype() == DType::float32) {
        // No float lies between an integer and its rounding, so only the side can change.
        const AnyArray rounded = astype(values, DType::float32);
        const Array<float> rest = detail::rounding_of(values);
        return tx::where(right ? rest >= 0 : rest > 0, searchsorted(sorted, rounded, true),
                         searchsorted(sorted, rounded, false));
    }
    if (detail::is_narrow(sorted.dtype())) return searchsorted(astype(sorted, DType::float32), values, right);
    const Array<float> wanted(values);
    const bool is_signed = sorted.dtype() == DType::int32;
    const auto inside = searchsorted(sorted, astype(right ? floor(wanted) : ceil(wanted), sorted.dtype()), right);
    return tx::where(wanted < (is_signed ? -0x1p31 : 0), 0,
                     tx::where(wanted < (is_signed ? 0x1p31 : 0x1p32), inside, sorted.size()));
}

} // namespace

Ranked<AnyArray> sort(const AnyArray& x, const Binary& before) { return sort(x, before, {}); }

Ranked<AnyArray> sort(const AnyArray& x, const Binary& before, const detail::SortOptions& options) {
    const std::int64_t length = x.shape()[resolve_axis("sort", -1, x.rank())];
    detail::expect_int32_length("sort", length);
    const Binary plain = options.descending ? descending : ascending;
    Order order{detail::trace(before ? before : plain, x.dtype(), DType::boolean), !before, options};
    if (x.size() == 0) return {x, zeros<std::int32_t>(x.context(), x.shape())};
    const Target& target = detail::target_of(x);
    // Small sorts share their programs, with or without indices. The merges of pages need them to break ties.
    order.options.indices |= x.size() < many_keys(target) || length > target.page();
    const Nodes sorted = by_rows(target, x.node(), length, [&](const NodePtr& keys) {
        return length > target.page() ? sort_long_row(target, keys, order) : sort_page(target, keys, length, 0, order);
    });
    const NodePtr indices =
        options.indices ? graph::alias(sorted[1], x.shape()) : graph::constant(0, DType::int32, {0});
    return {detail::beside(x, sorted[0], x.shape()), Array<std::int32_t>(detail::beside(x, indices))};
}

Array<std::int32_t> searchsorted(const AnyArray& sorted, const AnyArray& values, bool right) {
    const AnyArray wanted(detail::common_engine("searchsorted", {sorted, values}), values.node());
    if (sorted.rank() != 1)
        throw ShapeError(concat("searchsorted: needs a 1-D sorted array, not shape ", sorted.shape()));
    detail::expect_int32_length("searchsorted", sorted.size());
    if (sorted.size() == 0 || values.size() == 0) return zeros<std::int32_t>(wanted.context(), values.shape());
    DType dtype = promote(sorted.dtype(), values.dtype());
    if (detail::is_wide(sorted.dtype()) || detail::is_wide(values.dtype()))
        dtype = dtype == DType::float32 ? DType::float64 : dtype;
    if (dtype == DType::float32 && (detail::is_integer(sorted.dtype()) || detail::is_integer(values.dtype())))
        return search_mixed(sorted, wanted, right);
    const Binary not_above = [](const AnyArray& a, const AnyArray& b) {
        return apply("logical_not", {descending(a, b)});
    };
    const NodePtr test = detail::trace(right ? not_above : ascending, dtype, DType::boolean);
    const Target& target = detail::target_of(wanted);
    const Nodes sorted_pages = pages_of(target, astype(sorted, dtype).node());
    Nodes counts;
    for (const NodePtr& page : pages_of(target, astype(values, dtype).node()))
        counts.push_back(bisect(sorted_pages, page, test));
    return Array<std::int32_t>(detail::beside(wanted, join(target, counts), values.shape()));
}

} // namespace tx::dynamic
