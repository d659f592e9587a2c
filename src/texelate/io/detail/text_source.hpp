// What the readers of all the text formats share.
#pragma once

#include <texelate/io/detail/columns.hpp>
#include <texelate/io/detail/lines.hpp>

namespace tx::io::detail {

/// Rows parsed from lines. A format supplies the header and read_row().
class TextSource : public FileSource {
public:
    std::int64_t rows() override;
    std::int64_t estimated_rows() override;
    void seek(std::int64_t row) override;
    void complete_notes() override;

protected:
    /// The rows start where `lines` stands. By default the options say how numbers are written.
    TextSource(Lines lines, const ReadOptions& options, std::optional<NumberStyle> style = {});

    /// Fills `values`, which starts as zeros, and appends the row's weight and text to the tile; false at the end.
    virtual bool read_row(double* values, Tile& tile) = 0;
    /// The value of a cell of the current line, which rounds to the number of the table's type that is nearest its
    /// text: NaN if it is missing, and nothing if it is a word. Throws if that type cannot hold it, and adds a note if
    /// more than its last digits change.
    std::optional<double> try_number(std::string_view cell, std::int64_t column);
    /// The same for a cell that cannot be a word.
    double number(std::string_view cell, std::int64_t column);
    /// A cell as UTF-8.
    std::string text(std::string_view cell) { return input_.decode(cell, header_.notes); }

    Lines lines_;
    Lines::Mark start_;
    NumberStyle style_;
    /// The extra words for a missing value, and those that are numbers, which match however they are written.
    std::vector<std::string> missing_;
    std::vector<double> markers_;
    /// The number of rows, once it is known. Finding another number is an error.
    std::optional<std::int64_t> rows_;

private:
    bool read_all(std::int64_t count, Tile& tile) override;
    template <class Real> void read_rows(std::int64_t count, Tile& tile);
    void skip(std::int64_t count);
    /// Reads the remaining rows and comes back.
    void read_through();

    std::vector<double> values_;
    bool noted_tiny_ = false;
    bool noted_rounded_ = false;
    std::int64_t checked_rows_ = 0;
    // A worker goes back to the start of its share once an epoch, so that place is remembered.
    std::int64_t sought_row_ = 0;
    Lines::Mark sought_;
};

/// The shape of a table of delimited fields.
struct Layout {
    char delimiter = ',';
    NumberStyle style{};
    std::vector<Column> columns{};
    bool named = false;
    std::optional<std::int64_t> promised_rows{};
    std::vector<std::string> notes{};
    /// The position of a .lrn file's keys.
    std::optional<std::size_t> key{};
};

/// Works out the layout of a CSV file, and leaves `lines` at its first row.
Layout sniff_layout(Lines& lines, const ReadOptions& options);

// Each takes lines that stand at the start of the text.
std::unique_ptr<TileSource> open_csv(Lines lines, const ReadOptions& options);
std::unique_ptr<TileSource> open_lrn(Lines lines, const ReadOptions& options);
std::unique_ptr<TileSource> open_libsvm(const Lines& lines, const ReadOptions& options);
std::unique_ptr<TileSource> open_sompak(const Lines& lines, const ReadOptions& options);
bool looks_like_lrn(Lines lines);
bool looks_like_libsvm(Lines lines);
bool looks_like_sompak(Lines lines, bool named_dat);

/// open_tiles for an input, which unlike a pipe can be opened any number of times.
std::unique_ptr<TileSource> open_input(const Input& input, const ReadOptions& options);
/// The name that parse_format takes.
std::string_view format_name(Format format);
std::string_view date_order_name(DateOrder order);

} // namespace tx::io::detail
