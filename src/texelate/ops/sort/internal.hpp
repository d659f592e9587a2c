// What the files of ops/sort share. It is not part of the public API.
#pragma once

#include <texelate/array/internal.hpp>
#include <texelate/compile/builder.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::plan {

/// The elements from which a sort or a selection takes the ways that are quicker, but need more programs.
inline std::int64_t many_keys(const Target& target) { return target.limits.large_work >> 14; }

/// Whether radix_sort() is the way to sort so many elements, in rows of this length, into the default order.
bool suits_radix_sort(const Target& target, std::int64_t size, std::int64_t length);

/// Sorts rows that fit one page. It returns the values, and if the options ask for them the columns that they came
/// from, counted from `first`.
Nodes radix_sort(const Target& target, const NodePtr& x, std::int64_t length, std::int64_t first,
                 const detail::SortOptions& options);

} // namespace tx::plan
