// Watches the rows of a file go by, in float64, for what reads without an error and is still likely to spoil a result:
// digits that float32 drops, a column of ids, and last rows that hold totals.
#pragma once

#include <texelate/io/detail/input.hpp>
#include <texelate/io/detail/precision.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace tx::io::detail {

/// Sums over the finite ones of some values. They are measured from the first, which keeps a small spread.
struct Moments {
    double count = 0;
    double origin = 0;
    double offsets = 0;
    double squares = 0;
    double rounding_squares = 0;

    void add(double value) {
        if (!std::isfinite(value)) return;
        if (count == 0) origin = value;
        const double offset = value - origin, rounding = value - static_cast<float>(value);
        count += 1;
        offsets += offset;
        squares += offset * offset;
        rounding_squares += rounding * rounding;
    }

    double mean() const { return origin + offsets / count; }
    double variance() const { return std::max(0.0, squares / count - offsets / count * (offsets / count)); }
    /// The root mean square of what rounding to float32 changes.
    double rounding() const { return std::sqrt(rounding_squares / count); }
    /// Whether that is more than a thousandth of the standard deviation.
    bool loses_digits() const {
        // Values that differ only as 0.1 + 0.2 does from 0.3 are meant to be equal.
        const double deviation = std::sqrt(variance());
        return count > 1 && deviation > 1e-15 * std::abs(origin) && rounding() > deviation / 1000;
    }
};

/// What is kept of a column.
struct ColumnSummary {
    Moments all;
    /// The finite values among its first rows.
    std::vector<double> head;
};

class ColumnChecks {
public:
    /// Later columns are not looked at.
    static constexpr std::size_t most_columns = 1 << 16;

    explicit ColumnChecks(const ReadOptions& options);

    /// Looks only at these columns, instead of at all. Call it before add().
    void choose(std::vector<std::int64_t> positions) { positions_ = std::move(positions); }
    /// Takes the next row, with NaN for what is missing.
    void add(std::span<const double> row);
    /// Says that some rows are passed over here, so that the totals cannot be known.
    void pass_over();
    /// Looks for nothing but lost digits.
    void only_rounding() { ids_ = totals_ = false; }

    /// Adds notes to the header of the columns that were looked at, after the last row. If it has no names, columns go
    /// by their positions. `footer` says whether --skip-footer applies to the file.
    void finish(const Input& input, Table& header, bool footer);

private:
    /// One of the last two rows, which are held back from the summaries in case they are totals.
    std::span<double> held(std::int64_t row);
    void summarise_next();
    /// Summarises the held rows that are not totals, and returns a note on the others.
    std::string check_totals(bool footer);

    Precision precision_;
    bool ids_;
    bool totals_;
    std::int64_t skipped_footer_;

    std::vector<std::int64_t> positions_;
    std::vector<ColumnSummary> columns_;
    std::vector<double> held_;
    std::int64_t rows_ = 0;
    std::int64_t summarised_ = 0;
    std::int64_t head_rows_ = 0;
    /// The rows that lose the differences among their own values. A few do so by chance.
    std::int64_t flattened_rows_ = 0;
};

} // namespace tx::io::detail
