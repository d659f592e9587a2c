// Rows of delimited fields: CSV and its kin, and ESOM's .lrn, which states its own layout.
#include <texelate/io/detail/plain_rows.hpp>
#include <texelate/io/detail/spelling.hpp>

#include <map>
#include <utility>

namespace tx::io::detail {
namespace {

class DelimitedSource final : public TextSource {
public:
    DelimitedSource(Lines lines, Layout layout, const ReadOptions& options)
        : TextSource(std::move(lines), options, layout.style), layout_(std::move(layout)),
          keep_empty_rows_(options.keep_empty_rows), all_cells_(options.all_cells) {
        weighted_ = !options.weight.empty();
        rows_ = layout_.promised_rows;
        header_ = assign_roles(layout_.columns, layout_.named, options, input_);
        header_.notes.insert(header_.notes.begin(), layout_.notes.begin(), layout_.notes.end());
        if (layout_.key) {
            const Column& key = layout_.columns[*layout_.key];
            const bool as_data = key.role == Column::Role::number || key.role == Column::Role::weight;
            if (key.kind == Kind::index && !as_data) header_.key = key.name;
        }
        find_spellings(options);
        if (spellings_.empty() && !all_cells_ && columns() > 0)
            plain_.emplace(layout_, header_, precision_, markers_, weighted_);
    }

private:
    /// Reads on until the cells of each column that is to be parsed have shown how they are spelled.
    void find_spellings(const ReadOptions& options) {
        for (std::int64_t i = 0; i < std::ssize(layout_.columns); ++i)
            if (const Column& column = layout_.columns[i];
                column.parsed && (column.role == Column::Role::number || column.role == Column::Role::weight))
                spellings_.emplace(i, options);
        const auto open = [](const auto& entry) { return !entry.second.settled(); };
        for (std::string_view line; std::ranges::any_of(spellings_, open) && lines_.next(line);) {
            if (holds_no_row(line)) continue;
            std::int64_t i = 0;
            for (Fields fields(lines_, layout_.delimiter, line); fields.more; ++i)
                if (const std::string_view field = fields.next(); spellings_.contains(i) && !is_blank(field))
                    spellings_.at(i).observe(field);
        }
        if (!spellings_.empty()) lines_.seek(start_);
        for (auto& [i, spelling] : spellings_) {
            const std::string doubt = spelling.settle(style_.grouped ? std::optional(style_.decimal) : std::nullopt);
            if (!doubt.empty()) throw FileError(input_.name() + place(i) + doubt);
            if (spelling.is_plain())
                header_.notes.push_back(input_.name() + place(i) +
                                        "--parse finds only plain numbers here, and leaves them as they are, even if "
                                        "they are a spreadsheet's serial numbers for dates");
            if (spelling.holds_dates()) header_.dates.push_back(layout_.columns[i].name);
        }
    }

    bool is_blank(std::string_view cell) const {
        return is_missing(cell, missing_) || std::ranges::count(markers_, parse_real(cell, style_).value_or(NAN)) > 0;
    }

    double spelled_cell(std::string_view text, std::int64_t i) {
        try {
            const double value = is_blank(text) ? NAN : spellings_.at(i).value(text);
            if (std::isinf(precision_.size_of(value)))
                throw ArgumentError(shown(text) + " is " + precision_.too_large());
            return value;
        } catch (const ArgumentError& error) {
            if (layout_.columns[i].lenient) return NAN;
            lines_.fail_at(lines_.number(), place(i), error.what(), "; give --missing ", shown(text),
                           " if it means no value");
        }
    }

    /// A cell as ReadOptions::all_cells gives it.
    std::string whole_cell(std::string_view field, const Column& column) {
        const bool styled = column.numbers && field.find_first_of(style_.decimal == ',' ? ",. " : ",") < field.size();
        return styled && parse_real(field, style_) ? plain_number(field, style_) : text(field);
    }

