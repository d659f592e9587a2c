// Flattening the part of a graph that lies above stored arrays into one pass's programs.
#pragma once

#include <texelate/compile/pass.hpp>

#include <functional>

namespace tx::plan {

/// The pages that a node has, or will have by the time of this pass; null if it is to be fused.
using PagesOf = std::function<const PageList*(const graph::Node&)>;

/// The pass of a launch over page `page` of its inputs, whose outputs have `size` elements.
Pass make_pass(const Target& target, const PagesOf& pages_of, const graph::LaunchPtr& launch, const Nodes& inputs,
               std::int64_t page, std::int64_t size);

} // namespace tx::plan
