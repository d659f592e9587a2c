// Flattening the part of a graph that lies above stored arrays into one pass's programs.
#pragma once

#include <texelate/plan/pass.hpp>

#include <functional>

namespace tx::plan {

/// The pages that a node has, or will have by the time of this pass; null if it is to be fused.
using PagesOf = std::function<const std::vector<expr::PagePtr>*(const expr::Node&)>;

/// The program that computes one element, or one texel, of page `page` of x. Its samplers and uniforms go into `pass`.
Program fuse(const Target& target, const PagesOf& pages_of, const expr::Node& x, std::int64_t page, Span span,
             Pass& pass);

} // namespace tx::plan
