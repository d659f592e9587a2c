#include <texelate/io/detail/column_checks.hpp>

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

/// The place of a number's last digit: 0.01 for 2.75, and 100 for 4500.
double last_place(double value) {
    if (value == 0) return 1;
    double place = std::pow(10.0, std::floor(std::log10(std::abs(value))));
    for (int digits = 0; digits < 12; ++digits, place /= 10) {
        const double units = value / place;
        if (std::abs(units - std::round(units)) < 1e-14 * std::abs(units)) break;
    }
    return place;
}

/// How one cell compares with the sum and the mean of its column.
struct TotalMatch {
    enum class With { nothing, sum, mean } with = With::nothing;
    /// Roughly how likely an ordinary value is to match as well.
    double chance = 1;
    /// Whether it matches only if the values above it were rounded after they had been added up.
    bool loose = false;
};

TotalMatch match_total(double value, const ColumnSummary& column) {
    // Zeros before the point may be from rounding, but not to fewer than three digits.
    const double place = std::min(last_place(value), std::max(1.0, std::abs(value) / 100));
    double step = std::min(place, 1.0); // The last place of the values above.
    for (std::size_t i = 0; i < std::min<std::size_t>(column.head.size(), 16); ++i)
        step = std::min(step, last_place(column.head[i]));
    const double count = column.all.count, mean = column.all.mean();
    const double deviation = std::max(std::sqrt(column.all.variance()), step);
    // A value that the column often has, such as a 0 or the middle of a scale, shows nothing.
    const auto repeats = static_cast<double>(std::count(column.head.begin(), column.head.end(), value));
    const double share = repeats / std::max(1.0, static_cast<double>(column.head.size()));

    TotalMatch best;
    for (const auto with : {TotalMatch::With::mean, TotalMatch::With::sum}) {
        const double terms = with == TotalMatch::With::sum ? count : 1, total = mean * terms;
        const double miss = std::abs(value - total), size = std::abs(total) + deviation;
        // The total may have been worked out in float32.
        const double tolerance = place / 2 + 1e-6 * size;
        if (miss > tolerance + std::min(step * terms / std::sqrt(count), size / 50)) continue;
        // The width of the window that was hit, times a density with heavy tails.
        const double window = std::max(2 * miss, step * terms / count), far = (total - mean) / deviation;
        double chance = std::max(share, window / (2.5 * deviation * (1 + far * far)));
        if (chance > 1 || (repeats > 1 && share >= 0.05)) chance = 1;
        if (best.with == TotalMatch::With::nothing || chance < best.chance) best = {with, chance, miss > tolerance};
    }
    return best;
}

/// "sums", "means" or "sums and means" if a row holds those of the columns, and null if chance could explain it. A
/// total may be rounded, so it only has to lie close to the sum or the mean, and an ordinary value can do that too. The
/// row counts as totals when its cells together are too close for chance.
const char* totals_in(std::span<const double> row, std::span<const ColumnSummary> columns) {
    int sums = 0, means = 0, misses = 0, loose = 0;
    double evidence = 0; // In powers of ten.
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!std::isfinite(row[i]) || columns[i].all.count < 2 || std::isinf(columns[i].all.squares)) continue;
        const TotalMatch match = match_total(row[i], columns[i]);
        // A row of totals may have a ratio or a count among them.
        misses += match.with == TotalMatch::With::nothing;
        if (match.chance == 1) continue;
        ++(match.with == TotalMatch::With::sum ? sums : means);
        loose += match.loose;
        evidence -= std::log10(match.chance);
    }
    if (sums + means < misses || (sums + means == 1 && loose == 1)) return nullptr;
    // Ordinary values lie near their mean far more often than near their sum.
    if (evidence - misses < (means == 0 ? 2 : 3)) return nullptr;
    return means == 0 ? "sums" : sums == 0 ? "means" : "sums and means";
}

} // namespace

ColumnChecks::ColumnChecks(const ReadOptions& options)
    : precision_(options), ids_(options.columns.empty()), totals_(options.skip_footer != 0),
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
    flattened_rows_ += !precision_.doubles() && row_loses_digits(row);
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

void ColumnChecks::finish(const Input& input, Table& header, bool footer) {
    const auto note = [&](const auto&... pieces) { header.notes.push_back(input.about(pieces...)); };
    if (const std::string totals = check_totals(footer); !totals.empty()) note(totals);

    std::vector<std::string> ids, rounded;
    Moments first_rounded;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::string name = header.names.empty() ? concat(i + 1) : header.names[i];
        if (ids_ && holds_ids(name, columns_[i])) ids.push_back(name);
        if (precision_.doubles() || !columns_[i].all.loses_digits()) continue;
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
             two_digits(std::sqrt(first_rounded.variance())), precision_.advice_or(), "subtract an offset such as ",
             first_rounded.origin, " from them first");
    } else if (flattened_rows_ > 0 && 2 * flattened_rows_ >= summarised_) {
        note("digits are lost along the rows: rounding to float32 is large beside the differences within a row",
             precision_.advice_or(), "subtract an offset from each row first");
    }
}

} // namespace tx::io::detail
