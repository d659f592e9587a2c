#include <texelate/io/detail/text_source.hpp>

#include <charconv>
#include <utility>

namespace tx::io::detail {
namespace {

/// Whether plain digits spell exactly this whole number.
bool spells(std::string_view digits, double whole) {
    char text[320];
    const char* const end = std::to_chars(text, text + sizeof text, whole, std::chars_format::fixed, 0).ptr;
    return digits.substr(digits.find_first_not_of("-0")) == std::string_view(text, end);
}

} // namespace

TextSource::TextSource(Lines lines, const ReadOptions& options, std::optional<NumberStyle> style)
    : FileSource(lines.input(), options), lines_(std::move(lines)), start_(lines_.mark()),
      style_(style.value_or(NumberStyle{options.decimal.value_or('.'), options.decimal.has_value()})),
      missing_(options.missing), markers_(missing_numbers(missing_, style_)) {}

std::optional<double> TextSource::try_number(std::string_view cell, std::int64_t column) {
    if (is_missing(cell, missing_)) return NAN;
    const std::string plain = plain_number(cell, style_);
    double exact = 0;
    if (!parse_plain(plain, exact)) return std::nullopt;
    if (std::find(markers_.begin(), markers_.end(), exact) != markers_.end()) return NAN;
    if (!precision_.doubles()) exact = toward_nearest_float(exact, plain);
    const double size = precision_.size_of(exact);

    const auto about = [&](const auto&... what) {
        return lines_.at(lines_.number(), ", column ", column + 1, ": ", shown(cell), " is ", what...);
    };
    const auto has_digits = [&] { return plain.find_first_of("123456789") < plain.find_first_of("eE"); };
    const auto is_whole = [&] { return plain.find_first_not_of("-0123456789") == std::string::npos; };
    if (std::isinf(size) && has_digits())
        throw FileError(
            about(precision_.too_large(), precision_.advice_or(std::isfinite(exact)), "rescale the column"));
    if (size < precision_.least_normal() && has_digits() && !std::exchange(noted_tiny_, true))
        header_.notes.push_back(about(precision_.too_small(), precision_.advice(std::isnormal(exact))));
    if (!noted_rounded_ && size >= precision_.whole_limit() && is_whole() && !spells(plain, size)) {
        header_.notes.push_back(about(precision_.rounded(), precision_.advice()));
        noted_rounded_ = true;
    }
    return exact;
}

double TextSource::number(std::string_view cell, std::int64_t column) {
    const std::optional<double> value = try_number(cell, column);
    if (!value) lines_.fail_at(lines_.number(), ", column ", column + 1, ": ", shown(cell), " is not a number");
    return *value;
}

bool TextSource::read_all(std::int64_t count, Tile& tile) {
    precision_.doubles() ? read_rows<double>(count, tile) : read_rows<float>(count, tile);
    return tile.rows > 0;
}

template <class Real> void TextSource::read_rows(std::int64_t count, Tile& tile) {
    clear_tile(tile, all().text.size());
    TileNumbers<Real>& numbers = tile.numbers<Real>();
    const std::int64_t width = all().columns();
    for (; tile.rows < count; ++tile.rows, ++row_) {
        values_.assign(width, 0);
        if (!read_row(values_.data(), tile)) {
            if (rows_ && *rows_ != row_) lines_.fail("the file ends after ", row_, " rows, but should have ", *rows_);
            if (row_ == 0) input_.fail("there are no rows of data");
            rows_ = row_;
            break;
        }
        numbers.storage.insert(numbers.storage.end(), values_.begin(), values_.end());
        if (row_ < checked_rows_ || !checks_ || width == 0) continue;
        checks_->add(values_);
        ++checked_rows_;
    }
    if (rows_ == checked_rows_ && checks_) std::exchange(checks_, std::nullopt)->finish(input_, header_, true);
    numbers.values = numbers.storage;
}

void TextSource::skip(std::int64_t count) {
    const std::int64_t step = std::max<std::int64_t>(1, (1 << 14) / (all().columns() + 1));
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
