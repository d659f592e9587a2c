// The first records of a delimited text, from which its layout is worked out.
#pragma once

#include <texelate/io/detail/spelling.hpp>
#include <texelate/io/detail/text_source.hpp>

#include <map>

namespace tx::io::detail {

struct Cell {
    enum class Is { missing, number, word };

    Cell(std::string_view field, bool in_quotes, const ReadOptions& options) : text(field), quoted(in_quotes) {
        if (is_missing(text, options.missing)) {
            is = Is::missing;
            return;
        }
        const std::string amount = bracketed_amount(text);
        const std::string& digits = amount.empty() ? text : amount;
        if (options.decimal != ',') by_point = parse_real(digits, {'.', true});
        if (options.decimal != '.') by_comma = parse_real(digits, {',', true});
        // Only other evidence can make a number of "192.168.100.200" or "555 123 456".
        if (!by_point && !options.decimal && text.find(',') == std::string::npos) by_comma.reset();
        if (!by_point && !by_comma) return;
        bracketed = !amount.empty();
        if (!bracketed) is = Is::number;
        for (const double marker : missing_numbers(options.missing, {options.decimal.value_or('.')}))
            if (marker == value()) is = Is::missing;
    }

    std::string text;
    bool quoted;
    Is is = Is::word;
    /// Whether it is a number in brackets, which is a word until its column shows otherwise.
    bool bracketed = false;
    /// Its value if the decimal mark is a point, and if it is a comma.
    std::optional<double> by_point, by_comma;

    double value() const { return by_point ? *by_point : by_comma.value_or(0); }
};

struct Record {
    Lines::Mark mark;
    /// Where the empty rows just above it begin.
    Lines::Mark gap;
    std::vector<Cell> cells;

    std::int64_t line() const { return mark.line + 1; }
    std::int64_t size() const { return std::ssize(cells); }
    std::int64_t count(Cell::Is what) const { return std::ranges::count(cells, what, &Cell::is); }

    /// The size without the empty cells at the end.
    std::int64_t used() const {
        return std::find_if(cells.rbegin(), cells.rend(), [](const Cell& cell) { return !cell.text.empty(); }).base() -
               cells.begin();
    }

    bool comment() const {
        const std::string& first = cells[0].text;
        if (cells[0].quoted) return false;
        return first.starts_with("```") || first.starts_with("# ") || first.starts_with("##") ||
               (size() == 1 && first.starts_with('#') && cells[0].is == Cell::Is::word);
    }

