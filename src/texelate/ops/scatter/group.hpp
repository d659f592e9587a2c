// Reductions over groups of elements. They use no atomics or blending, so they repeat bit for bit.
#pragma once

#include <texelate/array/tracing.hpp>

namespace tx {

namespace dynamic {
AnyArray segment_sum(const AnyArray& values, const Array<std::int32_t>& offsets, std::optional<std::int64_t> longest);
std::pair<AnyArray, AnyArray> reduce_by_key(const AnyArray& keys, const AnyArray& values, const Binary& same,
                                            const Binary& op);
AnyArray scatter_add(const AnyArray& x, const AnyArray& indices, const AnyArray& values, Bounds bounds);
} // namespace dynamic

/// Row s of the result is the sum of rows offsets[s] to offsets[s + 1] - 1 of `values`; an empty segment gives 0.
/// The offsets must not decrease. `longest`, an estimate of the longest segment, saves passes when segments are short;
/// it must not be less than a hundredth of the true length.
template <Element T>
Array<T> segment_sum(const Array<T>& values, const Array<std::int32_t>& offsets,
                     std::optional<std::int64_t> longest = {}) {
    return Array<T>(dynamic::segment_sum(values, offsets, longest));
}

/// Rows sorted into numbered groups once, so that several arrays can be summed by group. Everything is lazy.
class Groups {
public:
    /// Row i belongs to group labels[i]; a label outside 0 to count - 1 belongs to none.
    Groups(const Array<std::int32_t>& labels, Index count);

    /// The number of rows in each group.
    Array<std::int32_t> sizes() const;
    /// For values of shape (rows, ...), the (count, ...) sums by group.
    template <Element T> Array<T> sum(const Array<T>& values) const { return Array<T>(sum_any(values)); }

    AnyArray sum_any(const AnyArray& values) const;

private:
    Array<std::int32_t> order_;
    Array<std::int32_t> offsets_;
};

/// x with each of the values added to the row that its index names, as numpy's add.at does: an index may repeat. The
/// values broadcast to the indices' shape followed by that of a row. Only Bounds::raise waits for the GPU.
template <Element T, std::integral I = std::int32_t>
Array<T> scatter_add(const Array<T>& x, const Array<I>& indices, const Array<T>& values,
                     Bounds bounds = Bounds::raise) {
    return Array<T>(dynamic::scatter_add(x, indices, values, bounds));
}

/// For each run of neighbouring keys that `same` calls equal: its first key, and its values combined by `op` in order.
template <Element K, Element V, class Same = decltype(equal_to), class Op = decltype(plus)>
std::pair<Array<K>, Array<V>> reduce_by_key(const Array<K>& keys, const Array<V>& values, Same same = equal_to,
                                            Op op = plus) {
    const auto result = dynamic::reduce_by_key(keys, values, detail::binary<K>(same), detail::binary<V>(op));
    return {Array<K>(result.first), Array<V>(result.second)};
}

/// numpy's histogram: exact counts, and the edges of their bins. Only the last bin includes its upper edge.
struct Histogram {
    std::vector<std::int64_t> counts;
    std::vector<float> edges;
};

/// The counts between 1-D edges of any real type, which must not decrease. Nothing leaves the GPU, or waits for it.
Array<std::int64_t> histogram_counts(const AnyArray& x, const AnyArray& edges);

/// Counts in bins with the given increasing edges; NaN and values outside them are left out.
Histogram histogram(const AnyArray& x, const std::vector<float>& edges);
/// Counts in equal bins from lowest to highest. Integers and doubles are counted between the edges before those are
/// rounded.
Histogram histogram(const AnyArray& x, Index bins, double lowest, double highest);
/// Counts in equal bins that span the data, which must be finite.
Histogram histogram(const AnyArray& x, Index bins = 10);

} // namespace tx
