// Text as lines, and a line as fields.
#pragma once

#include <texelate/io/detail/cell.hpp>
#include <texelate/io/detail/input.hpp>

namespace tx::io::detail {

/// Reads lines that end in LF, CRLF or CR through a small buffer.
class Lines {
public:
    /// The start of a line, and how many lines precede it.
    struct Mark {
        std::int64_t offset = 0;
        std::int64_t line = 0;
    };

    explicit Lines(Input input);

    /// Gives the next line, which stays valid until the next call.
    bool next(std::string_view& line);
    /// Gives the words of the next line that is neither blank nor a # comment.
    bool next_words(std::vector<std::string_view>& words);
    /// The float nearest to a word of the current line. Throws if it is no number, or too large.
    template <std::floating_point T = float> T real(std::string_view word) const;
    /// Appends up to `most` of the lines that come next and are already in the buffer, and does not move on.
    void peek(std::size_t most, std::vector<std::string_view>& lines);
    /// The number of the line last given, from 1.
    std::int64_t number() const { return line_; }
    Mark mark() const { return {offset_ + static_cast<std::int64_t>(begin_), line_}; }
    void seek(Mark mark);
    /// Where the text ends; it can be moved earlier to hide a footer.
    std::int64_t end() const { return end_; }
    void end_at(std::int64_t offset);
    /// The last line that has anything but `filler`, without the filler at its end, and where it starts.
    std::pair<std::string, std::int64_t> last_line(const char* filler = "\r\n\t ,;|") const;
    const Input& input() const { return input_; }

    /// A note or a message that starts with the name and a line's number.
    std::string at(std::int64_t line, const auto&... pieces) const {
        return concat(input_.name(), ", line ", line, pieces...);
    }
    [[noreturn]] void fail_at(std::int64_t line, const auto&... pieces) const { throw FileError(at(line, pieces...)); }
    [[noreturn]] void fail(const auto&... pieces) const { fail_at(line_, ": ", pieces...); }

private:
    bool refill();
    /// Where the next line's text ends, or the buffer does.
    std::size_t find_stop();
    std::string_view advance(std::size_t stop);

    Input input_;
    std::int64_t end_;
    std::int64_t offset_ = 0; // Of the buffer in the input.
    std::int64_t line_ = 0;
    std::string buffer_;
    std::size_t begin_ = 0;
    std::size_t feed_ = 0; // No line feed lies between begin_ and here.
};

/// Whether a line is blank, or has only empty fields.
bool is_empty_row(std::string_view line, char delimiter);

/// Steps through the fields of a line. A quoted field may go on over further lines.
struct Fields {
    /// A space as the delimiter stands for any run of spaces and tabs, and tab_runs for any run of tabs.
    Fields(Lines& source, char separator, std::string_view line);

    /// The next field, unquoted and trimmed; valid until the next call.
    std::string_view next();
    /// Whether a field can end here.
    bool ends_field(const char* place) const {
        return place == end || *place == delimiter || (delimiter == ' ' && *place == '\t');
    }
    /// Moves past the field that ends here.
    void finish(const char* place) {
        more = place != end;
        at = place + more;
        while (at != end && (*at == ' ' || (*at == '\t' && skips_tabs))) ++at;
        if (runs) more = at != end;
    }

    Lines& lines;
    char delimiter;
    /// Whether several delimiters in a row count as one, and whether tabs before a field mean nothing.
    bool runs, skips_tabs;
    const char* at;
    const char* end;
    bool more = true;
    /// Whether the last field from next() had quotes.
    bool quoted = false;

private:
    std::string_view unquote();

    std::string unquoted_;
};

} // namespace tx::io::detail
