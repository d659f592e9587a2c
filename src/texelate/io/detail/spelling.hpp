// Numbers that are spelled as something else: TRUE and FALSE, percentages, amounts of money, dates and times.
#pragma once

#include <texelate/io/detail/cell.hpp>
#include <texelate/io/read.hpp>

namespace tx::io::detail {

/// How one column spells its numbers. Its cells may leave the decimal mark or the order of a date open, so they are
/// observed until one of them settles that, and only then read.
class Spelling {
public:
    /// What the options state is not left open.
    explicit Spelling(const ReadOptions& options) : decimal_(options.decimal), order_(options.date_order) {}

    /// Looks at a cell that is not missing, and returns whether it is a number in some spelling.
    bool observe(std::string_view cell);
    /// Whether further cells could change nothing.
    bool settled() const { return second_.has_value() && !unit_.empty(); }
    /// Ends the observing. `decimal` is what the file's other columns show, if anything. Returns why the cells cannot
    /// be read, or "".
    std::string settle(std::optional<char> decimal = {});

    /// Whether it has met numbers, and all of them plain.
    bool is_plain() const { return seen_ && unit_.empty(); }
    bool holds_dates() const { return unit_ == "a date"; }
    /// A cell's value; a date is in days since 1970 began, and a time of day a share of the day. Throws an
    /// ArgumentError that says why it has none.
    double value(std::string_view cell);

private:
    struct Amount {
        double value = 0;
        /// What a message calls it; empty for a bare number.
        std::string unit{};
    };
    /// The second reading has a decimal comma, or the month before the day.
    std::optional<Amount> read(std::string_view cell, bool second) const;

    std::optional<char> decimal_;
    DateOrder order_;
    std::optional<bool> second_;
    bool seen_ = false;
    std::string unit_;
    /// The first cell whose two readings differ.
    std::string doubtful_;
};

/// Days since 1970 began as "2024-01-31", and with the time if `timed` and it is not midnight.
std::string date_text(double days, bool timed = false);

} // namespace tx::io::detail
