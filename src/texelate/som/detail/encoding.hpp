// Rows with their categories and their target as features.
#pragma once

#include <texelate/io/tiles.hpp>
#include <texelate/som/detail/columns.hpp>

namespace tx::som::detail {

/// The most values that a categorical column or a target of classes may have.
inline constexpr std::size_t max_categories = 1000;

/// Sets the features, categories and classes of a model that has only its options, and spells the options' columns as
/// the source does. If there are categories or a target, that takes a pass over the team's rows.
void choose_features(Model& model, io::TileSource& source, const Team& team);

/// The position among a table's number columns of each of the model's; or nothing if the table has just those, in
/// order.
std::vector<std::int32_t> match_columns(const Model& model, const Table& table);

/// Whether a row is kept out of training. The rows that are lie evenly among the others.
bool is_held_out(const Options& options, std::int64_t row);

/// Whether such a table's rows have to go through encoded().
bool needs_encoding(const Model& model, const Table& table);
/// A source of the model's features, which must not outlive the other. While the target is among those, it leaves out
/// the rows that are held out, counting from `first_row`. A target of numbers is also its last column of text.
std::unique_ptr<io::TileSource> encoded(io::TileSource& source, const Model& model, std::int64_t first_row = 0);

/// Moves the target from a trained model's features to Model::target.
void split_target(Model& model);

} // namespace tx::som::detail
