// The batch self-organizing map from start to finish: rows in, a model out, and new rows placed on it.
#pragma once

#include <texelate/io/tiles.hpp>
#include <texelate/som/model.hpp>

namespace tx::som {

/// Trains a map. The rows stay on the GPU if they fit, and are otherwise read again for each epoch. NaN is a missing
/// value. In a team each rank passes its own rows, and only rank 0's model has the BMUs and labels.
Model train(const Context& gpu, io::TileSource& rows, const Options& options = {}, const Control& control = {});
/// The same for a table, with its names, weights and labels.
Model train(const Context& gpu, const Table& table, const Options& options = {}, const Control& control = {});
/// The same for a matrix in row-major order.
Model train(const Context& gpu, std::span<const float> values, Index columns, const Options& options = {},
            const Control& control = {});

/// Trains a map and saves it, in memory that does not grow with the rows: the BMUs go straight to their file.
/// A folder that cannot be written is refused before the work starts.
Model train_into(const std::string& folder, const Context& gpu, io::TileSource& rows, const Options& options = {},
                 const Control& control = {});

/// Groups a trained map's nodes again, by the clusters, cluster_method and max_clusters in its options. Of `control`,
/// only `poll` applies.
void cluster(const Context& gpu, Model& model, const Control& control = {});

/// The places of rows on a map.
struct Mapping {
    std::int64_t samples = 0;
    /// The nearest node of each row and the distance to it in scaled units; -1 and NaN for a row with no known value.
    std::vector<std::int32_t> bmus{};
    std::vector<float> distances{};
    Errors errors{};
    /// How many of each row's features are known. The fewer they are, the less its distance tends to be.
    std::vector<std::int32_t> known{};
    /// Remarks on the rows, in sentences for the user.
    std::vector<std::string> notes{};
};

/// A remark if rows with this quantization error lie much further from the map than its training rows did.
std::optional<std::string> misfit_note(const Model& model, double quantization_error);

/// Places rows on a trained map. Columns are matched by name, in any letter case, where both have names, and
/// otherwise by position. Of `control`, only `progress`, `placed` and `poll` apply.
Mapping map(const Context& gpu, const Model& model, io::TileSource& rows, const Control& control = {});
Mapping map(const Context& gpu, const Model& model, const Table& table, const Control& control = {});
Mapping map(const Context& gpu, const Model& model, std::span<const float> values, Index columns,
            const Control& control = {});

/// The rows as the map measures them, after its categories, transforms and scaling: rows x features.
std::vector<float> scaled_rows(const Context& gpu, const Model& model, io::TileSource& rows);

/// Opens a file for training, and sets the title, the label's name and the reading in `options`. If they name no label,
/// a text column named "label" serves.
std::unique_ptr<io::TileSource> open_to_train(const std::string& path, io::ReadOptions read, Options& options);
/// The same for several files, which make one table.
std::unique_ptr<io::TileSource> open_all_to_train(const std::vector<std::string>& paths, io::ReadOptions read,
                                                  Options& options);

/// Opens a file for map(), reading only the columns that the model needs. Where `options` are silent, it reads them as
/// the training file's were read.
std::unique_ptr<io::TileSource> open_for(const Model& model, const std::string& path, io::ReadOptions options = {});

} // namespace tx::som
