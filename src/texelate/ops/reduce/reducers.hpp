// The reducers of shaders/reduce, and those that users write.
#pragma once

#include <texelate/graph/node.hpp>

namespace tx::reducers {

using kernel::Reducer;

/// Compensated for real types; wrapping for integers.
Reducer sum(DType dtype);
/// A sum of floats in which only a whole result can overflow.
Reducer running_sum();
/// Sum and product of integers in 64 bits.
Reducer sum64(DType dtype);
Reducer product64(DType dtype);
/// The product of real numbers, which carries its own exponent.
Reducer product(DType dtype);
Reducer extremum(DType dtype, bool greatest, bool skip_nan);
/// The position of the first extreme element, which is known to be below `bound`.
Reducer position(DType dtype, bool greatest, bool skip_nan, std::int64_t bound);
/// The same by a traced comparator.
Reducer position_by(DType dtype, graph::NodePtr before);
Reducer euclidean_norm();
/// The norm of any order whose size is above 0 and below `largest_order`.
Reducer p_norm(double order);
/// From here on a norm is its dominant element to within 7e-6, even if 2^40 elements tie.
inline constexpr double largest_order = 1 << 22;
/// The mean squared deviation of floats, int32 or uint32.
Reducer variance(DType dtype, bool skip_nan);
/// Combination by a traced operator.
Reducer by_operator(DType dtype, graph::NodePtr op);
/// A user's struct State with its three functions.
Reducer from_snippet(const kernel::Shared<kernel::Snippet>& snippet);

} // namespace tx::reducers
