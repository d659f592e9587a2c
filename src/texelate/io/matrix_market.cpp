#include <texelate/io/detail/lines.hpp>
#include <texelate/io/matrix_market.hpp>

#include <complex>

namespace tx::io {
namespace {

/// Reads a Matrix Market file, a line of words at a time.
class MarketReader : private detail::Lines {
public:
    MarketReader(const std::string& path, std::optional<DType> dtype)
        : Lines(detail::Input::open(path).as_text()), dtype_(dtype) {}

    AnyTriplets read() {
        read_banner();
        if (!advance()) fail("the file ends before the size of the matrix");
        expect_words(coordinate_ ? 3 : 2, coordinate_ ? "rows, columns and entries" : "rows and columns");
        matrix_.rows = integer(0, "the number of rows", 0, INT32_MAX);
        matrix_.columns = integer(1, "the number of columns", 0, INT32_MAX);
        if (mirror_ != 0 && matrix_.rows != matrix_.columns) fail("a symmetric matrix must be square");
        if (coordinate_) {
            read_coordinates();
        } else {
            read_array();
        }
        if (advance()) fail("there are more entries than the header says");
        return std::move(matrix_);
    }

private:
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

    std::string choice(std::size_t i, std::initializer_list<std::string_view> choices) const {
        std::string word = keyword(i);
        if (!detail::one_of(word, choices))
            fail(detail::shown(word), " is not supported; the choices are ", tx::detail::joined(choices, ", "));
        return word;
    }

    std::int64_t integer(std::size_t i, std::string_view what, std::int64_t lowest, std::int64_t highest) const {
        const std::int64_t value = detail::parse_count(words_[i]).value_or(-1);
        if (value < lowest || value > highest)
            fail(what, " must be a whole number from ", lowest, " to ", highest, ", but is ", detail::shown(words_[i]));
        return value;
    }

    void read_banner() {
        if (!advance() || (keyword(0) != "%%matrixmarket" && keyword(0) != "%matrixmarket"))
            fail("the file does not begin with %%MatrixMarket");
        expect_words(5, "%%MatrixMarket matrix FORMAT FIELD SYMMETRY");
        choice(1, {"matrix"});
        coordinate_ = choice(2, {"coordinate", "array"}) == "coordinate";
        const std::string field = choice(3, {"real", "double", "integer", "unsigned-integer", "complex", "pattern"});
        pattern_ = field == "pattern";
        matrix_.is_complex = field == "complex";
        if (matrix_.is_complex && dtype_ && !tx::detail::is_complex(*dtype_))
            fail("'complex' is not supported in ", *dtype_, "; read the file in a complex type");
        const std::string symmetry = choice(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
        mirror_ = symmetry == "general" ? 0 : symmetry == "skew-symmetric" ? -1 : 1;
        hermitian_ = symmetry == "hermitian";
        if (pattern_ && !coordinate_) fail("a pattern needs the coordinate format");
    }

    /// The value that the line ends with, after so many other words.
    std::complex<double> value_after(std::size_t first) const {
        const bool doubles = dtype_ && tx::detail::has_doubles(*dtype_);
        const auto part = [&](std::size_t i) { return doubles ? real<double>(words_[i]) : real(words_[i]); };
        return {part(first), matrix_.is_complex ? part(first + 1) : 0};
    }

    void add(std::int64_t row, std::int64_t column, std::complex<double> value, double mirror) {
        if (hermitian_ && row == column && value.imag() != 0) fail("a Hermitian matrix has a real diagonal");
        matrix_.row_indices.push_back(static_cast<std::int32_t>(row));
        matrix_.column_indices.push_back(static_cast<std::int32_t>(column));
        matrix_.parts.push_back(value.real());
        if (matrix_.is_complex) matrix_.parts.push_back(value.imag());
        if (mirror != 0 && row != column) add(column, row, mirror * (hermitian_ ? std::conj(value) : value), 0);
    }

    void read_coordinates() {
        const std::int64_t count = integer(2, "the number of entries", 0, INT32_MAX);
        bool above = false;
        bool below = false;
        for (std::int64_t k = 0; k < count; ++k) {
            if (!advance()) fail("the file ends after ", k, " of its ", count, " entries");
            if (matrix_.is_complex) {
                expect_words(4, "a row, a column, a real part and an imaginary part");
            } else {
                expect_words(pattern_ ? 2 : 3, pattern_ ? "a row and a column" : "a row, a column and a value");
            }
            const std::int64_t row = integer(0, "the row", 1, matrix_.rows) - 1;
            const std::int64_t column = integer(1, "the column", 1, matrix_.columns) - 1;
            const std::complex<double> value = pattern_ ? 1 : value_after(2);
            above |= row < column;
            below |= row > column;
            // Mirroring both halves would silently double the matrix.
            if (mirror_ != 0 && above && below) fail("a symmetric file must list only one side of the diagonal");
            if (mirror_ < 0 && row == column && value != 0.0) fail("a skew-symmetric matrix has a zero diagonal");
            add(row, column, value, mirror_);
        }
    }

    void read_array() {
        for (std::int64_t column = 0; column < matrix_.columns && matrix_.rows > 0; ++column) {
            const std::int64_t first = mirror_ == 0 ? 0 : column + (mirror_ < 0 ? 1 : 0);
            for (std::int64_t row = first; row < matrix_.rows; ++row) {
                if (!advance()) fail("the file ends before row ", row + 1, " of column ", column + 1);
                expect_words(matrix_.is_complex ? 2 : 1,
                             matrix_.is_complex ? "a real and an imaginary part" : "one value");
                if (const std::complex<double> value = value_after(0); value != 0.0) add(row, column, value, mirror_);
            }
        }
    }

    std::vector<std::string_view> words_;
    bool coordinate_ = false;
    bool pattern_ = false;
    /// What an entry is multiplied by across the diagonal, or 0 if the file lists both halves.
    double mirror_ = 0;
    /// Whether it is also conjugated.
    bool hermitian_ = false;
    std::optional<DType> dtype_;
    AnyTriplets matrix_;
};

} // namespace

AnyTriplets read_any_matrix_market(const std::string& path, std::optional<DType> dtype) {
    return MarketReader(path, dtype).read();
}

Triplets read_matrix_market(const std::string& path) {
    AnyTriplets file = read_any_matrix_market(path, DType::float32);
    return {file.rows,
            file.columns,
            std::move(file.row_indices),
            std::move(file.column_indices),
            {file.parts.begin(), file.parts.end()}};
}

} // namespace tx::io
