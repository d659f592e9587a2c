// Thrust's searches. They take arrays as flat and return positions; where Thrust returns `last`, these return size().
#pragma once

#include <texelate/array/tracing.hpp>
#include <texelate/ops/reduce/reductions.hpp>

namespace tx {

namespace dynamic {
/// The position of the first non-zero element.
std::int64_t find_nonzero(const AnyArray& x);
/// An empty `before` means `<`, with the first NaN winning as in argmin and argmax.
std::int64_t min_element(const AnyArray& x, const Binary& before = {});
std::int64_t max_element(const AnyArray& x, const Binary& before = {});
std::pair<std::int64_t, std::int64_t> minmax_element(const AnyArray& x, const Binary& before = {});
/// The position of the first element i for which test(x[i], x[i - 1]) holds.
std::int64_t find_step(const AnyArray& x, const Binary& test);
} // namespace dynamic

/// The position of the first element that satisfies the predicate.
template <Element T, class Predicate> std::int64_t find_if(const Array<T>& x, Predicate test) {
    return dynamic::find_nonzero(transform(x, test));
}

/// The position of the first element equal to `value`.
template <Element T, class V> std::int64_t find(const Array<T>& x, V value) {
    return dynamic::find_nonzero(x == value);
}

/// The first position at which `same` fails.
template <Element A, Element B, class Same = decltype(equal_to)>
std::int64_t mismatch(const Array<A>& a, const Array<B>& b, Same same = equal_to) {
    detail::expect_same_shape("mismatch", a, b);
    return dynamic::find_nonzero(!transform(a, b, same));
}

/// The position of the first least element, by `<` or by a comparator.
template <Element T, class... Compare> std::int64_t min_element(const Array<T>& x, Compare... before) {
    return dynamic::min_element(x, detail::binary<T>(before)...);
}

/// The position of the first greatest element.
template <Element T, class... Compare> std::int64_t max_element(const Array<T>& x, Compare... before) {
    return dynamic::max_element(x, detail::binary<T>(before)...);
}

/// The positions of the first least and the first greatest element, from one pass.
template <Element T, class... Compare>
std::pair<std::int64_t, std::int64_t> minmax_element(const Array<T>& x, Compare... before) {
    return dynamic::minmax_element(x, detail::binary<T>(before)...);
}

/// An entry of a table that is held as an array of keys and an array of values.
template <Element K, Element V> struct Entry {
    std::int64_t position;
    K key;
    V value;
};

namespace detail {
template <Element K, Element V>
Entry<K, V> entry(const char* operation, const Array<K>& keys, const Array<V>& values, std::int64_t position) {
    expect_same_shape(operation, keys, values);
    if (keys.size() == 0) throw ArgumentError(std::string(operation) + ": the arrays are empty");
    return {position, at(reshape(keys, {-1}), position).item(), at(reshape(values, {-1}), position).item()};
}
} // namespace detail

/// The entry with the first least key.
template <Element K, Element V, class... Compare>
Entry<K, V> min_element_by_key(const Array<K>& keys, const Array<V>& values, Compare... before) {
    return detail::entry("min_element_by_key", keys, values, min_element(keys, before...));
}

/// The entry with the first greatest key.
template <Element K, Element V, class... Compare>
Entry<K, V> max_element_by_key(const Array<K>& keys, const Array<V>& values, Compare... before) {
    return detail::entry("max_element_by_key", keys, values, max_element(keys, before...));
}

/// Both of those entries.
template <Element K, Element V, class... Compare>
std::pair<Entry<K, V>, Entry<K, V>> minmax_element_by_key(const Array<K>& keys, const Array<V>& values,
                                                          Compare... before) {
    const auto [least, greatest] = minmax_element(keys, before...);
    return {detail::entry("minmax_element_by_key", keys, values, least),
            detail::entry("minmax_element_by_key", keys, values, greatest)};
}

/// The length of the longest sorted prefix.
template <Element T, class Compare = decltype(less)>
std::int64_t is_sorted_until(const Array<T>& x, Compare before = less) {
    return dynamic::find_step(x, detail::binary<T>(before));
}

/// Whether no element comes before the one that precedes it.
template <Element T, class Compare = decltype(less)> bool is_sorted(const Array<T>& x, Compare before = less) {
    return is_sorted_until(x, before) == x.size();
}

/// Whether all the elements that satisfy the predicate precede all those that do not.
template <Element T, class Predicate> bool is_partitioned(const Array<T>& x, Predicate test) {
    return is_sorted(!transform(x, test));
}

} // namespace tx
