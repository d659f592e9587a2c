// The decisions that a run takes from its options and its data.
#pragma once

#include <texelate/som/detail/survey.hpp>

namespace tx::som::detail {

/// The grid with both sides set. Throws if a starting codebook does not fit it or the data.
Grid choose_grid(const Options& options, std::int64_t rows, std::int64_t features);

/// Throws a LimitError that names the codebook's size if the map cannot fit in memory.
void check_room(const Context& gpu, const Grid& grid, std::int64_t features);

/// Readies a net for epochs over surveyed rows, but for its nodes. It scales the feed, and sets the model's offsets,
/// origins and scales. Throws an ArgumentError if distances between the scaled rows would overflow or vanish.
void prepare(Net& net, Feed& feed, Model& model, const Survey& survey);

/// What the user should know about the columns.
std::vector<std::string> remarks(const Model& model, const Survey& survey);

/// Throws Cancelled if the caller wants that.
void tell(const Control& control, const Progress& progress);

} // namespace tx::som::detail
