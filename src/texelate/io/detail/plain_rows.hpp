// The quick way through a CSV file. Nearly all lines are plain: one row of ordinary numbers and simple text. Several
// threads parse the buffered lines ahead as if they were, and mark those that need the careful way instead.
#pragma once

#include <texelate/io/detail/text_source.hpp>

namespace tx::io::detail {

class PlainRows {
public:
    /// The layout's columns have their roles, and it must outlive this.
    PlainRows(const Layout& layout, const Table& header, const ReadOptions& options);

    /// Does what TextSource::read_row does for the line that `lines` has just given, or returns false if the line is
    /// not plain.
    bool take(Lines& lines, std::string_view line, double* values, Tile& tile, std::vector<std::string>& notes);

private:
    /// Part of a line.
    struct Piece {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    void parse_ahead(Lines& lines, std::string_view line);
    bool parse(Lines& lines, std::size_t row);
    bool parse_number(Fields& fields, double& value) const;

    const Layout& layout_;
    std::vector<double> markers_; // Numbers that mean a missing value.
    bool weighted_;
    std::size_t numbers_; // In a row, with the weight last.
    std::size_t texts_;

    std::int64_t first_line_ = 0;
    std::vector<std::string_view> lines_; // Valid only while they are parsed.
    std::vector<char> plain_;
    std::vector<double> values_;
    std::vector<Piece> pieces_;
};

} // namespace tx::io::detail
