// Deciding where each column of a file goes.
#pragma once

#include <texelate/io/detail/column_checks.hpp>
#include <texelate/io/tiles.hpp>

namespace tx::io::detail {

/// What a column holds, as far as the file shows. An index numbers or names the rows. A bracketed column
/// is text in which every cell could be a negative amount, such as "(40)", and a spelled one is text that
/// ReadOptions::parse could read.
enum class Kind { number, text, bracketed, spelled, index, empty, unused };

struct Column {
    enum class Role { number, weight, text, skip };

    std::string name;
    Kind kind = Kind::number;
    Role role = Role::skip;
    /// Its place among the number columns, or among the text columns.
    std::int64_t slot = 0;
    /// Whether a word in it is a missing value rather than an error.
    bool lenient = false;
    /// Whether ReadOptions::parse names it.
    bool parsed = false;
    /// Whether the file has numbers there, whatever the options make of it.
    bool numbers = false;
};

/// Makes the names UTF-8 and unique, gives each column its role, and returns the header of the resulting table.
Table assign_roles(std::vector<Column>& columns, bool named, const ReadOptions& options, const Input& input);

/// The rows of a file, with notes on its columns. A format supplies the header and read_all().
class FileSource : public TileSource {
public:
    const Table& header() const override { return header_; }
    bool weighted() const override { return weighted_ || chose_weights_; }
    bool read(std::int64_t count, Tile& tile) final;

protected:
    FileSource(Input input, const ReadOptions& options)
        : input_(std::move(input)), precision_(options), checks_(options) {
        header_.dtype = precision_.dtype();
    }

    /// Applies the options' choice of columns to a format that reads all of them, once its header is complete.
    void choose_columns(ReadOptions options);
    /// The header as it was before that choice.
    const Table& all() const { return roles_.empty() ? header_ : all_; }
    /// Does what read() does, with those columns.
    virtual bool read_all(std::int64_t count, Tile& tile) = 0;

    Input input_;
    Precision precision_;
    Table header_;
    bool weighted_ = false; // Whether read_all() gives weights.
    std::int64_t row_ = 0;
    std::optional<ColumnChecks> checks_; // Until they have been made.

private:
    template <class Real> void read_chosen(std::int64_t count, Tile& tile);

    Table all_;
    std::vector<Column> roles_;
    bool chose_weights_ = false;
    bool all_cells_ = false;
    Tile full_;
};

/// Whether the options ask for anything but all the columns.
bool chooses_columns(const ReadOptions& options);

/// The names of a table's text columns.
std::vector<std::string> text_names(const Table& table);

/// Whether a number can be a weight, and what to say if not.
inline bool valid_weight(float weight) { return weight >= 0 && weight <= 0x1.fffffep127f; }
inline constexpr const char* weight_rule = "a weight must be a finite number that is not negative";

/// Empties a tile for the given number of text columns, keeping its memory.
void clear_tile(Tile& tile, std::size_t text_columns);

} // namespace tx::io::detail
