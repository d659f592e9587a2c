// Reading tables. docs/files.md describes the formats; every problem is a FileError that names the file and the place.
#pragma once

#include <texelate/core/table.hpp>

#include <functional>

namespace tx::io {

/// The most columns that a table may have, and the longest line or cell in bytes.
inline constexpr std::int64_t max_columns = std::int64_t{1} << 22;
inline constexpr std::int64_t max_line_bytes = std::int64_t{1} << 27;

/// The delimiter that stands for any run of tabs, in a table that is lined up with them.
inline constexpr char tab_runs = '\v';

/// `automatic` goes by the content, then by the file's name.
enum class Format { automatic, csv, npy, idx, libsvm, lrn, sompak, xlsx, fcs };

/// The order of day, month and year in a date such as 01/02/03. `automatic` goes by the column's other dates.
enum class DateOrder { automatic, dmy, mdy, ymd };

/// The format with the given name; throws an ArgumentError for any other name.
Format parse_format(std::string_view name);
/// The same for "auto", "dmy", "mdy" and "ymd".
DateOrder parse_date_order(std::string_view name);

/// What to read, and answers to whatever a file leaves open. A column is given by name or by position: 1 is the
/// first and -1 the last. Error messages name these fields as the command's flags, such as --skip-lines.
struct ReadOptions {
    Format format = Format::automatic;
    /// A space stands for any run of spaces and tabs, and tab_runs for any run of tabs.
    std::optional<char> delimiter{};
    /// '.' or ','. Once it is given, the other one may group thousands.
    std::optional<char> decimal{};
    /// Whether the first row holds names.
    std::optional<bool> header{};
    /// Lines above the table, between its names and its first row (such as units), and below it.
    std::optional<std::int64_t> skip_lines{};
    std::optional<std::int64_t> skip_units{};
    std::optional<std::int64_t> skip_footer{};
    /// Words that mean a missing value, beside the usual ones. A number matches by its value, in arrays too.
    std::vector<std::string> missing{};
    /// The only number columns to read, in this order; by default all.
    std::vector<std::string> columns{};
    /// Columns to leave out.
    std::vector<std::string> ignore{};
    /// Columns that are text whatever they hold, such as a label. They come first in Table::text, in this order.
    std::vector<std::string> text{};
    /// Columns that are numbers whatever they hold; a word in one is a missing value.
    std::vector<std::string> numeric{};
    /// The column that goes to Table::weights; its values must be finite and not negative.
    std::string weight{};
    /// Whether the cells of text columns that `text` does not list are kept too.
    bool other_text = true;
    /// The width of a libsvm table and its first index, which by default follow from the indices that occur.
    std::optional<std::int64_t> features{};
    std::optional<int> first_index{};
    /// Called now and then during a long read; it may throw to stop it.
    std::function<void()> poll{};
    /// The text's encoding as iconv names it, unless the file has a byte-order mark. By default text is UTF-8, and a
    /// cell that is not is taken as Windows-1252, with a note.
    std::string encoding{};
    /// Whether a row of empty cells is a row of missing values, of weight 0, instead of being left out with a note.
    bool keep_empty_rows = false;
    /// The type of the numbers: float32, as by default, or float64. Once it is given, a message about what float32
    /// cannot hold names the other choice.
    std::optional<DType> dtype{};
    /// A workbook's sheet, by name or by position; by default the first that is visible and has cells.
    std::string sheet{};
    /// Whether an FCS file's events are multiplied by the inverse of its spillover matrix.
    bool compensate = false;
    /// Columns of TRUE and FALSE, percentages, amounts of money, dates or times, to be read as numbers.
    std::vector<std::string> parse{};
    DateOrder date_order = DateOrder::automatic;
    /// Whether every column of the file follows the other text columns, as text. Numbers there have a decimal point
    /// and no grouping.
    bool all_cells = false;
    /// What else the caller can do with a column of text, for the note on those that are left out.
    std::string text_advice{};
    /// Whether a source of tiles may have no column of numbers.
    bool text_suffices = false;
};

/// Reads a whole file, gzipped or not; "-" is standard input. An array of more than two axes has one row for each
/// index of its first.
Table read_table(const std::string& path, const ReadOptions& options = {});

/// The same for bytes in memory; `name` stands for the file's name.
Table parse_table(std::string_view bytes, const std::string& name, const ReadOptions& options = {});

/// One column's cells as ReadOptions::parse reads them, and whether they are dates. Throws an ArgumentError.
std::pair<std::vector<double>, bool> parse_cells(const std::vector<std::string>& cells,
                                                 const ReadOptions& options = {});

} // namespace tx::io
