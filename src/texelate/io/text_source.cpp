#include <texelate/io/detail/text_source.hpp>

#include <fast_float/fast_float.h>

#include <limits>
#include <utility>

namespace tx::io::detail {

NumberReader::NumberReader(NumberStyle style, std::vector<std::string> missing)
    : style_(style), missing_(std::move(missing)), markers_(missing_numbers(missing_, style)) {}

std::optional<double> NumberReader::read(std::string_view cell, const Lines& lines, std::int64_t column,
                                         std::vector<std::string>& notes) {
    if (is_missing(cell, missing_)) return NAN;
    const std::string plain = plain_number(cell, style_);
    double exact = 0;
    const auto [end, error] = fast_float::from_chars(plain.data(), plain.data() + plain.size(), exact);
    if (error == std::errc::invalid_argument || end != plain.data() + plain.size()) return std::nullopt;
    if (std::find(markers_.begin(), markers_.end(), exact) != markers_.end()) return NAN;
    auto value = static_cast<float>(exact);
    if (between_floats(exact)) {
        fast_float::from_chars(plain.data(), end, value);
        if (value != static_cast<float>(exact)) exact = std::nextafter(exact, double{value});
    }

    const auto place = [&] { return concat(", column ", column + 1, ": ", shown(cell)); };
    const float size = std::abs(value);
    const auto has_digits = [&] { return plain.find_first_of("123456789") < plain.find_first_of("eE"); };
    if (std::isinf(value) && has_digits())
        lines.fail_at(lines.number(), place(), " is too large for float32, which ends at 3.4e38; rescale the column");
    if (!noted_tiny_ && size < std::numeric_limits<float>::min() && has_digits()) {
        notes.push_back(
            lines.at(lines.number(), place(), " is too small for float32; values below 1.2e-38 count as 0"));
        noted_tiny_ = true;
    }
    if (!noted_rounded_ && size >= 0x1p24f && plain.find_first_not_of("-0123456789") == std::string::npos &&
        exact != value) {
        notes.push_back(lines.at(lines.number(), place(), " is rounded to float32, which keeps about 7 digits"));
        noted_rounded_ = true;
    }
    return exact;
}

TextSource::TextSource(Lines lines, const ReadOptions& options)
    : FileSource(lines.input(), options), lines_(std::move(lines)), start_(lines_.mark()),
      numbers_({options.decimal.value_or('.'), options.decimal.has_value()}, options.missing) {}

double TextSource::number(std::string_view cell, std::int64_t column) {
    const std::optional<double> value = numbers_.read(cell, lines_, column, header_.notes);
    if (!value) lines_.fail_at(lines_.number(), ", column ", column + 1, ": ", shown(cell), " is not a number");
    return *value;
}

bool TextSource::read_all(std::int64_t count, Tile& tile) {
    clear_tile(tile, all().text.size());
    const std::int64_t width = all().columns();
    for (; tile.rows < count; ++tile.rows, ++row_) {
        values_.assign(width, 0);
        if (!read_row(values_.data(), tile)) {
            if (rows_ && *rows_ != row_) lines_.fail("the file ends after ", row_, " rows, but should have ", *rows_);
            if (row_ == 0) input_.fail("there are no rows of data");
            rows_ = row_;
            break;
        }
        tile.storage.insert(tile.storage.end(), values_.begin(), values_.end());
        if (row_ < checked_rows_ || !checks_) continue;
        checks_->add(values_);
        ++checked_rows_;
    }
    if (rows_ == checked_rows_ && checks_) std::exchange(checks_, std::nullopt)->finish(input_, header_, true);
    tile.values = tile.storage;
    return tile.rows > 0;
}

void TextSource::skip(std::int64_t count) {
    const std::int64_t step = std::max<std::int64_t>(1, (1 << 14) / all().columns());
    for (Tile tile; count > 0 && read_all(std::min(count, step), tile);) count -= tile.rows;
}

void TextSource::seek(std::int64_t row) {
    row_ = row >= sought_row_ ? sought_row_ : 0;
    lines_.seek(row_ > 0 ? sought_ : start_);
    if (row == row_) return;
    skip(row - row_);
    sought_row_ = row_;
    sought_ = lines_.mark();
}

void TextSource::read_through() {
    const Lines::Mark mark = lines_.mark();
    const std::int64_t row = row_;
    skip(INT64_MAX);
    lines_.seek(mark);
    row_ = row;
}

std::int64_t TextSource::rows() {
    if (!rows_) read_through();
    return *rows_;
}

void TextSource::complete_notes() {
    if (checks_) read_through();
}

std::int64_t TextSource::estimated_rows() {
    if (rows_) return *rows_;
    // The lines in the first few megabytes stand for the rest, with a margin so that a vector seldom has to grow.
    const Lines::Mark mark = lines_.mark();
    lines_.seek(start_);
    double count = 0;
    for (std::string_view line; lines_.mark().offset < start_.offset + (4 << 20) && lines_.next(line);)
        count += std::ssize(line) + 1 >= columns();
    const auto seen = static_cast<double>(lines_.mark().offset - start_.offset);
    const auto rest = static_cast<double>(lines_.end() - lines_.mark().offset);
    lines_.seek(mark);
    return static_cast<std::int64_t>(count + 1.25 * count * rest / std::max(seen, 1.0));
}

} // namespace tx::io::detail
