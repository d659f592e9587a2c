// Folds that keep their order: scans, and folds of segments. Both climb a pyramid of block totals.
#pragma once

#include <texelate/plan/fold.hpp>

namespace tx::plan {

/// The inclusive scan of each row of `length` elements, as a 1-D array.
NodePtr scan(const Target& target, const expr::Reducer& reducer, const NodePtr& x, std::int64_t length);

/// For a matrix x with `width` columns, the fold of rows offsets[s] to offsets[s + 1] - 1 for each segment s, as a 1-D
/// array. An empty segment has a state of zeros. `longest` estimates the longest segment.
NodePtr fold_segments(const Target& target, const expr::Reducer& reducer, const NodePtr& x, std::int64_t width,
                      const NodePtr& offsets, std::int64_t longest);

} // namespace tx::plan
