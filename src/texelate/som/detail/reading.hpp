// The two steps of open_for, for a caller that reads a file twice. Standard input can be opened only once.
#pragma once

#include <texelate/io/detail/input.hpp>
#include <texelate/io/tiles.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

io::detail::Input input_for(const Model& model, const std::string& path, const io::ReadOptions& options);
/// The text columns are those that the options list, and then the model's categorical ones.
std::unique_ptr<io::TileSource> open_for(const Model& whole, const io::detail::Input& input, io::ReadOptions options);

} // namespace tx::som::detail
