#include <texelate/io/detail/column_checks.hpp>

#include <texelate/core/text.hpp>
#include <texelate/io/detail/cell.hpp>

#include <charconv>
#include <numeric>

namespace tx::io::detail {
namespace {

std::string two_digits(double value) {
    char text[32];
    const char* const end = std::to_chars(text, text + sizeof text, value, std::chars_format::scientific, 1).ptr;
    return to_text(parse_real({text, end}).value_or(value));
}

bool row_loses_digits(std::span<const double> row) {
    // Nearly every row shows by its ends that its values lie well apart.
    if (row.size() < 2 || std::abs(row.front() - row.back()) > std::abs(row.front()) / 256) return false;
    if (row.front() == 0) return false;
    Moments moments;
    for (const double value : row) moments.add(value);
    return moments.loses_digits();
}

/// "id", "sample_id", "ID number" or "PassengerId", but not "acid".
bool is_id_name(std::string_view name) {
    std::string words = " ";
    for (const char c : name) {
        if (c == 'I' && words.back() >= 'a' && words.back() <= 'z') words += ' ';
        words += std::string_view("_.-#").find(c) == std::string_view::npos ? c : ' ';
    }
    return (lowercase(words) + ' ').find(" id ") != std::string::npos;
}

/// Whether a column counts its rows, or is called an id and holds whole numbers.
bool holds_ids(std::string_view name, const ColumnSummary& column) {
    const std::vector<double>& head = column.head;
    if (head.size() < 2 || std::any_of(head.begin(), head.end(), [](double x) { return x != std::floor(x); }))
        return false;
    if (is_id_name(name)) return true;
    std::vector<double> sorted = head;
    std::sort(sorted.begin(), sorted.end());
    if (std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end()) return false;
    // Each rule asks for enough rows that measurements seldom meet it by chance.
    const double rows = static_cast<double>(head.size()), range = sorted.back() - sorted.front() + 1;
    if (std::is_sorted(head.begin(), head.end()) || std::is_sorted(head.rbegin(), head.rend()))
        return (rows >= 5 && range == rows) || (rows >= 20 && range <= 2 * rows);
    // Shuffled, n running numbers keep their variance.
    const double n = column.all.count;
    return n >= 12 && std::abs(12 * column.all.variance() / (n * n - 1) - 1) < 1e-9;
}

} // namespace

ColumnChecks::ColumnChecks(const ReadOptions& options)
    : ids_(options.columns.empty()), totals_(options.skip_footer != 0),
      skipped_footer_(options.skip_footer.value_or(0)) {}

std::span<double> ColumnChecks::held(std::int64_t row) {
    return std::span(held_).subspan(row % 2 * columns_.size(), columns_.size());
}

void ColumnChecks::add(std::span<const double> row) {
    if (columns_.empty()) {
        if (positions_.empty()) {
            positions_.resize(std::min(row.size(), most_columns));
            std::iota(positions_.begin(), positions_.end(), 0);
        }
        positions_.resize(std::min(positions_.size(), most_columns));
        columns_.resize(positions_.size());
        held_.resize(2 * positions_.size());
        head_rows_ = std::min<std::int64_t>(1000, 4 * most_columns / positions_.size());
    }
    if (std::all_of(positions_.begin(), positions_.end(), [&](std::int64_t i) { return std::isnan(row[i]); })) return;
    if (rows_ - summarised_ == 2) summarise_next();
    std::transform(positions_.begin(), positions_.end(), held(rows_++).begin(), [&](std::int64_t i) { return row[i]; });
}

void ColumnChecks::summarise_next() {
    const std::span<const double> row = held(summarised_);
    for (std::size_t i = 0; i < row.size(); ++i) columns_[i].all.add(row[i]);
    flattened_rows_ += row_loses_digits(row);
    if (summarised_++ >= head_rows_) return;
    for (std::size_t i = 0; i < row.size(); ++i)
        if (std::isfinite(row[i])) columns_[i].head.push_back(row[i]);
}

void ColumnChecks::pass_over() {
    head_rows_ = std::min(head_rows_, rows_);
    totals_ = false;
}

std::string ColumnChecks::check_totals(bool footer) {
    for (; summarised_ < rows_; summarise_next()) {
        const char* const last = totals_ ? totals_in(held(rows_ - 1), columns_) : nullptr;
        const char* const first = last ? totals_in(held(summarised_), columns_) : nullptr;
        if (!first) continue;
        const std::int64_t count = rows_ - summarised_;
        const char* const them = count == 1 ? "it" : "them";
        return concat(count == 1 ? "the last row holds the " : "the last two rows hold the ",
                      std::string_view(first) == last ? last : "sums and means", " of the rows above, yet ",
                      count == 1 ? "is" : "are", " read as data; ",
                      footer ? concat("--skip-footer ", skipped_footer_ + count, " leaves ", them, " out")
                             : concat("save the file without ", them));
    }
    return {};
}

void ColumnChecks::finish(const std::string& file, const std::vector<std::string>& names, bool footer,
                          std::vector<std::string>& notes) {
    const auto note = [&](const auto&... pieces) { notes.push_back(concat(file, ": ", pieces...)); };
    if (const std::string totals = check_totals(footer); !totals.empty()) note(totals);

    std::vector<std::string> ids, rounded;
    Moments first_rounded;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::string name = names.empty() ? concat(positions_[i] + 1) : names[positions_[i]];
        if (ids_ && holds_ids(name, columns_[i])) ids.push_back(name);
        if (!columns_[i].all.loses_digits()) continue;
        if (rounded.empty()) first_rounded = columns_[i].all;
        rounded.push_back(name);
    }
    // Where every column counts, the counting is the data.
    if (!ids.empty() && ids.size() < columns_.size())
        note("running numbers or ids are read as data in ", name_list(ids), "; to leave ",
             ids.size() > 1 ? "one" : "them", " out, give --ignore ", shown(ids[0]));
    if (!rounded.empty()) {
        note("digits are lost in ", rounded.size() > 1 ? "columns " : "column ", name_list(rounded),
             ": rounding to float32 moves ", rounded.size() > 1 ? "the first's" : "its", " values by about ",
             two_digits(first_rounded.rounding()), ", and their standard deviation is only ",
             two_digits(std::sqrt(first_rounded.variance())), "; subtract an offset such as ", first_rounded.origin,
             " from them first");
    } else if (flattened_rows_ > 0 && 2 * flattened_rows_ >= summarised_) {
        note("digits are lost along the rows: rounding to float32 is large beside the differences within a row; ",
             "subtract an offset from each row first");
    }
}

} // namespace tx::io::detail
