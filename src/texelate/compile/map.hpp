// The launch that stores an expression.
#pragma once

#include <texelate/compile/fuse.hpp>

namespace tx::plan {

/// For a page of `size` elements of x, which is the launch's only input.
graph::LaunchPtr map_launch(const Target& target, const PagesOf& pages_of, const graph::Node& x, std::int64_t size);

} // namespace tx::plan
