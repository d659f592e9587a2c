#include <texelate/ops/reduce/internal.hpp>
#include <texelate/ops/scatter/group.hpp>
#include <texelate/ops/sort/sort.hpp>

#include <cmath>

namespace tx {
namespace {

/// The least and the greatest value of an integer type.
std::pair<double, double> range_of(DType dtype) {
    if (dtype == DType::int32) return {INT32_MIN, INT32_MAX};
    return {0, UINT32_MAX};
}

/// The edges in the elements' type. Integers are compared as integers, since float32 would move them across an edge.
AnyArray edges_as(const Context& gpu, DType dtype, const std::vector<double>& edges) {
    if (dtype == DType::float32) return gpu.upload(edges);
    if (detail::is_wide(dtype)) return gpu.upload_as<double>(edges);
    const auto [lowest, highest] = range_of(dtype);
    std::vector<std::uint32_t> words(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const double whole = i + 1 < edges.size() ? std::ceil(edges[i]) : std::floor(edges[i]);
        words[i] = static_cast<std::uint32_t>(static_cast<std::int64_t>(std::clamp(whole, lowest, highest)));
    }
    return dynamic::upload(gpu, dtype, words.data(), {words.size()});
}

/// How many elements of one page are below each edge; for the last edge, not above it.
Array<std::int32_t> ranks_of_edges(const AnyArray& values, const AnyArray& edges) {
    constexpr std::int64_t few = 65;
    if (edges.size() <= few) {
        // Up to eight counts share each pass, which is quicker than sorting.
        std::vector<Array<std::int32_t>> counts;
        for (std::int64_t i = 0; i < edges.size(); ++i) {
            const char* below = i + 1 < edges.size() ? "less" : "less_equal";
            counts.push_back(count_nonzero(dynamic::apply(below, {values, dynamic::at(edges, i, 0)}), {}));
        }
        return stack(counts);
    }
    const AnyArray sorted = dynamic::sort(values, {}, {.indices = false}).values;
    return where(arange(values.context(), edges.size()) == edges.size() - 1, dynamic::searchsorted(sorted, edges, true),
                 dynamic::searchsorted(sorted, edges, false));
}

/// The pages of x, in a type of at least 32 bits.
std::vector<AnyArray> pages_to_count(const AnyArray& x) {
    if (detail::is_complex(x.dtype())) throw TypeError(concat("histogram: is not defined for ", x.dtype()));
    std::vector<AnyArray> pages;
    for (const Range& page : plan::tiles(x.size(), detail::target_of(x).page()))
        pages.push_back(dynamic::astype(detail::part_of(x, page), detail::sum_type(x.dtype())));
    return pages;
}

Histogram count_between(const AnyArray& x, const std::vector<double>& edges) {
    const Context::Scope scope(x.context());
    Histogram result{std::vector<std::int64_t>(edges.size() - 1), {edges.begin(), edges.end()}};
    for (const AnyArray& page : pages_to_count(x)) {
        const DType dtype = page.dtype();
        std::vector<std::int32_t> ranks = ranks_of_edges(page, edges_as(x.context(), dtype, edges)).to_vector();
        for (std::size_t i = 0; i < edges.size() && (dtype == DType::int32 || dtype == DType::uint32); ++i) {
            if (edges[i] < range_of(dtype).first) ranks[i] = 0;
            if (edges[i] > range_of(dtype).second) ranks[i] = static_cast<std::int32_t>(page.size());
        }
        for (std::size_t bin = 0; bin < result.counts.size(); ++bin) result.counts[bin] += ranks[bin + 1] - ranks[bin];
    }
    return result;
}

template <Element T> std::vector<double> ends_of(const AnyArray& x) {
    const std::vector<T> ends = Array<T>(dynamic::stack({dynamic::min(x), dynamic::max(x)})).to_vector();
    return {ends.begin(), ends.end()};
}

} // namespace

Array<std::int64_t> histogram_counts(const AnyArray& x, const AnyArray& edges) {
    detail::common_engine("histogram", {x, edges});
    if (edges.rank() != 1 || edges.size() < 2)
        throw ShapeError(concat("histogram: needs a row of at least two edges, not shape ", edges.shape()));
    if (detail::is_complex(edges.dtype())) throw TypeError(concat("histogram: edges cannot be ", edges.dtype()));
    Array<std::int64_t> counts = zeros<std::int64_t>(x.context(), {edges.size() - 1});
    for (const AnyArray& page : pages_to_count(x)) {
        const Array<std::int32_t> ranks = ranks_of_edges(page, edges);
        counts += slice(ranks, {{.start = 1}}) - slice(ranks, {{.stop = -1}});
    }
    return counts;
}

Histogram histogram(const AnyArray& x, const std::vector<float>& edges) {
    if (edges.size() < 2) throw ArgumentError("histogram: needs at least two edges");
    for (std::size_t i = 1; i < edges.size(); ++i)
        if (!(edges[i - 1] <= edges[i]))
            throw ArgumentError(concat("histogram: edge ", edges[i], " cannot follow ", edges[i - 1]));
    return count_between(x, {edges.begin(), edges.end()});
}

Histogram histogram(const AnyArray& x, Index bins, double lowest, double highest) {
    if (bins.value < 1 || bins.value >= INT32_MAX)
        throw ArgumentError(concat("histogram: cannot make ", bins.value, " bins"));
    if (!(lowest <= highest) || !std::isfinite(highest - lowest))
        throw ArgumentError(
            concat("histogram: the range from ", lowest, " to ", highest, " is not finite and increasing"));
    const double margin = lowest == highest ? 0.5 : 0;
    lowest -= margin;
    highest += margin;
    if (x.dtype() == DType::float32)
        return histogram(x, linspace(x.context(), lowest, highest, bins.value + 1).to_vector());
    // Float edges could not tell large integers apart.
    const double width = (highest - lowest) / static_cast<double>(bins.value);
    std::vector<double> edges(bins.value + 1, highest);
    for (std::int64_t i = 0; i < bins.value; ++i) edges[i] = std::min(static_cast<double>(i) * width + lowest, highest);
    return count_between(x, edges);
}

Histogram histogram(const AnyArray& x, Index bins) {
    if (pages_to_count(x).empty()) return histogram(x, bins, 0, 1);
    const std::vector<double> ends = detail::is_wide(x.dtype())   ? ends_of<double>(dynamic::astype(x, DType::float64))
                                     : x.dtype() == DType::int32  ? ends_of<std::int32_t>(x)
                                     : x.dtype() == DType::uint32 ? ends_of<std::uint32_t>(x)
                                                                  : ends_of<float>(dynamic::astype(x, DType::float32));
    return histogram(x, bins, ends[0], ends[1]);
}

} // namespace tx
