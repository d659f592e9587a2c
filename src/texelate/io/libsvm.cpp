// libsvm's sparse rows: an optional label, then index:value pairs.
#include <texelate/io/detail/text_source.hpp>

#include <utility>

namespace tx::io::detail {
namespace {

/// Leaves only the pairs in `words`, and returns the label.
std::string_view take_label(std::vector<std::string_view>& words) {
    words.erase(std::find_if(words.begin(), words.end(), [](std::string_view word) { return word[0] == '#'; }),
                words.end());
    std::erase_if(words, [](std::string_view word) { return word.starts_with("qid:"); });
    if (words.empty() || words[0].find(':') != std::string_view::npos) return {};
    const std::string_view label = words[0];
    words.erase(words.begin());
    return label;
}

std::optional<std::int64_t> pair_index(std::string_view pair) {
    const std::size_t colon = pair.find(':');
    return colon == std::string_view::npos || colon + 1 == pair.size() ? std::nullopt
                                                                       : parse_count(pair.substr(0, colon));
}

class LibsvmSource final : public TextSource {
public:
    LibsvmSource(Lines lines, const ReadOptions& options) : TextSource(std::move(lines), options) {
        // The width and the first index depend on every row.
        std::int64_t rows = 0, lowest = 1, highest = -1;
        bool labels = false;
        for (; lines_.next_words(words_); ++rows) {
            labels |= !take_label(words_).empty();
            for (const std::string_view pair : words_) {
                const std::int64_t i = index(pair);
                if (i < options.first_index.value_or(0)) lines_.fail(shown(pair), " lies below --first-index");
                if (i >= max_columns) lines_.fail(shown(pair), " lies beyond the limit of ", max_columns, " columns");
                lowest = std::min(lowest, i);
                highest = std::max(highest, i);
            }
        }
        first_index_ = options.first_index.value_or(lowest);
        const std::int64_t needed = highest + 1 - first_index_, width = options.features.value_or(needed);
        if (rows == 0 || width < 1) input_.fail("there are no index:value pairs");
        if (width < needed) input_.fail("index ", highest, " lies beyond the ", width, " features expected");
        rows_ = rows;
        header_.first_index = static_cast<int>(first_index_);
        header_.names = numbered_names(width);
        if (labels) header_.text.push_back({"label", {}});
        seen_.resize(width);
        lines_.seek(start_);
        choose_columns(options);
    }

private:
    std::int64_t index(std::string_view pair) const {
        const std::optional<std::int64_t> found = pair_index(pair);
        if (!found) lines_.fail(shown(pair), " is not index:value");
        return *found;
    }

    bool read_row(double* values, Tile& tile) override {
        if (!lines_.next_words(words_)) return false;
        const std::string_view label = take_label(words_);
        if (!tile.text.empty()) tile.text[0].push_back(text(label));
        ++visit_;
        for (const std::string_view pair : words_) {
            const std::int64_t i = index(pair) - first_index_;
            if (i < 0 || i >= std::ssize(seen_)) lines_.fail("the file has changed since it was opened");
            if (std::exchange(seen_[i], visit_) == visit_) lines_.fail("the index of ", shown(pair), " occurs twice");
            values[i] = number(pair.substr(pair.find(':') + 1), i);
        }
        return true;
    }

    std::int64_t first_index_ = 1;
    std::vector<std::string_view> words_;
    // The visit to a row in which each index was last seen.
    std::vector<std::int64_t> seen_;
    std::int64_t visit_ = 0;
};

} // namespace

bool looks_like_libsvm(Lines lines) {
    std::vector<std::string_view> words;
    for (int row = 0; row < 100 && lines.next_words(words); ++row) {
        take_label(words);
        if (words.empty()) continue;
        // A table may have a time of day among its columns, but not in all of them.
        return std::all_of(words.begin(), words.end(), [](std::string_view word) {
            return pair_index(word) && parse_real(word.substr(word.find(':') + 1));
        });
    }
    return false;
}

std::unique_ptr<TileSource> open_libsvm(const Lines& lines, const ReadOptions& options) {
    return std::make_unique<LibsvmSource>(lines, options);
}

} // namespace tx::io::detail
