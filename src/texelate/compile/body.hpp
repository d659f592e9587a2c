// Kernels that are functions of their indices, as launches: this is where their inputs and outputs meet pages.
#pragma once

#include <texelate/compile/target.hpp>

namespace tx::plan {

/// The results of a kernel for each place in `shape`; one that is a vector has a last axis for it. `body` names the
/// arrays, but for their pages. `work` is the multiply-adds of one call.
Nodes run_body(const Target& target, kernel::Body body, const Nodes& arrays, const Shape& shape, std::int64_t work);

} // namespace tx::plan