    bool read_row(double* values, Tile& tile) override {
        std::string_view line;
        std::int64_t first_empty = 0;
        while (true) {
            if (!lines_.next(line)) return false;
            if (!holds_no_row(line)) break;
            if (!has_empty_cells(line)) continue;
            if (keep_empty_rows_) return empty_row(values, tile);
            if (first_empty == 0) first_empty = lines_.number();
        }
        // Empty rows below the last values shift nothing, and spreadsheets often save some.
        if (first_empty > 0 && !std::exchange(noted_empty_, true))
            header_.notes.push_back(
                input_.about("rows of empty cells, the first on line ", first_empty,
                             ", are left out, so later rows move up; --keep-empty-rows keeps them as missing values"));
        if (plain_ && plain_->take(lines_, line, values, tile, header_.notes)) return true;

        Fields fields(lines_, layout_.delimiter, line);
        const std::int64_t width = std::ssize(layout_.columns);
        for (std::int64_t i = 0; i < width; ++i) {
            if (!fields.more) ragged(i);
            const Column& column = layout_.columns[i];
            const std::string_view field = fields.next();
            if (all_cells_) tile.text[tile.text.size() - width + i].push_back(whole_cell(field, column));
            if (column.role == Column::Role::number) {
                values[column.slot] = cell(field, i);
            } else if (column.role == Column::Role::text) {
                tile.text[column.slot].push_back(text(field));
            } else if (column.role == Column::Role::weight) {
                tile.weights.push_back(static_cast<float>(cell(field, i)));
                if (!valid_weight(tile.weights.back())) lines_.fail_at(lines_.number(), place(i), weight_rule);
            }
        }
        bool extra = false;
        std::int64_t count = width;
        for (; fields.more; ++count) {
            if (layout_.delimiter == ' ' && *fields.at == '#') break;
            extra |= !fields.next().empty();
        }
        if (extra) ragged(count);
        return true;
    }

    double cell(std::string_view text, std::int64_t i) {
        if (layout_.columns[i].parsed) return spelled_cell(text, i);
        if (const std::optional<double> value = try_number(text, i)) return *value;
        const std::string amount = bracketed_amount(text);
        if (const auto value = amount.empty() ? std::nullopt : try_number(amount, i)) {
            if (!std::exchange(noted_brackets_, true))
                header_.notes.push_back(lines_.at(lines_.number(), place(i), "amounts in brackets, such as ",
                                                  shown(text), ", are read as negative"));
            return *value;
        }
        const Column& column = layout_.columns[i];
        if (column.lenient) return NAN;
        const std::string name = shown(column.name);
        std::string remedy = concat("give --missing ", shown(text), " if it means no value, --numeric ", name,
                                    " if every word there does, or --text ", name, " if the column is not data");
        if (parse_real(text, {'.', true}) || parse_real(text, {',', true})) {
            remedy = concat("the decimal mark was taken to be '", layout_.style.decimal,
                            "'; set it with --decimal, or give --text ", name, " if the column is not data");
        } else if (Spelling({}).observe(text)) {
            remedy = concat("give --parse ", name, " to read such cells as numbers; otherwise ", remedy);
        } else if (!layout_.named && lines_.number() == start_.line + 1) {
            remedy = "give --header if this line names the columns; otherwise " + remedy;
        } else if (lines_.mark().offset == lines_.end()) {
            remedy += "; --skip-footer 1 leaves the last line out";
        }
        if (!is_utf8(text)) remedy += "; if the word is garbled, give --encoding";
        lines_.fail_at(lines_.number(), place(i), shown(text), " is not a number; ", remedy);
    }

    /// Blank lines, rows of empty cells and comments.
    bool holds_no_row(std::string_view line) {
        if (!line.empty() && line[0] >= '-' && line[0] <= '9' && line[0] != layout_.delimiter) return false;
        if (is_empty_row(line, layout_.delimiter)) return true;
        line = trimmed(line);
        if (line == "```") return true;
        if (!line.starts_with('#') || line.starts_with("#N/A")) return false;
        if (layout_.delimiter == ' ') return true;
        // A full row may begin with a label such as "#1", or with a spreadsheet's "#DIV/0!".
        const char splitter = layout_.delimiter == tab_runs ? '\t' : layout_.delimiter;
        if (std::count(line.begin(), line.end(), splitter) + 1 < std::ssize(layout_.columns)) return true;
        return line.starts_with("# ") && layout_.columns[0].kind == Kind::number;
    }

    /// Whether a line is a row of empty cells. A blank line is one only in a table of one column.
    bool has_empty_cells(std::string_view line) const {
        if (layout_.promised_rows || !is_empty_row(line, layout_.delimiter)) return false;
        if (layout_.columns.size() == 1 || line.find('"') != std::string_view::npos) return true;
        return layout_.delimiter != ' ' && line.find(layout_.delimiter) != std::string_view::npos;
    }

    bool empty_row(double* values, Tile& tile) const {
        std::fill_n(values, columns(), NAN);
        if (weighted_) tile.weights.push_back(0);
        for (std::vector<std::string>& cells : tile.text) cells.emplace_back();
        return true;
    }

