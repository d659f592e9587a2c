// The XML parts of a zip archive, through libzip and Expat, within limits on their unpacked size.
#pragma once

#include <texelate/io/detail/input.hpp>

struct zip;

namespace tx::io::detail {

/// The start of an element. Names are without their namespace.
struct XmlTag {
    std::string_view name;
    const char** attributes;

    /// An attribute's value, or "".
    std::string_view operator[](std::string_view key) const;
};

/// Either function may be absent, and may throw. `close` gets an element's name and the text since the last tag.
struct XmlVisitor {
    std::function<void(const XmlTag&)> open{};
    std::function<void(std::string_view name, std::string_view text)> close{};
};

class Archive {
public:
    /// Throws a FileError unless the input is a zip archive.
    explicit Archive(const Input& input);

    bool has(const std::string& part) const;
    /// Visits a part's elements. Throws a LimitError if it unpacks to over `most_bytes`, at once if it says that it
    /// will.
    void parse(const std::string& part, std::int64_t most_bytes, const XmlVisitor& visitor) const;

private:
    Input input_;
    std::shared_ptr<const char> bytes_;
    std::shared_ptr<zip> zip_;
};

} // namespace tx::io::detail
