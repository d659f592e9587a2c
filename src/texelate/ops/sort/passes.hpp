// Sorting and searching. A fragment cannot scatter, so each output finds its own source by bisection.
#pragma once

#include <texelate/compile/target.hpp>

namespace tx::plan {

/// Each row of `length` elements sorted stably by the traced comparator: the keys, and their int32 columns.
Nodes sort(const Target& target, const NodePtr& x, std::int64_t length, const NodePtr& before);

/// For each value, the int32 number of leading elements of `sorted` for which the traced test(element, value) holds.
NodePtr bisect(const Target& target, const NodePtr& sorted, const NodePtr& values, const NodePtr& test);

} // namespace tx::plan
