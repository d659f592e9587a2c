#include "json.hpp"

#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>

#include <cmath>

namespace tx::cli {
namespace {

/// A float keeps a point or an exponent, so that readers do not take it for an exact integer or lose the sign of -0.
template <class T> std::string json_float(T value) {
    const std::string text = to_text(value);
    if (!std::isfinite(value)) return '"' + text + '"';
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace

Json::Json(float value) : text_(json_float(value)) {}
Json::Json(double value) : text_(json_float(value)) {}

Json::Json(std::string_view value) : text_("\"") {
    for (const char c : tx::detail::to_utf8(value)) {
        if (static_cast<unsigned char>(c) < ' ') {
            text_ += concat("\\u00", c / 16, "0123456789abcdef"[c % 16]);
            continue;
        }
        if (c == '"' || c == '\\') text_ += '\\';
        text_ += c;
    }
    text_ += '"';
}

Json Json::raw(std::string text) {
    Json json;
    json.text_ = std::move(text);
    return json;
}

Json& Json::set(std::string_view key, const Json& value) {
    append(Json(key).text_ + ": " + value.text_);
    return *this;
}

void Json::append(const std::string& item) { text_.insert(text_.size() - 1, (text_.size() > 2 ? ", " : "") + item); }

} // namespace tx::cli
