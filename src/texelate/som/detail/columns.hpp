// How the user's columns become a model's features: the numbers, then each category, and while it trains the target.
#pragma once

#include <texelate/som/model.hpp>

namespace tx::som::detail {

/// The features that come from one column.
struct ColumnSpan {
    std::string_view name;
    std::size_t first = 0;
    std::size_t count = 1;
    /// Null for a number.
    const Categories* categories = nullptr;
};

/// The columns behind the features, but for the target. They point into the model.
std::vector<ColumnSpan> columns_of(const Model& model);
/// The names of those that are numbers.
std::vector<std::string> number_columns(const Model& model);
/// How many of the last features are the target's: none once the map is trained.
std::size_t target_features(const Model& model);

/// The transform of each feature, and the weight of each of columns_of() and then of the target. They throw an
/// ArgumentError if an option names a column that the model lacks.
std::vector<Transform> transforms_of(const Model& model);
std::vector<double> weights_of(const Model& model);

/// Whether the model prepares rows in a way that a reader of format 1 would skip.
bool has_steps(const Model& model);

/// A feature's value as the user would write it, to so many digits or with 0 in full.
std::string value_text(const Model& model, std::size_t feature, double value, int digits = 0);
/// The same for a column of a row of features; of categories, it is the likeliest.
std::string cell_text(const Model& model, const ColumnSpan& column, std::span<const float> row, int digits = 0);
/// A node's features.
std::span<const float> node_values(const Model& model, int node);

/// Whether a label, a class or a category stands for none.
bool is_unlabelled(std::string_view label, const Model& model);
/// A key that sorts labels with numbers first and by value, so that 10 follows 9.
std::pair<double, std::string_view> label_order(std::string_view label);

/// "row 12", with its file if the rows came from several.
std::string row_name(const std::vector<TablePart>& files, std::int64_t row);

} // namespace tx::som::detail
