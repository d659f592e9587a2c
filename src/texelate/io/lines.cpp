#include <texelate/io/detail/lines.hpp>

#include <texelate/io/read.hpp>

#include <cmath>

namespace tx::io::detail {

Lines::Lines(Input input) : input_(std::move(input)), end_(input_.size()) {
    if (input_.text(0, 3) == "\xEF\xBB\xBF") offset_ = 3;
}

void Lines::seek(Mark mark) {
    buffer_.clear();
    begin_ = feed_ = 0;
    offset_ = mark.offset;
    line_ = mark.line;
}

void Lines::end_at(std::int64_t offset) {
    end_ = offset;
    seek(mark());
}

std::pair<std::string, std::int64_t> Lines::last_line(const char* filler) const {
    const std::int64_t start = std::max<std::int64_t>(0, end_ - (1 << 20));
    std::string tail = input_.text(start, end_ - start);
    tail.erase(tail.find_last_not_of(filler) + 1);
    const std::size_t line = tail.find_last_of("\r\n") + 1;
    return {tail.substr(line), start + static_cast<std::int64_t>(line)};
}

bool Lines::refill() {
    const std::int64_t from = offset_ + static_cast<std::int64_t>(buffer_.size());
    if (from >= end_) return false;
    input_.poll();
    buffer_.erase(0, begin_);
    offset_ += static_cast<std::int64_t>(begin_);
    begin_ = feed_ = 0;
    const auto kept = static_cast<std::int64_t>(buffer_.size());
    if (kept > max_line_bytes) fail_at(line_ + 1, ": the line is longer than the limit of ", max_line_bytes, " bytes");
    const std::int64_t bytes = std::min(end_ - from, std::max<std::int64_t>(1 << 20, kept));
    buffer_.resize(kept + bytes);
    input_.copy(from, bytes, buffer_.data() + kept);
    return true;
}

std::size_t Lines::find_stop() {
    const std::string_view text = buffer_;
    feed_ = std::min(text.find('\n', std::max(feed_, begin_)), text.size());
    return std::min(text.substr(0, feed_).find('\r', begin_), feed_);
}

std::string_view Lines::advance(std::size_t stop) {
    const std::string_view line = std::string_view(buffer_).substr(begin_, stop - begin_);
    begin_ = std::min((stop + 1 == feed_ ? feed_ : stop) + 1, buffer_.size());
    return line;
}

bool Lines::next(std::string_view& line) {
    std::size_t stop = find_stop();
    // One more byte tells CR from CRLF.
    while (stop + 1 >= buffer_.size() && refill()) stop = find_stop();
    if (begin_ == buffer_.size()) return false;
    line = advance(stop);
    ++line_;
    return true;
}

void Lines::peek(std::size_t most, std::vector<std::string_view>& lines) {
    const std::size_t begin = begin_, feed = feed_;
    for (std::size_t stop = find_stop(); most > 0 && stop + 1 < buffer_.size(); stop = find_stop(), --most)
        lines.push_back(advance(stop));
    begin_ = begin;
    feed_ = feed;
}

bool Lines::next_words(std::vector<std::string_view>& words) {
    for (std::string_view line; next(line);) {
        split_words(line, words);
        if (!words.empty() && words[0][0] != '#') return true;
    }
    return false;
}

template <std::floating_point T> T Lines::real(std::string_view word) const {
    const std::string plain = plain_number(word, {});
    double exact = 0;
    if (!parse_plain(plain, exact)) fail(shown(word), " is not a number");
    const auto value = static_cast<T>(std::same_as<T, float> ? toward_nearest_float(exact, plain) : exact);
    if (std::isinf(value) && word.find_first_of("iI") == std::string_view::npos)
        fail(shown(word), " is too large for float", 8 * sizeof(T));
    return value;
}
template float Lines::real(std::string_view word) const;
template double Lines::real(std::string_view word) const;

bool is_empty_row(std::string_view line, char delimiter) {
    const char filler[] = {delimiter, ' ', '\t', '\0', '\x1A', '"'};
    return line.find_first_not_of(filler, 0, sizeof filler) == std::string_view::npos &&
           std::count(line.begin(), line.end(), '"') % 2 == 0;
}

Fields::Fields(Lines& source, char separator, std::string_view line)
    : lines(source), delimiter(separator == tab_runs ? '\t' : separator),
      runs(separator == ' ' || separator == tab_runs), skips_tabs(separator != '\t'), at(line.data()),
      end(line.data() + line.size()) {
    while (at != end && (*at == ' ' || (*at == '\t' && skips_tabs))) ++at;
}

std::string_view Fields::next() {
    quoted = at != end && *at == '"';
    if (quoted) return trimmed(unquote());
    const char* const start = at;
    const char* stop = at;
    while (!ends_field(stop)) ++stop;
    finish(stop);
    return trimmed({start, static_cast<std::size_t>(stop - start)});
}

std::string_view Fields::unquote() {
    const std::int64_t first_line = lines.number();
    const auto unclosed = [&] { lines.fail_at(first_line, ": a quote opens here and is never closed"); };
    unquoted_.clear();
    for (++at;;) {
        const char* const quote = std::find(at, end, '"');
        unquoted_.append(at, quote);
        if (quote == end) {
            std::string_view line;
            if (unquoted_.size() > max_line_bytes || !lines.next(line)) unclosed();
            unquoted_ += '\n';
            at = line.data();
            end = at + line.size();
            continue;
        }
        at = quote + 1;
        if (at == end || *at != '"') break;
        unquoted_ += *at++;
    }
    const char* stop = at;
    while (!ends_field(stop)) ++stop;
    const std::string_view rest(at, stop - at);
    // Text after the closing quote is kept, but on a later line it shows that the quote belongs to another field.
    if (lines.number() != first_line && !trimmed(rest).empty()) unclosed();
    unquoted_ += rest;
    finish(stop);
    return unquoted_;
}

} // namespace tx::io::detail