    /// Whether it has a number. "inf" beside words is a name.
    bool has_number() const {
        const bool words = count(Cell::Is::word) > 0;
        return std::any_of(cells.begin(), cells.end(), [=](const Cell& cell) {
            return cell.is == Cell::Is::number && (!words || std::isfinite(cell.value()));
        });
    }
};

/// Reads the next record that has a cell which is not empty.
inline bool read_record(Lines& lines, char delimiter, const ReadOptions& options, Record& record) {
    bool in_gap = false;
    do {
        record.mark = lines.mark();
        if (!in_gap) record.gap = record.mark;
        record.cells.clear();
        std::string_view line;
        if (!lines.next(line)) return false;
        in_gap = is_empty_row(line, delimiter);
        if (line.starts_with("# ") && std::count(line.begin(), line.end(), '"') % 2 != 0) continue;
        for (Fields fields(lines, delimiter, line); fields.more;) {
            if (delimiter == ' ' && !record.cells.empty() && *fields.at == '#' && record.has_number()) break;
            if (record.size() == max_columns) lines.fail("a table has at most ", max_columns, " columns");
            const std::string_view field = fields.next();
            record.cells.emplace_back(field, fields.quoted, options);
        }
    } while (record.used() == 0);
    return true;
}

/// Up to `most` records that are not comments, fewer if they are long. `comment` gets the last one above them all.
inline std::vector<Record> read_sample(Lines& lines, char delimiter, const ReadOptions& options, std::size_t most,
                                       Record* comment = nullptr) {
    std::vector<Record> records;
    std::int64_t cells = 0;
    for (Record record; records.size() < most &&
                        (records.size() < 4 || cells < 200 * static_cast<std::int64_t>(most)) &&
                        read_record(lines, delimiter, options, record);) {
        const Cell& first = record.cells[0];
        if (record.comment() || (delimiter == ' ' && first.text.starts_with('#') && !first.quoted)) {
            if (comment && records.empty()) *comment = record;
            continue;
        }
        cells += record.size();
        records.push_back(record);
    }
    return records;
}

/// The commonest size of the records, going by those with numbers if there are any.
inline std::int64_t usual_width(const std::vector<Record>& records) {
    const bool numbers = std::ranges::any_of(records, &Record::has_number);
    std::map<std::int64_t, int> votes;
    for (const Record& record : records)
        if (!numbers || record.has_number()) votes[record.size()] += 2;
    // Names of the same width settle a tie, and then the earlier row does.
    for (const Record& record : records)
        if (!record.has_number() && votes.contains(record.size())) votes[record.size()] |= 1;
    std::int64_t width = 0;
    for (const Record& record : records)
        if (votes[record.size()] > votes[width]) width = record.size();
    return width;
}

/// Whether records that were split at each tab make a table only if several tabs in a row count as one.
inline bool lined_up_with_tabs(const std::vector<Record>& records) {
    const auto filled = [](const Record& record) {
        return std::count_if(record.cells.begin(), record.cells.end(), [](const Cell& c) { return !c.text.empty(); });
    };
    auto first = std::ranges::find_if(records, &Record::has_number);
    if (first == records.end()) return false;
    // Were the empty cells missing values, some rows would have more values than others, or fewer than there are names.
    const std::int64_t values = filled(*first), width = usual_width(records);
    const bool named = first != records.begin() && filled(first[-1]) > 1;
    if (named) --first;
    if (!std::all_of(first, records.end(), [&](const Record& record) { return filled(record) == values; }))
        return false;
    const auto ragged = [&](const Record& record) { return record.size() < width || record.used() > width; };
    const auto shifted = [&](const Record& record) {
        for (std::int64_t i = 0; i < record.used(); ++i)
            if (!record.cells[i].text.empty() && (i >= first->size() || first->cells[i].text.empty())) return true;
        return false;
    };
    if (std::none_of(first, records.end(), shifted)) return false;
    // An index column has no name, so there the names do not count the values.
    return named ? !first->cells[0].text.empty() : std::any_of(first, records.end(), ragged);
}

/// Makes numbers of cells such as "(40)" in the columns that have plain numbers too.
inline void accept_bracketed_amounts(std::vector<Record>& records) {
    const std::int64_t width = usual_width(records);
    std::vector<bool> numbers(width);
    for (const Record& record : records)
        for (std::int64_t i = 0; i < std::min(width, record.size()); ++i)
            if (record.cells[i].is == Cell::Is::number) numbers[i] = true;
    bool above = true;
    for (Record& record : records) {
        // Columns may be named (1), (2) and so on.
        const auto one = std::ranges::find_if(record.cells, &Cell::bracketed);
        above &= !record.has_number();
        if (record.size() < width || (above && one != record.cells.end() && one->text == "(1)")) continue;
        for (std::int64_t i = 0; i < width; ++i) {
            Cell& cell = record.cells[i];
            if (cell.bracketed && cell.is == Cell::Is::word && numbers[i]) cell.is = Cell::Is::number;
        }
    }
}

/// The delimiter that best turns the next lines into a table of numbers.
inline char sniff_delimiter(const Lines& lines, const ReadOptions& options) {
    // The right delimiter leaves the most digits inside numbers: "1,5;2,5" split at commas strands two in "5;2".
    char best = 0;
    std::int64_t best_digits = -1;
    bool joined_numbers = false;
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        std::vector<Record> records;
        try {
            Lines trial = lines;
            records = read_sample(trial, delimiter, options, 60);
        } catch (const FileError&) {
            if (delimiter == ',' && !best) return ','; // The error is then reported by the real reading.
            continue;
        }
        std::int64_t digits = 0;
        bool splits = usual_width(records) > 1, has_text = false, has_comma = false;
        for (const Record& record : records) {
            splits |= record.size() > 1 && record.has_number();
            for (const Cell& cell : record.cells) {
                // Those of "1.234,50 €" and of dates count as well.
                const auto spelled = [&] { return cell.text.size() < 40 && Spelling(options).observe(cell.text); };
                if (cell.is == Cell::Is::number || (cell.is == Cell::Is::word && spelled()))
                    digits +=
                        std::count_if(cell.text.begin(), cell.text.end(), [](char c) { return c >= '0' && c <= '9'; });
                has_text |= cell.quoted || (cell.is == Cell::Is::word && record.size() > 1);
                if (cell.is != Cell::Is::word) continue;
                has_comma |= cell.text.find(',') != std::string::npos;
                joined_numbers |= delimiter == ',' && cell.text.find_first_not_of("0123456789- ") == std::string::npos;
            }
        }
        if (!splits || digits <= best_digits) continue;
        if (delimiter == ',' && options.decimal == ',' && (best || !has_text || joined_numbers)) continue;
        if (delimiter == ' ' && best_digits > 0) {
            // Text and dates are full of spaces, so they only win over commas that are all decimal marks.
            const bool named = !records[0].has_number() && records[0].size() == usual_width(records);
            if (best != ',' || has_comma || !(joined_numbers || named)) continue;
        }
        best = delimiter;
        best_digits = digits;
    }
    return best ? best : options.decimal == ',' ? ';' : ',';
}

} // namespace tx::io::detail
