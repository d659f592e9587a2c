// The bytes of an input, readable at any offset. Pipes, gzip and other encodings are first copied out to a spool, so
// that no parser needs to know about them.
#pragma once

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/detail/system.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace tx::io::detail {

class Input {
public:
    using Poll = std::function<void()>;
    using Writer = std::function<void(std::string_view bytes)>;
    /// What is known of text that was copied out of a workbook, whose fields are split by tabs.
    struct Sheet {
        char decimal = '.';
        std::string note;
    };

    /// Opens a file, or standard input for "-", and unpacks gzip.
    static Input open(const std::string& path, const Poll& poll = {});
    static Input of(std::string_view bytes, const std::string& name, const Poll& poll = {});

    /// This input as 8-bit text, which is UTF-8 if it has a byte-order mark or `encoding` is given. Throws if it is
    /// empty, some kind of binary file, or not in that encoding.
    Input as_text(const std::string& encoding = {}) const;
    /// A cell of that text as UTF-8. The first that has to be taken as Windows-1252 adds a note.
    std::string decode(std::string_view cell, std::vector<std::string>& notes) const;

    /// An input of the same name that holds what `fill` writes.
    Input rewritten(const std::function<void(const Writer&)>& fill) const;

    /// What messages call it, in UTF-8.
    const std::string& name() const { return name_; }
    std::int64_t size() const { return size_; }
    /// Copies bytes, which must exist.
    void copy(std::int64_t offset, std::int64_t bytes, char* out) const;
    /// As many of the bytes as exist.
    std::string text(std::int64_t offset, std::int64_t bytes) const;
    /// The bytes in memory, with no copy where the system can map them.
    std::shared_ptr<const char> window(std::int64_t offset, std::int64_t bytes, bool prefetch) const;
    /// Lets the caller stop a long read.
    void poll() const {
        if (poll_) poll_();
    }

    /// A note or a message that starts with the name.
    std::string about(const auto&... pieces) const { return concat(name_, ": ", pieces...); }
    [[noreturn]] void fail(const auto&... pieces) const { throw FileError(about(pieces...)); }

    std::optional<Sheet> sheet;

private:
    Input(const std::string& name, Poll poll);
    void append(std::string_view bytes);
    Input unpacked() const;
    /// Each `unit` bytes that are not valid become U+FFFD; with a unit of 0 they are an error.
    Input recoded(const std::string& encoding, std::size_t unit) const;

    std::string name_;
    Poll poll_;
    std::int64_t size_ = 0;
    // The bytes are in the file if there is one, and in memory otherwise.
    File file_;
    std::shared_ptr<std::string> memory_ = std::make_shared<std::string>();
};

} // namespace tx::io::detail
