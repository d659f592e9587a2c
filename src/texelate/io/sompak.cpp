// SOM_PAK's .dat and .cod: the number of features, then rows that may end in labels.
#include <texelate/io/detail/text_source.hpp>

namespace tx::io::detail {
namespace {

class SompakSource final : public TextSource {
public:
    SompakSource(Lines lines, const ReadOptions& options) : TextSource(std::move(lines), options) {
        const Lines::Mark top = lines_.mark();
        if (!lines_.next_words(words_)) input_.fail("there are no rows of data");
        width_ = parse_count(words_[0]).value_or(0);
        if (width_ < 1 || width_ > max_columns)
            lines_.fail("a SOM_PAK file starts with its number of features, from 1 to ", max_columns);
        start_ = lines_.mark();

        std::int64_t rows = 0;
        bool labels = false;
        for (; next_row(); ++rows) {
            for (const std::string_view word : extras()) {
                weighted_ |= word.starts_with("weight=");
                labels |= is_label(word);
            }
        }
        if (rows == 0) input_.fail("there are no rows of data");
        rows_ = rows;
        missing_.emplace_back("x");
        header_.names = numbered_names(width_);
        if (options.format == Format::automatic && !lowercase(input_.name()).ends_with(".dat"))
            header_.notes.push_back(
                input_.about("read as SOM_PAK, so line ", start_.line, " is the number of features"));
        if (labels) header_.text.push_back({"label", {}});
        lines_.seek(top);
        read_names();
        lines_.seek(start_);
        choose_columns(options);
    }

private:
    static bool is_label(std::string_view word) { return !word.starts_with("weight=") && !word.starts_with("fixed="); }

    std::span<const std::string_view> extras() const { return std::span(words_).subspan(width_); }

    void read_names() {
        for (std::string_view line; lines_.next(line);) {
            split_words(line, words_);
            if (words_.empty()) continue;
            if (lines_.number() > start_.line && words_[0][0] != '#') return;
            if (words_[0] != "#n" || std::ssize(words_) != width_ + 1) continue;
            std::vector<Column> columns(width_);
            for (std::int64_t i = 0; i < width_; ++i) columns[i].name = text(words_[i + 1]);
            header_.names = assign_roles(columns, true, {}, input_).names;
            header_.named = true;
        }
    }

    bool next_row() {
        if (!lines_.next_words(words_)) return false;
        if (std::ssize(words_) < width_)
            lines_.fail("the row has ", words_.size(), " values where the first line promises ", width_);
        return true;
    }

    bool read_row(double* values, Tile& tile) override {
        if (!next_row()) return false;
        for (std::int64_t i = 0; i < width_; ++i) values[i] = number(words_[i], i);
        float weight = 1;
        std::string label;
        for (const std::string_view word : extras()) {
            if (word.starts_with("weight=")) weight = static_cast<float>(number(word.substr(7), width_));
            if (is_label(word)) label.append(label.empty() ? "" : " ").append(word);
        }
        if (!valid_weight(weight)) lines_.fail(weight_rule);
        if (weighted_) tile.weights.push_back(weight);
        if (!tile.text.empty()) tile.text[0].push_back(text(label));
        return true;
    }

    std::int64_t width_ = 0;
    std::vector<std::string_view> words_;
};

} // namespace

bool looks_like_sompak(Lines lines, bool named_dat) {
    std::vector<std::string_view> words;
    if (!lines.next_words(words)) return false;
    const std::int64_t width = parse_count(words[0]).value_or(0), line = lines.number();
    if (width < 1) return false;
    if (words.size() > 1) return words[1] == "hexa" || words[1] == "rect";
    if (!lines.next_words(words)) return false;
    // Under another name, a lone number above longer rows is more likely a short row, unless they match it exactly.
    const auto is_value = [](std::string_view word) { return word == "x" || parse_real(word); };
    if (!named_dat) return width > 1 && std::find_if_not(words.begin(), words.end(), is_value) - words.begin() == width;
    if (width == 1 && words.size() == 1)
        lines.fail_at(line, ": '1' may be SOM_PAK's number of features or the first value; give --format sompak or ",
                      "--format csv");
    return words.size() > 1;
}

std::unique_ptr<TileSource> open_sompak(const Lines& lines, const ReadOptions& options) {
    return std::make_unique<SompakSource>(lines, options);
}

} // namespace tx::io::detail
