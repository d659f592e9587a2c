// Sorting and searching. A fragment cannot scatter, so each output finds its own source by bisection.
#pragma once

#include <texelate/plan/target.hpp>

namespace tx::plan {

/// Each row of `length` elements sorted stably by the traced comparator: the keys, and their int32 columns.
Nodes sort(const Target& target, const NodePtr& x, std::int64_t length, const NodePtr& before);

/// For each value, the int32 number of leading elements of `sorted` for which the traced test(element, value) holds.
NodePtr bisect(const Target& target, const NodePtr& sorted, const NodePtr& values, const NodePtr& test);

/// The bools of one page packed into uint32 words, with element 32 w + b as bit b of word w.
/// Given a traced predicate, x holds keys instead, and the bits mark those that are not the `same` as the one before.
NodePtr pack_bits(const Target& target, const NodePtr& x, const NodePtr& same = {});

} // namespace tx::plan
