// Tells a row of totals from a row of data by arithmetic. A total may be rounded, so it only has to lie close to the
// sum or the mean, and an ordinary value can do that too. The row counts as totals when its cells together are too
// close for chance.
#include <texelate/io/detail/column_checks.hpp>

namespace tx::io::detail {
namespace {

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

} // namespace

const char* totals_in(std::span<const double> row, std::span<const ColumnSummary> columns) {
    int sums = 0, means = 0, misses = 0, loose = 0;
    double evidence = 0; // In powers of ten.
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!std::isfinite(row[i]) || columns[i].all.count < 2) continue;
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

} // namespace tx::io::detail
