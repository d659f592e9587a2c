// The rows of a job as blocks on the GPU, whether they stay there or are read again for each pass.
#pragma once

#include <texelate/io/tiles.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

/// The width of rows on the GPU. Zeros fill them to whole texels, which changes no distance and spares a copy.
constexpr std::int64_t padded_width(std::int64_t features) { return round_up(features, 4); }
/// The matrix with those zeros, lazily.
Array<float> padded(const Array<float>& rows);

/// Takes padded rows through a model's transforms, and back.
class Transformer {
public:
    /// Changes nothing.
    Transformer() = default;
    Transformer(const Context& gpu, const Model& model);

    bool changes() const { return logs_.has_value() || cofactors_.has_value(); }
    Array<float> apply(const Array<float>& rows) const;
    Array<float> undo(const Array<float>& rows) const;
    /// Throws an ArgumentError for a value that has no logarithm, with the name that `row_name` gives its row.
    void check(const Array<float>& rows, const std::function<std::string(std::int64_t)>& row_name) const;

private:
    /// For each feature, 1 if it takes log1p, and its cofactor if it takes arcsinh; else 0.
    Array<float> logs_, cofactors_;
    std::vector<std::string> names_;
};

/// Turns transformed rows into scaled ones, and back.
class Scaler {
public:
    /// Changes nothing.
    Scaler() = default;
    /// A model with no scaling may still have its rows divided by a power of two, the `unit`.
    Scaler(const Context& gpu, const Model& model, float unit = 1);

    Array<float> apply(const Array<float>& rows) const;
    Array<float> undo(const Array<float>& rows) const;

private:
    Array<float> offsets_;
    Array<float> scales_;
};

/// Consecutive rows.
struct Block {
    /// The position of the first among this rank's rows.
    std::int64_t first = 0;
    /// Padded and evaluated.
    Array<float> values;
    /// A column of weights, or no array.
    Array<float> weights;
    /// The cells of each text column that was asked for.
    std::vector<std::vector<std::string>> text;

    std::int64_t rows() const { return values.shape()[0]; }
    /// The weights in some unit, or no array.
    Array<float> shares(float unit) const;
};

struct FeedPlan {
    std::int64_t nodes = 1;
    /// The source's columns to use, in order; by default all.
    std::vector<std::int32_t> columns{};
    /// The text columns that blocks carry.
    std::vector<std::size_t> text{};
    /// Whether there will be more than one pass.
    bool keep = true;
    Transformer transformer{};
    /// What a message calls one of this rank's rows.
    std::function<std::string(std::int64_t)> row_name = [](std::int64_t row) { return concat("row ", row + 1); };
};

/// The bytes of GPU memory that a map needs beside its rows, at the least.
double map_bytes(std::int64_t nodes, std::int64_t features);

class Feed {
public:
    /// Rows that are on the GPU already.
    Feed(const Array<float>& samples, const std::optional<Array<float>>& weights);
    /// Rows that the first pass uploads; they are kept if they fit.
    Feed(Context gpu, io::TileSource& source, FeedPlan plan);

    /// How many rows there are, if there is to be more than one pass.
    std::int64_t rows() const { return rows_; }
    std::int64_t features() const { return features_; }
    bool streamed() const { return !keep_; }
    std::string row_name(std::int64_t row) const { return plan_.row_name(row); }

    /// Visits the blocks in order.
    void each(const std::function<void(const Block&)>& visit);
    /// Scales the rows from now on.
    void scale(const Scaler& scaler);
    /// Runs `work`. If memory runs out while rows are being kept, it lets them go and runs `work` again.
    void retrying(const std::function<void()>& work);

    /// Called after each visit, with the number of rows visited so far.
    std::function<void(std::int64_t)> advanced;

private:
    Context gpu_;
    io::TileSource* source_ = nullptr;
    FeedPlan plan_;
    std::int64_t rows_ = 0;
    std::int64_t features_ = 0;
    std::int64_t block_rows_ = 0;
    bool keep_ = true;
    Scaler scaler_;
    std::vector<Block> kept_;
};

} // namespace tx::som::detail