    std::string place(std::int64_t i) const {
        return concat(", column ", i + 1, layout_.named ? " (" + shown(layout_.columns[i].name) + "): " : ": ");
    }

    [[noreturn]] void ragged(std::int64_t count) const {
        lines_.fail("the row has ", count, count == 1 ? " field" : " fields", " where the table has ",
                    layout_.columns.size(),
                    "; if the line is not part of the table, leave it out with --skip-lines or --skip-footer",
                    layout_.delimiter == '\t' ? "; if several tabs in a row count as one, give --delimiter tabs" : "");
    }

    Layout layout_;
    bool keep_empty_rows_;
    bool all_cells_;
    std::map<std::int64_t, Spelling> spellings_; // By column.
    bool noted_empty_ = false;
    bool noted_brackets_ = false;
    std::optional<PlainRows> plain_;
};

/// The text after the % of each line of a .lrn header.
std::vector<std::string> percent_lines(Lines& lines) {
    std::vector<std::string> found;
    Lines::Mark mark = lines.mark();
    for (std::string_view line; found.size() < 4 && lines.next(line); mark = lines.mark()) {
        line = trimmed(line);
        if (line.empty() || line[0] == '#') continue;
        if (line[0] != '%') break;
        found.emplace_back(trimmed(line.substr(1)));
    }
    lines.seek(mark);
    return found;
}

} // namespace

std::unique_ptr<TileSource> open_csv(Lines lines, const ReadOptions& options) {
    const std::optional<Input::Sheet> sheet = lines.input().sheet;
    ReadOptions stated = options;
    if (sheet) stated.delimiter = '\t', stated.decimal = sheet->decimal;
    Layout layout = sniff_layout(lines, stated);
    // A sheet's own numbers say nothing of how those in its texts are written.
    if (sheet) layout.style.grouped = options.decimal.has_value();
    if (sheet && !sheet->note.empty()) layout.notes.insert(layout.notes.begin(), sheet->note);
    return std::make_unique<DelimitedSource>(std::move(lines), std::move(layout), options);
}

bool looks_like_lrn(Lines lines) {
    const std::vector<std::string> head = percent_lines(lines);
    return head.size() >= 2 && parse_count(head[0]) && parse_count(head[1]);
}

std::unique_ptr<TileSource> open_lrn(Lines lines, const ReadOptions& options) {
    const std::vector<std::string> head = percent_lines(lines);
    if (head.size() < 2 || !parse_count(head[0]) || !parse_count(head[1]))
        lines.fail_at(lines.number() + 1, ": a .lrn file starts with the lines '% rows' and '% columns'");
    Layout layout{.delimiter = ' ', .style = {options.decimal.value_or('.')}, .promised_rows = parse_count(head[0])};
    // The header counts a last row of totals too.
    *layout.promised_rows -= std::min(*layout.promised_rows, options.skip_footer.value_or(0));
    std::vector<std::string_view> types, names;
    if (head.size() > 2) split_words(head[2], types);
    // Real files get the count of columns wrong, so the list of types decides.
    const std::int64_t width = types.empty() ? *parse_count(head[1]) : std::ssize(types);
    if (width < 1 || width > max_columns) lines.fail("a table has 1 to ", max_columns, " columns, not ", width);
    if (*layout.promised_rows > (lines.end() - lines.mark().offset + 1) / (2 * width))
        lines.fail("the header promises ", head[0], " rows of ", width, " values, which is more than the file holds");
    layout.columns.resize(width);
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (!parse_count(types[i])) lines.fail("the column type ", shown(types[i]), " is not a number");
        layout.columns[i].kind = types[i] == "1" ? Kind::number : types[i] == "9" ? Kind::index : Kind::unused;
        if (types[i] == "9" && !layout.key) layout.key = i;
    }
    if (head.size() > 3) split_words(head[3], names);
    if (head.size() > 3 && std::ssize(names) != width) { // Names with spaces in them are split by tabs.
        names.clear();
        for (std::string_view rest = head[3]; !rest.empty();) {
            names.push_back(rest.substr(0, rest.find('\t')));
            rest = trimmed(rest.substr(names.back().size()));
        }
    }
    layout.named = std::ssize(names) == width;
    for (std::int64_t i = 0; layout.named && i < width; ++i) layout.columns[i].name = trimmed(names[i]);
    return std::make_unique<DelimitedSource>(std::move(lines), std::move(layout), options);
}

} // namespace tx::io::detail
