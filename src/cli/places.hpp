// The places of rows on a map as `texelate som map` writes them: lines of CSV, and lists in JSON.
#pragma once

#include <texelate/core/json.hpp>
#include <texelate/io/tiles.hpp>
#include <texelate/io/write.hpp>
#include <texelate/som/detail/columns.hpp>

namespace tx::cli {

class PlaceWriter {
public:
    /// The first `ids` text columns of the rows' header name the rows.
    PlaceWriter(const som::Model& model, const Table& header, std::size_t ids);

    /// Starts each line with the user's own cells, from the same rows read with ReadOptions::all_cells. With `impute`,
    /// a feature that is missing there gets its node's value.
    void keep_columns(std::unique_ptr<io::TileSource> cells, bool impute);

    /// Each takes the rows in order.
    void write(io::FileWriter& file, const som::Placed& rows);
    void list(detail::Json& json, const som::Placed& rows) const;

    /// How many cells were filled in.
    std::int64_t imputed() const { return imputed_; }

private:
    /// A model's column, with its place among the user's cells and, if it holds numbers, among those.
    struct Fillable {
        som::detail::ColumnSpan column;
        std::size_t cell, number;
    };

    std::string heading() const;
    std::string own_cells(int node);
    const std::string& file_of(std::int64_t row) const;

    const som::Model& model_;
    std::vector<std::string> ids_;
    std::size_t text_columns_;
    /// Each file's name, with the position after its last row.
    std::vector<TablePart> ends_;

    std::unique_ptr<io::TileSource> cells_;
    std::vector<Fillable> fillable_;
    io::Tile tile_;
    std::int64_t next_ = 0, imputed_ = 0;
};

} // namespace tx::cli
