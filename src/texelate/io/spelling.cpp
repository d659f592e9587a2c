#include <texelate/io/detail/spelling.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <chrono>
#include <cmath>

namespace tx::io {
namespace detail {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Takes up to `most` digits from the front of the text; -1 if there are none.
int take_digits(std::string_view& text, std::size_t most) {
    const std::size_t count = std::min({text.find_first_not_of(decimal_digits), text.size(), most});
    const auto value = parse_count(text.substr(0, count));
    text.remove_prefix(count);
    return static_cast<int>(value.value_or(-1));
}

bool take_word(std::string_view& text, std::string_view word) {
    if (!text.starts_with(word)) return false;
    text = trimmed(text.substr(word.size()));
    return true;
}

/// "13:45", "1:45:30.5 pm" or "13:45:30+02:00" as a share of the day in UTC.
std::optional<double> time_of_day(std::string_view text) {
    int hours = take_digits(text, 2);
    const int minutes = take_word(text, ":") ? take_digits(text, 2) : -1;
    double seconds = 0;
    if (take_word(text, ":")) {
        const std::string_view part = text.substr(0, text.find_first_not_of("0123456789.,"));
        seconds = parse_real(part, {part.find(',') == std::string_view::npos ? '.' : ','}).value_or(-1);
        text.remove_prefix(part.size());
    }
    if (hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || seconds < 0 || seconds >= 61) return std::nullopt;
    text = trimmed(text);
    if (const bool late = take_word(text, "pm"); late || take_word(text, "am")) {
        if (hours > 12) return std::nullopt;
        hours = hours % 12 + (late ? 12 : 0);
    }
    int zone = 0;
    for (const char* word : {"z", "utc", "gmt"}) take_word(text, word);
    if (const bool west = take_word(text, "-"); west || take_word(text, "+")) {
        const int whole = take_digits(text, 2);
        take_word(text, ":");
        if (whole < 0) return std::nullopt;
        zone = (west ? -1 : 1) * (60 * whole + std::max(take_digits(text, 2), 0));
    }
    return text.empty() ? std::optional((60.0 * (60 * hours + minutes - zone) + seconds) / 86400) : std::nullopt;
}

/// The month, from 1, of which a word is the English or German name or at least its first three letters; or 0.
int month_named(std::string_view word) {
    constexpr std::string_view names[] = {"january", "february", "march",     "april",   "may",      "june",
                                          "july",    "august",   "september", "october", "november", "december",
                                          "januar",  "februar",  "märz",      "april",   "mai",      "juni",
                                          "juli",    "august",   "september", "oktober", "november", "dezember"};
    for (int i = 0; i < 24 && word.size() >= 3; ++i)
        if (names[i].starts_with(word)) return i % 12 + 1;
    return 0;
}

/// A date in lower case, in days since 1970. `order` applies where its parts do not show their own.
std::optional<double> day_number(std::string_view text, DateOrder order) {
    std::vector<std::string_view> parts;
    int month = 0;
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view word = rest.substr(0, rest.find_first_of(" ,./-"));
        rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        if (word.size() > 2 && one_of(word.substr(word.size() - 2), {"st", "nd", "rd", "th"}) && word[0] <= '9')
            word.remove_suffix(2);
        if (word.empty() || one_of(word.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"})) continue;
        if (month == 0 && (month = month_named(word)) > 0) continue;
        if (!parse_count(word) || word.size() == 3 || word.size() > 4) return std::nullopt;
        parts.push_back(word);
    }
    const bool year_first = !parts.empty() && (parts[0].size() == 4 || order == DateOrder::ymd);
    // A month stands for its first day.
    if (parts.size() == (month > 0 ? 1 : 2) && parts[0].size() == 4 && (month > 0 || text[4] == '-'))
        parts.emplace_back("1");
    if (parts.size() != (month > 0 ? 2 : 3)) return std::nullopt;
    if (year_first) std::ranges::reverse(parts);
    if (month == 0 && !year_first && order == DateOrder::mdy) std::swap(parts[0], parts[1]);
    const auto number = [](std::string_view digits) { return static_cast<int>(parse_count(digits).value_or(0)); };
    if (month == 0) month = number(parts[1]);
    int year = number(parts.back());
    if (parts.back().size() == 2) year += year < 69 ? 2000 : 1900;
    const auto date = std::chrono::year(year) / month / number(parts[0]);
    if (parts.back().size() == 1 || month > 12 || number(parts[0]) > 31 || !date.ok()) return std::nullopt;
    return std::chrono::sys_days(date).time_since_epoch().count();
}

/// The same with a time after it, if there is one.
std::optional<double> moment(std::string_view text, DateOrder order) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return day_number(text, order);
    const std::size_t gap = text.find_last_of(" t", colon);
    if (gap == std::string_view::npos) return std::nullopt;
    const auto day = day_number(text.substr(0, gap), order), time = time_of_day(text.substr(gap + 1));
    return day && time ? std::optional(*day + *time) : std::nullopt;
}

/// Takes a percent sign or a currency from either end of the text, and returns it.
std::string take_unit(std::string_view& text) {
    for (const std::string_view unit : {"%",   "us$", "r$",  "$",   "€",   "£",   "¥",   "₹",   "₩",   "₽", "₺",
                                        "zł",  "kč",  "kr.", "kr",  "usd", "eur", "gbp", "jpy", "cny", "chf", "cad",
                                        "aud", "nzd", "inr", "brl", "mxn", "sek", "nok", "dkk", "pln", "czk", "zar"}) {
        if (text.ends_with(unit)) {
            text = trimmed(text.substr(0, text.size() - unit.size()));
        } else if (!take_word(text, unit)) {
            continue;
        }
        return unit == "%" ? "a percentage" : concat("an amount in ", unit);
    }
    return "";
}

} // namespace

std::optional<Spelling::Amount> Spelling::read(std::string_view cell, bool second) const {
    const std::string lower = lowercase(to_utf8(cell));
    std::string_view text = lower;
    if (one_of(text, {"true", "yes", "t", "y", "wahr", "ja", "vrai", "oui", "verdadero", "vero"}))
        return Amount{1, "true or false"};
    if (one_of(text, {"false", "no", "f", "n", "falsch", "nein", "faux", "non", "falso"}))
        return Amount{0, "true or false"};

    // The sign may stand on either side of a currency, and accountants use brackets for it.
    std::string unit = take_unit(text);
    const bool bracketed = text.starts_with('(') && text.ends_with(')');
    if (bracketed) text = trimmed(text.substr(1, text.size() - 2));
    const bool negative = bracketed || take_word(text, "-") || take_word(text, "−");
    if (unit.empty()) unit = take_unit(text);
    const NumberStyle style{decimal_.value_or(second ? ',' : '.'), true};
    if (const auto value = parse_real(text, style); value && !(negative && *value < 0))
        return Amount{(negative ? -*value : *value) / (unit == "a percentage" ? 100 : 1), unit};

    if (const auto time = time_of_day(lower)) return Amount{*time, "a time of day"};
    // Nobody who writes a date with points puts the month first.
    const bool month_first = second && lower.substr(0, 3).find('.') == std::string::npos;
    const DateOrder order = order_ != DateOrder::automatic ? order_ : month_first ? DateOrder::mdy : DateOrder::dmy;
    if (const auto days = moment(lower, order)) return Amount{*days, "a date"};
    return std::nullopt;
}

bool Spelling::observe(std::string_view cell) {
    const std::optional<Amount> first = read(cell, false), second = read(cell, true);
    if (!first && !second) return false;
    seen_ = true;
    if (unit_.empty()) unit_ = first ? first->unit : second->unit;
    if (!second_ && (!first || !second)) second_ = !first;
    if (first && second && first->value != second->value && doubtful_.empty()) doubtful_ = cell;
    return true;
}

std::string Spelling::settle(std::optional<char> decimal) {
    if (!second_ && decimal && !holds_dates()) second_ = decimal == ',';
    if (second_ || doubtful_.empty()) return "";
    return shown(doubtful_) + (holds_dates() ? " may have the day or the month first; give --date-order dmy or mdy"
                                             : " may have a decimal point or a decimal comma; give --decimal");
}

double Spelling::value(std::string_view cell) {
    const std::optional<Amount> amount = read(cell, second_.value_or(false));
    if (!amount)
        throw ArgumentError(shown(cell) + (read(cell, !second_.value_or(false))
                                               ? " has another decimal mark or order of day and month than cells above"
                                               : " is not a number, TRUE or FALSE, a percentage, money or a date"));
    // Beside percentages a bare 12 may mean 12% or 1200%, and beside dates anything.
    const bool fits = unit_.empty() || unit_.starts_with("an amount") || (amount->value == 0 && !holds_dates()) ||
                      (amount->value == 1 && unit_ == "true or false");
    if (amount->unit.empty() ? !fits : amount->unit != unit_)
        throw ArgumentError(concat(shown(cell), " is ", amount->unit.empty() ? "a bare number" : amount->unit,
                                   ", where another cell is ", unit_));
    return amount->value;
}

std::string date_text(double days, bool timed) {
    if (!(std::abs(days) < 2.9e6) || days < -7.1e5) return to_text(days);
    const std::chrono::sys_seconds time(std::chrono::seconds(std::llround(days * 86400)));
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    const auto seconds = static_cast<int>((time - day).count());
    char text[64];
    std::snprintf(text, sizeof text, "%04d-%02u-%02u %02d:%02d:%02d", int{date.year()}, unsigned{date.month()},
                  unsigned{date.day()}, seconds / 3600, seconds / 60 % 60, seconds % 60);
    return {text, timed && seconds > 0 ? 19U : 10U};
}

} // namespace detail

std::pair<std::vector<double>, bool> parse_cells(const std::vector<std::string>& cells, const ReadOptions& options) {
    detail::Spelling spelling(options);
    const auto missing = [&](const std::string& cell) {
        return detail::is_missing(detail::trimmed(cell), options.missing);
    };
    for (const std::string& cell : cells)
        if (!spelling.settled() && !missing(cell)) spelling.observe(detail::trimmed(cell));
    if (const std::string doubt = spelling.settle(); !doubt.empty()) throw ArgumentError(doubt);
    std::vector<double> values(cells.size());
    std::ranges::transform(cells, values.begin(), [&](const std::string& cell) {
        return missing(cell) ? NAN : spelling.value(detail::trimmed(cell));
    });
    return {values, spelling.holds_dates()};
}

} // namespace tx::io
