// The bytes of an input, readable at any offset. Pipes, gzip and UTF-16 are first copied out to a spool, so that no
// parser needs to know about them.
#pragma once

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/detail/system.hpp>

#include <functional>

namespace tx::io::detail {

class Input {
public:
    using Poll = std::function<void()>;

    /// Opens a file, or standard input for "-", and unpacks gzip.
    static Input open(const std::string& path, const Poll& poll = {});
    static Input of(std::string_view bytes, const std::string& name, const Poll& poll = {});

    /// This input as 8-bit text. Throws if it is empty or some kind of binary file.
    Input as_text() const;

    /// What messages call it.
    const std::string& name() const { return name_; }
    std::int64_t size() const { return size_; }
    /// Copies bytes, which must exist.
    void copy(std::int64_t offset, std::int64_t bytes, char* out) const;
    /// As many of the bytes as exist.
    std::string text(std::int64_t offset, std::int64_t bytes) const;
    /// The bytes in memory, with no copy where the system can map them.
    std::shared_ptr<const char> window(std::int64_t offset, std::int64_t bytes, bool prefetch) const;
    /// Lets the caller stop a long read.
    void poll() const;

    template <class... Pieces> [[noreturn]] void fail(const Pieces&... pieces) const {
        throw FileError(concat(name_, ": ", pieces...));
    }

private:
    Input(std::string name, Poll poll) : name_(std::move(name)), poll_(std::move(poll)) {}
    void append(std::string_view bytes);
    Input finished();
    Input unpacked() const;
    Input from_utf16(bool big_endian) const;

    std::string name_;
    Poll poll_;
    std::int64_t size_ = 0;
    // The bytes are in the file if there is one, and in memory otherwise.
    File file_;
    std::shared_ptr<std::string> memory_ = std::make_shared<std::string>();
};

} // namespace tx::io::detail
