// The first records of a delimited text, from which its layout is worked out.
#pragma once

#include <texelate/io/detail/text_source.hpp>

namespace tx::io::detail {

struct Cell {
    enum class Is { missing, number, word };

    Cell(std::string_view field, bool in_quotes, const ReadOptions& options);

    std::string text;
    bool quoted;
    Is is = Is::word;
    /// Whether it is a number in brackets, which is a word until its column shows otherwise.
    bool bracketed = false;
    /// Its value if the decimal mark is a point, and if it is a comma.
    std::optional<double> by_point, by_comma;

    double value() const { return by_point ? *by_point : by_comma.value_or(0); }
};

struct Record {
    Lines::Mark mark;
    /// Where the empty rows just above it begin.
    Lines::Mark gap;
    std::vector<Cell> cells;

    std::int64_t line() const { return mark.line + 1; }
    std::int64_t size() const { return std::ssize(cells); }
    /// The size without the empty cells at the end.
    std::int64_t used() const;
    std::int64_t count(Cell::Is what) const { return std::ranges::count(cells, what, &Cell::is); }
    bool comment() const;
    /// Whether it has a number. "inf" beside words is a name.
    bool has_number() const;
};

/// Reads the next record that has a cell which is not empty.
bool read_record(Lines& lines, char delimiter, const ReadOptions& options, Record& record);

/// Up to `most` records that are not comments, fewer if they are long. `comment` gets the last one above them all.
std::vector<Record> read_sample(Lines& lines, char delimiter, const ReadOptions& options, std::size_t most,
                                Record* comment = nullptr);

/// The commonest size of the records, going by those with numbers if there are any.
std::int64_t usual_width(const std::vector<Record>& records);

/// Whether records that were split at each tab make a table only if several tabs in a row count as one.
bool lined_up_with_tabs(const std::vector<Record>& records);

/// Makes numbers of cells such as "(40)" in the columns that have plain numbers too.
void accept_bracketed_amounts(std::vector<Record>& records);

/// The delimiter that best turns the next lines into a table of numbers.
char sniff_delimiter(const Lines& lines, const ReadOptions& options);

} // namespace tx::io::detail
