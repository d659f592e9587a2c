// What the operations that are built on folds share. It is not part of the public API.
#pragma once

#include <texelate/array/internal.hpp>
#include <texelate/ops/reduce/reducers.hpp>
#include <texelate/ops/reduce/reductions.hpp>

namespace tx::detail {

/// The reducer that combines values by a user's operator. Float addition gets the compensated sum, and float
/// multiplication the product that carries its own exponent.
kernel::Reducer reducer_for(const dynamic::Binary& op, DType dtype);

/// Reduces x along axes, with any other arrays of its shape that the reducer takes. Where there is nothing to reduce
/// the results are `identity`, or without one it throws.
std::vector<AnyArray> reduce_axes(std::string_view operation, kernel::Reducer reducer, const AnyArray& x,
                                  const ReduceOptions& options, std::optional<double> identity,
                                  const std::vector<AnyArray>& others = {});

/// The number of elements that each result stands for.
std::int64_t reduced_length(std::string_view operation, const AnyArray& x, const Axes& axes);

/// x with NaN replaced, if it is to be skipped.
AnyArray skipped(const AnyArray& x, bool skip_nan, double neutral);

/// The sum in x's own type, under the name of the operation that needs it.
AnyArray sum_for(std::string_view operation, const AnyArray& x, const ReduceOptions& options);

/// Row s of the result is the fold of rows offsets[s] to offsets[s + 1] - 1, or for an empty segment a state of zeros.
/// `longest` estimates the longest segment.
AnyArray reduce_segments(const kernel::Reducer& reducer, const AnyArray& values, const Array<std::int32_t>& offsets,
                         std::int64_t longest);

/// The two results of a 64-bit reducer. Where they are known to be below `bound`, a high half of zeros is not stored.
Int64Array wide(const std::vector<AnyArray>& halves, std::int64_t bound = INT64_MAX);

} // namespace tx::detail
