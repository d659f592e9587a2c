// The quicker search that a smoothed codebook allows.
#pragma once

#include <texelate/ops/nearest/smooth_nodes.hpp>
#include <texelate/som/detail/batch.hpp>

namespace tx::som::detail {

/// The net's nodes as blends of a few terms, if the last epoch left them so smooth that searching `rows` rows that way
/// is quicker. It depends on nothing but its arguments, so a resumed run makes the same choice.
std::optional<tx::detail::SmoothNodes> shortcut(const Net& net, std::int64_t rows);

} // namespace tx::som::detail
