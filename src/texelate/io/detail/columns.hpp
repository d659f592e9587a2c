// Deciding where each column of a file goes.
#pragma once

#include <texelate/io/detail/column_checks.hpp>
#include <texelate/io/detail/input.hpp>
#include <texelate/io/tiles.hpp>

namespace tx::io::detail {

/// What a column holds, as far as the file shows. An index numbers or names the rows. A bracketed column
/// is text in which every cell could be a negative amount, such as "(40)".
enum class Kind { number, text, bracketed, index, empty, unused };

struct Column {
    enum class Role { number, weight, text, skip };

    std::string name;
    Kind kind = Kind::number;
    Role role = Role::skip;
    /// Its place among the number columns, or among the text columns.
    std::int64_t slot = 0;
    /// Whether a word in it is a missing value rather than an error.
    bool lenient = false;
};

/// Makes the names UTF-8 and unique, gives each column its role, and returns the header of the resulting table.
Table assign_roles(std::vector<Column>& columns, bool named, const ReadOptions& options, const Input& input);

/// The rows of a file, with notes on its columns.
class FileSource : public TileSource {
public:
    /// Limits those notes to some of the columns. Call it before reading.
    virtual void check_only(std::vector<std::int64_t> positions) = 0;
};

/// Applies the options' choice of columns to a source that reads all of them.
std::unique_ptr<TileSource> choose_columns(std::unique_ptr<FileSource> source, const ReadOptions& options,
                                           const Input& input);

/// Whether the options ask for anything but all the columns.
bool chooses_columns(const ReadOptions& options);

/// Whether a number can be a weight, and what to say if not.
inline bool valid_weight(float weight) { return weight >= 0 && weight <= 0x1.fffffep127f; }
inline constexpr const char* weight_rule = "a weight must be a finite number that is not negative";

/// Empties a tile for the given number of text columns, keeping its memory.
void clear_tile(Tile& tile, std::size_t text_columns);

} // namespace tx::io::detail
