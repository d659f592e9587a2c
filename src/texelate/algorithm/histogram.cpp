#include <texelate/algorithm/group.hpp>
#include <texelate/algorithm/sort.hpp>
#include <texelate/array/internal.hpp>

#include <cmath>

namespace tx {
namespace {

/// How many elements of one page are below each edge; for the last edge, not above it.
std::vector<std::int32_t> ranks_of_edges(const AnyArray& x, const std::vector<float>& edges) {
    const Context gpu = x.context();
    const Array<float> given = gpu.upload(edges);
    const Array<bool> is_last = arange(gpu, edges.size()) == edges.size() - 1;
    // Integers are compared as integers, since float32 would move large ones across an edge.
    const DType dtype = promote(x.dtype(), DType::int32);
    const bool exact = dtype != DType::float32;
    const AnyArray values = dynamic::astype(x, dtype);
    const AnyArray limits = dynamic::astype(exact ? where(is_last, floor(given), ceil(given)) : given, dtype);
    Array<std::int32_t> ranks;
    constexpr std::size_t few = 65;
    if (edges.size() <= few) {
        // Up to eight counts share each pass, which is quicker than sorting.
        std::vector<Array<std::int32_t>> counts;
        for (std::size_t i = 0; i < edges.size(); ++i) {
            const AnyArray below = dynamic::apply(i + 1 < edges.size() ? "less" : "less_equal",
                                                  {values, dynamic::at(limits, static_cast<std::int64_t>(i), 0)});
            counts.push_back(count_nonzero(below, {}));
        }
        ranks = stack(counts);
    } else {
        const AnyArray sorted = dynamic::sort(values).values;
        ranks =
            where(is_last, dynamic::searchsorted(sorted, limits, true), dynamic::searchsorted(sorted, limits, false));
    }
    if (!exact) return ranks.to_vector();
    const bool is_signed = dtype == DType::int32;
    return where(given >= (is_signed ? 0x1p31 : 0x1p32), x.size(), where(given < (is_signed ? -0x1p31 : 0), 0, ranks))
        .to_vector();
}

} // namespace

Histogram histogram(const AnyArray& x, const std::vector<float>& edges) {
    if (edges.size() < 2) throw ArgumentError("histogram: needs at least two edges");
    for (std::size_t i = 1; i < edges.size(); ++i)
        if (!(edges[i - 1] <= edges[i]))
            throw ArgumentError(concat("histogram: edge ", edges[i], " cannot follow ", edges[i - 1]));
    const Context::Scope scope(x.context());
    Histogram result{std::vector<std::int64_t>(edges.size() - 1), edges};
    for (const Range& page : plan::tiles(x.size(), detail::target_of(x).page())) {
        const std::vector<std::int32_t> ranks = ranks_of_edges(detail::part_of(x, page), edges);
        for (std::size_t bin = 0; bin < result.counts.size(); ++bin) result.counts[bin] += ranks[bin + 1] - ranks[bin];
    }
    return result;
}

Histogram histogram(const AnyArray& x, Index bins, double lowest, double highest) {
    if (bins.value < 1 || bins.value >= INT32_MAX)
        throw ArgumentError(concat("histogram: cannot make ", bins.value, " bins"));
    if (!(lowest <= highest) || !std::isfinite(highest - lowest))
        throw ArgumentError(
            concat("histogram: the range from ", lowest, " to ", highest, " is not finite and increasing"));
    const double margin = lowest == highest ? 0.5 : 0;
    return histogram(x, linspace(x.context(), lowest - margin, highest + margin, bins.value + 1).to_vector());
}

Histogram histogram(const AnyArray& x, Index bins) {
    if (x.size() == 0) return histogram(x, bins, 0, 1);
    auto ends =
        Array<float>(dynamic::astype(dynamic::stack({dynamic::min(x), dynamic::max(x)}), DType::float32)).to_vector();
    // A large integer may have been rounded inward.
    for (int i = 0; i < 2 && x.dtype() != DType::float32; ++i)
        if (std::abs(ends[i]) >= 0x1p24f) ends[i] = std::nextafter(ends[i], i == 0 ? -INFINITY : INFINITY);
    return histogram(x, bins, ends[0], ends[1]);
}

} // namespace tx
