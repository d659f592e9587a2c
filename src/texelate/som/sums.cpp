// The sums of each node's rows.
#include <texelate/som/detail/batch.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/ops/nearest/members.hpp>
#include <texelate/ops/sort/sort.hpp>

#include <cmath>

namespace tx::som::detail {

Array<float> Net::sums(const Block& block, const Array<std::int32_t>& bmus, Reach reach) const {
    const std::int64_t count = nodes.shape()[0], page = gpu.limits().page_elements();
    const bool direct = is_small(block.rows());
    const Array<float> weights = block.shares(weight_unit);
    if (!direct)
        if (const auto tuned = tx::detail::member_sums({block.values, bmus, weights, count, origin, gaps}))
            return *tuned;
    Call sum = call(direct ? "sums" : "sorted_sums").with_rows("x", block.values).with_rows("origin", origin);
    const auto for_each = [&](std::int64_t items, std::int64_t rows) {
        return reshape(sum.run({items, sums_width() / 4}, 100 * rows), {items, -1});
    };
    if (direct) {
        sum.with("weights", weights).with("labels", bmus).with("falloff", reach.falloff).with("limit", reach.limit);
        return for_each(count, block.rows());
    }

    const auto kept = sketches.find(block.first);
    const bool copied =
        kept != sketches.end() && kept->second.strips && kept->second.all.rows.node() == block.values.node();
    sum.with("groups", block.values.shape()[1] / 4).with("pitch", copied ? kept->second.strips->pitch : 0);
    if (copied) sum.with("x", kept->second.strips->texels);
    // Beside the pages of the rows, the kernel has room for one of each other input.
    if (origin.size() > page) {
        sum.with_rows("x", block.values - take(origin, bmus, {0, Bounds::clip})).with("pitch", 0);
        sum.with_rows("origin", zeros(gpu, {4}));
    }
    // With runs of about the cube root, the loops are short however the rows fall to the nodes. A GPU needs many
    // invocations, and a CPU pays for starting each.
    const std::int64_t shortest = gpu.device().software ? 32 : 16;
    const std::int64_t run = std::max<std::int64_t>(4 * std::llround(std::cbrt(block.rows()) / 12), shortest);
    const auto sorted = dynamic::sort(bmus, {}, {.keys = Range{-1, count + 1}});
    const Call entries = call("entries").with("order", sorted.indices).with("weights", weights);
    sum.with("entries", entries.run<std::int32_t>({ceil_div(block.rows(), 2)}).evaluate());
    sum.with("labels", sorted.values).with("run", run);
    const auto starts = dynamic::searchsorted(sorted.values, arange(gpu, count + 1), false);
    const auto level = [&](int number, std::int64_t items, std::int64_t first = 0) {
        sum.with("level", number).with("starts", slice(starts, {{first, first + page}}));
        return items > 0 ? for_each(items, run) : Array<float>();
    };
    sum.with_rows("short_sums", level(0, block.rows() / run));
    sum.with_rows("long_sums", level(1, block.rows() / run / run));
    std::vector<Array<float>> parts;
    for (std::int64_t first = 0; first < count; first += page - 1)
        parts.push_back(level(2, std::min(page - 1, count - first), first));
    return concatenate(parts);
}

} // namespace tx::som::detail
