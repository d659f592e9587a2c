// Folds that keep their order: scans, and folds of segments. Both climb a pyramid of block totals.
#pragma once

#include <texelate/array/array.hpp>
#include <texelate/compile/fold.hpp>

namespace tx::plan {

/// The inclusive scan of each row of `length` elements, as a 1-D array.
NodePtr scan(const Target& target, const kernel::Reducer& reducer, const NodePtr& x, std::int64_t length);

/// For a matrix x with `width` columns, the fold of rows offsets[s] to offsets[s + 1] - 1 for each segment s, as a 1-D
/// array. An empty segment has a state of zeros. `longest` estimates the longest segment.
NodePtr fold_segments(const Target& target, const kernel::Reducer& reducer, const NodePtr& x, std::int64_t width,
                      const NodePtr& offsets, std::int64_t longest);

/// The bools of one page packed into uint32 words, with element 32 w + b as bit b of word w.
/// Given a traced predicate, x holds keys instead, and the bits mark those that are not the `same` as the one before.
NodePtr pack_bits(const Target& target, const NodePtr& x, const NodePtr& same = {});

} // namespace tx::plan

namespace tx::detail {

/// The positions of the non-zero elements of one page; or, given a traced predicate, of the keys that start a run.
Array<std::int32_t> set_positions(const AnyArray& x, const graph::NodePtr& same = {});

} // namespace tx::detail
