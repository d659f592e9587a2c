// The JSON that commands print: floats round-trip, integers are exact, and "nan", "inf" and "-inf" are strings.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace tx::cli {

/// A JSON value, held as its text. It starts as an empty object.
class Json {
public:
    Json() = default;
    Json(bool value) : text_(value ? "true" : "false") {}
    Json(std::integral auto value) : text_(std::to_string(value)) {}
    Json(float value);
    Json(double value);
    Json(std::string_view value);
    Json(const std::string& value) : Json(std::string_view(value)) {}
    Json(const char* value) : Json(std::string_view(value)) {}
    template <class T> Json(const std::vector<T>& values) : text_("[]") {
        for (const T& value : values) append(Json(value).text_);
    }
    /// Text that is JSON already, such as "null".
    static Json raw(std::string text);

    /// Adds a member to an object.
    Json& set(std::string_view key, const Json& value);
    const std::string& text() const { return text_; }

private:
    void append(const std::string& item);

    std::string text_ = "{}";
};

} // namespace tx::cli
