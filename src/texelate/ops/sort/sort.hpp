// Stable sorting along the last axis. Without a comparator the order is ascending with NaN last, as in numpy.
#pragma once

#include <texelate/array/tracing.hpp>

namespace tx {

/// Values with the positions that they came from.
template <class A> struct Ranked {
    A values;
    Array<std::int32_t> indices;
};

namespace detail {
/// What the library's own callers can tell a sort.
struct SortOptions {
    /// Without them the sort is quicker, and the result's indices are an empty array.
    bool indices = true;
    /// The greatest first, and NaN before it. Ties still keep their order.
    bool descending = false;
    /// A promise that every key is an integer in this range, which saves a radix sort the digits that cannot differ.
    std::optional<Range> keys{};
};
} // namespace detail

namespace dynamic {
/// An empty `before` means the default order.
Ranked<AnyArray> sort(const AnyArray& x, const Binary& before = {});
/// The order and the range in the options apply only to the default order.
Ranked<AnyArray> sort(const AnyArray& x, const Binary& before, const detail::SortOptions& options);
Ranked<AnyArray> top_k(const AnyArray& x, std::int64_t k, bool largest);
Array<std::int32_t> searchsorted(const AnyArray& sorted, const AnyArray& values, bool right);
} // namespace dynamic

/// The elements in order.
template <Element T, class... Compare> Array<T> sort(const Array<T>& x, Compare... before) {
    return Array<T>(dynamic::sort(x, dynamic::Binary(detail::binary<T>(before)...), {.indices = false}).values);
}

/// The positions that put the elements in order.
template <Element T, class... Compare> Array<std::int32_t> argsort(const Array<T>& x, Compare... before) {
    return dynamic::sort(x, detail::binary<T>(before)...).indices;
}

/// The keys in order, and the values moved with them.
template <Element K, Element V, class... Compare>
std::pair<Array<K>, Array<V>> sort_by_key(const Array<K>& keys, const Array<V>& values, Compare... before) {
    detail::expect_same_shape("sort_by_key", keys, values);
    const auto sorted = dynamic::sort(keys, detail::binary<K>(before)...);
    return {Array<K>(sorted.values), take_along_axis(values, sorted.indices, -1, Bounds::clip)};
}

/// The k largest (or smallest) elements along the last axis, best first. NaN counts as the largest.
template <Element T> Ranked<Array<T>> top_k(const Array<T>& x, Index k, bool largest = true) {
    const auto best = dynamic::top_k(x, k.value, largest);
    return {Array<T>(best.values), best.indices};
}

/// For each value, the number of elements of a sorted 1-D array that are below it (with `right`, not above it).
template <Element T>
Array<std::int32_t> searchsorted(const Array<T>& sorted, const Array<T>& values, bool right = false) {
    return dynamic::searchsorted(sorted, values, right);
}

} // namespace tx
