// A table on the host: numbers for the arithmetic, and text beside them for labels.
#pragma once

#include <texelate/core/dtype.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tx {

/// A column that is kept as UTF-8 text; a missing cell is empty.
struct TextColumn {
    std::string name;
    std::vector<std::string> values;
};

/// The consecutive rows that came from one of several files.
struct TablePart {
    std::string name;
    std::int64_t rows = 0;

    bool operator==(const TablePart&) const = default;
};

/// Rows of numbers, with their names, weights and labels.
struct Table {
    std::int64_t rows = 0;
    /// One name for each number column, all different.
    std::vector<std::string> names{};
    /// Whether the names came from the file. If not, each is the column's position there: "1", "2" and so on.
    bool named = false;
    /// rows x columns() in row-major order, with NaN for a missing value.
    std::vector<float> values{};
    /// One weight for each row, or none.
    std::vector<float> weights{};
    std::vector<TextColumn> text{};
    /// What the reader decided or left out, in sentences for the user.
    std::vector<std::string> notes{};
    /// The index that a libsvm file gave to its first column; a file that must agree needs ReadOptions::first_index.
    int first_index = 1;
    /// The name of a .lrn file's column of keys, or empty. Its cells are find_text(key)->values, provided that
    /// ReadOptions::other_text is set or ReadOptions::text lists the name.
    std::string key{};
    /// float32, or else float64, and then the numbers are in `doubles` in place of `values`.
    DType dtype = DType::float32;
    std::vector<double> doubles{};
    /// The files that the rows came from, in order, if there were several.
    std::vector<TablePart> parts{};
    /// The number columns that hold dates, as days since 1970 began.
    std::vector<std::string> dates{};

    /// The number of number columns.
    std::int64_t columns() const { return static_cast<std::int64_t>(names.size()); }
    /// The position of the number column with this name.
    std::optional<std::int64_t> find(std::string_view name) const;
    /// The text column with this name, or null.
    const TextColumn* find_text(std::string_view name) const;
};

/// "1", "2" and so on: the names of columns that have none.
std::vector<std::string> numbered_names(std::int64_t columns);

} // namespace tx
