#include <texelate/io/detail/lines.hpp>
#include <texelate/io/matrix_market.hpp>

#include <cmath>

namespace tx::io {
namespace {

/// The words of a Matrix Market file, a line at a time.
class MarketLines : public detail::Lines {
public:
    explicit MarketLines(const std::string& path) : Lines(detail::Input::open(path).as_text()) {}

    /// Moves to the next line that is not blank, nor a comment unless it is the first; false at the end.
    bool advance() {
        while (next_words(words_))
            if (number() == 1 || words_[0][0] != '%') return true;
        return false;
    }

    void expect_words(std::size_t count, std::string_view what) const {
        if (words_.size() != count) fail("expected ", what, ", but found ", words_.size(), " words");
    }

    std::string keyword(std::size_t i) const { return detail::lowercase(words_[i]); }

    std::int64_t integer(std::size_t i, std::string_view what, std::int64_t lowest, std::int64_t highest) const {
        const std::int64_t value = detail::parse_count(words_[i]).value_or(-1);
        if (value < lowest || value > highest)
            fail(what, " must be a whole number from ", lowest, " to ", highest, ", but is ", detail::shown(words_[i]));
        return value;
    }

    float real(std::size_t i) const {
        const std::optional<double> parsed = detail::parse_real(words_[i]);
        if (!parsed) fail(detail::shown(words_[i]), " is not a number");
        const auto value = static_cast<float>(*parsed);
        if (std::isinf(value) && words_[i].find_first_of("iI") == std::string_view::npos)
            fail(detail::shown(words_[i]), " is too large for float32");
        return value;
    }

private:
    std::vector<std::string_view> words_;
};

struct MarketBanner {
    bool coordinate = false;
    bool pattern = false;
    /// What an entry is multiplied by across the diagonal, or 0 if the file lists both halves.
    float mirror = 0;
};

MarketBanner read_market_banner(MarketLines& lines) {
    if (!lines.advance() || (lines.keyword(0) != "%%matrixmarket" && lines.keyword(0) != "%matrixmarket"))
        lines.fail("the file does not begin with %%MatrixMarket");
    lines.expect_words(5, "%%MatrixMarket matrix FORMAT FIELD SYMMETRY");
    const auto choice = [&](std::size_t i, std::initializer_list<std::string_view> choices) {
        std::string word = lines.keyword(i);
        std::string list;
        for (const std::string_view known : choices) {
            if (word == known) return word;
            list += concat(list.empty() ? "" : ", ", known);
        }
        lines.fail(detail::shown(word), " is not supported; the choices are ", list);
    };
    choice(1, {"matrix"});
    const bool coordinate = choice(2, {"coordinate", "array"}) == "coordinate";
    const bool pattern = choice(3, {"real", "double", "integer", "unsigned-integer", "pattern"}) == "pattern";
    const std::string symmetry = choice(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
    if (pattern && !coordinate) lines.fail("a pattern needs the coordinate format");
    return {coordinate, pattern, symmetry == "general" ? 0.0f : symmetry == "skew-symmetric" ? -1.0f : 1.0f};
}

void add_market_entry(Triplets& matrix, std::int64_t row, std::int64_t column, float value, float mirror) {
    matrix.row_indices.push_back(static_cast<std::int32_t>(row));
    matrix.column_indices.push_back(static_cast<std::int32_t>(column));
    matrix.values.push_back(value);
    if (mirror != 0 && row != column) add_market_entry(matrix, column, row, mirror * value, 0);
}

void read_market_coordinates(MarketLines& lines, const MarketBanner& banner, Triplets& matrix) {
    const std::int64_t count = lines.integer(2, "the number of entries", 0, INT32_MAX);
    bool above = false;
    bool below = false;
    for (std::int64_t k = 0; k < count; ++k) {
        if (!lines.advance()) lines.fail("the file ends after ", k, " of its ", count, " entries");
        lines.expect_words(banner.pattern ? 2 : 3,
                           banner.pattern ? "a row and a column" : "a row, a column and a value");
        const std::int64_t row = lines.integer(0, "the row", 1, matrix.rows) - 1;
        const std::int64_t column = lines.integer(1, "the column", 1, matrix.columns) - 1;
        const float value = banner.pattern ? 1 : lines.real(2);
        above |= row < column;
        below |= row > column;
        // Mirroring both halves would silently double the matrix.
        if (banner.mirror != 0 && above && below)
            lines.fail("a symmetric file must list only one side of the diagonal");
        if (banner.mirror < 0 && row == column && value != 0) lines.fail("a skew-symmetric matrix has a zero diagonal");
        add_market_entry(matrix, row, column, value, banner.mirror);
    }
}

void read_market_array(MarketLines& lines, const MarketBanner& banner, Triplets& matrix) {
    for (std::int64_t column = 0; column < matrix.columns && matrix.rows > 0; ++column) {
        const std::int64_t first = banner.mirror == 0 ? 0 : column + (banner.mirror < 0 ? 1 : 0);
        for (std::int64_t row = first; row < matrix.rows; ++row) {
            if (!lines.advance()) lines.fail("the file ends before row ", row + 1, " of column ", column + 1);
            lines.expect_words(1, "one value");
            if (const float value = lines.real(0); value != 0)
                add_market_entry(matrix, row, column, value, banner.mirror);
        }
    }
}

} // namespace

Triplets read_matrix_market(const std::string& path) {
    MarketLines lines(path);
    const MarketBanner banner = read_market_banner(lines);
    if (!lines.advance()) lines.fail("the file ends before the size of the matrix");
    lines.expect_words(banner.coordinate ? 3 : 2, banner.coordinate ? "rows, columns and entries" : "rows and columns");
    Triplets matrix{lines.integer(0, "the number of rows", 0, INT32_MAX),
                    lines.integer(1, "the number of columns", 0, INT32_MAX)};
    if (banner.mirror != 0 && matrix.rows != matrix.columns) lines.fail("a symmetric matrix must be square");
    if (banner.coordinate) {
        read_market_coordinates(lines, banner, matrix);
    } else {
        read_market_array(lines, banner, matrix);
    }
    if (lines.advance()) lines.fail("there are more entries than the header says");
    return matrix;
}

} // namespace tx::io
