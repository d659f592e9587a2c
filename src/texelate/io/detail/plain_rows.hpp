// The quick way through a CSV file. Nearly all lines are plain: one row of ordinary numbers and simple text. Several
// threads parse the buffered lines ahead as if they were, and mark those that need the careful way instead.
#pragma once

#include <texelate/io/detail/text_source.hpp>

#include <fast_float/fast_float.h>

#include <future>
#include <thread>

namespace tx::io::detail {

/// Reads a number of at most 15 digits with no exponent, with less set-up than fast_float needs. Both round correctly,
/// so they agree.
inline bool short_number(Fields& fields, char decimal, double& value) {
    static constexpr double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char* const end = fields.end;
    if (fields.at == end) return false;
    const bool negative = *fields.at == '-';
    const char* at = fields.at + negative;
    std::uint64_t digits = 0;
    const auto read_digits = [&] {
        const char* const first = at;
        for (; at != end && static_cast<unsigned char>(*at - '0') < 10; ++at) digits = digits * 10 + (*at - '0');
        return at - first;
    };
    const std::ptrdiff_t whole = read_digits();
    std::ptrdiff_t places = 0;
    if (at != end && *at == decimal) {
        ++at;
        places = read_digits();
    }
    if (whole == 0 || whole > 7 || whole + places > 15 || (at != end && (*at == 'e' || *at == 'E'))) return false;
    // Both operands are exact, so the quotient is the nearest double.
    const auto bits =
        std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(digits)) / powers[places]);
    value = std::bit_cast<double>(bits | static_cast<std::uint64_t>(negative) << 63);
    fields.at = at;
    return true;
}

class PlainRows {
public:
    /// The layout's columns have their roles, and it must outlive this.
    PlainRows(const Layout& layout, const Table& header, Precision precision, std::vector<double> markers,
              bool weighted)
        : layout_(layout), precision_(precision), markers_(std::move(markers)), weighted_(weighted),
          numbers_(header.names.size() + weighted_), texts_(header.text.size()) {}

    /// Does what TextSource::read_row does for the line that `lines` has just given, or returns false if the line is
    /// not plain.
    bool take(Lines& lines, std::string_view line, double* values, Tile& tile, std::vector<std::string>& notes) {
        if (layout_.style.decimal == layout_.delimiter) return false;
        if (lines.number() < first_line_ || lines.number() >= first_line_ + std::ssize(plain_))
            parse_ahead(lines, line);
        const auto row = static_cast<std::size_t>(lines.number() - first_line_);
        if (!plain_[row]) return false;
        std::copy_n(&values_[row * numbers_], numbers_ - weighted_, values);
        if (weighted_) tile.weights.push_back(static_cast<float>(values_[(row + 1) * numbers_ - 1]));
        for (std::size_t i = 0; i < texts_; ++i) {
            const Piece piece = pieces_[row * texts_ + i];
            tile.text[i].push_back(lines.input().decode(trimmed(line.substr(piece.start, piece.size)), notes));
        }
        return true;
    }

private:
    /// Part of a line.
    struct Piece {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    void parse_ahead(Lines& lines, std::string_view line) {
        first_line_ = lines.number();
        lines_.assign(1, line);
        lines.peek((1 << 19) / layout_.columns.size(), lines_);
        const std::size_t rows = lines_.size();
        plain_.resize(rows);
        values_.resize(rows * numbers_);
        pieces_.resize(rows * texts_);

        // Beyond four threads, reading the file and finding its lines take most of the time.
        static const std::size_t cores = std::clamp(std::thread::hardware_concurrency(), 1u, 4u);
        const std::size_t threads = std::min(cores, 1 + rows * layout_.columns.size() / 10'000);
        const auto parse_share = [&](std::size_t share) {
            for (std::size_t row = rows * share / threads; row < rows * (share + 1) / threads; ++row)
                plain_[row] = parse(lines, row);
        };
        std::vector<std::future<void>> helpers;
        for (std::size_t share = 1; share < threads; ++share) helpers.push_back(std::async(parse_share, share));
        parse_share(0);
        for (std::future<void>& helper : helpers) helper.get();
    }

    bool parse(Lines& lines, std::size_t row) {
        Fields fields(lines, layout_.delimiter, lines_[row]);
        double* const values = &values_[row * numbers_];
        for (const Column& column : layout_.columns) {
            if (!fields.more) return false;
            const bool quoted = fields.at != fields.end && *fields.at == '"';
            const char* const start = fields.at += quoted;
            if (column.role == Column::Role::number) {
                if (!parse_number(fields, values[column.slot])) return false;
            } else if (column.role == Column::Role::weight) {
                if (!parse_number(fields, values[numbers_ - 1]) ||
                    !valid_weight(static_cast<float>(values[numbers_ - 1])))
                    return false;
            } else {
                while (quoted ? fields.at != fields.end && *fields.at != '"' : !fields.ends_field(fields.at))
                    ++fields.at;
                if (column.role == Column::Role::text)
                    pieces_[row * texts_ + column.slot] = {static_cast<std::uint32_t>(start - lines_[row].data()),
                                                           static_cast<std::uint32_t>(fields.at - start)};
            }
            if (quoted && (fields.at == fields.end || *fields.at++ != '"')) return false;
            if (!fields.ends_field(fields.at)) return false;
            fields.finish(fields.at);
        }
        for (const double marker : markers_) {
            if (weighted_ && values[numbers_ - 1] == marker) return false;
            std::replace(values, values + numbers_, marker, double{NAN});
        }
        return fields.at == fields.end;
    }

    bool parse_number(Fields& fields, double& value) const {
        const char* const start = fields.at;
        if (short_number(fields, layout_.style.decimal, value)) return !between_floats(value);
        const fast_float::parse_options format(fast_float::chars_format::general, layout_.style.decimal);
        const auto [stop, error] = fast_float::from_chars_advanced(start, fields.end, value, format);
        if (error != std::errc{}) {
            // The field is empty or NA, or else the caller finds that it does not end here.
            value = NAN;
            if (std::string_view(start, fields.end - start).starts_with("NA")) fields.at += 2;
            return true;
        }
        fields.at = stop;
        if (between_floats(value)) return false;
        // What the table's type may not hold deserves an error or a note.
        const double size = precision_.size_of(value);
        if (size >= precision_.least_normal() && size < precision_.whole_limit()) return true;
        if (size >= precision_.least_normal() && std::isfinite(size))
            return std::any_of(start + 1, stop, [](char c) { return c < '0' || c > '9'; });
        return std::none_of(start, stop, [](char c) { return c > '0' && c <= '9'; });
    }

    const Layout& layout_;
    Precision precision_;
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
