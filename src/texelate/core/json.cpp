#include <texelate/core/json.hpp>

#include <texelate/core/encoding.hpp>

#include <fast_float/fast_float.h>

namespace tx::detail {

double json_number(std::string_view text) {
    double value = 0;
    fast_float::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

// The library's own dump() writes null for NaN, and does not always find the fewest digits.
std::string json_text(const Json& json) {
    if (json.is_string()) return Json(to_utf8(json.get<std::string>())).dump();
    if (json.is_number_float()) {
        const std::string digits = to_text(json.get<double>());
        if (!std::isfinite(json.get<double>())) return json_text(digits);
        // With a point or an exponent, readers do not take it for an exact integer or lose the sign of -0.
        return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
    }
    if (json.is_primitive()) return json.dump();
    if (json.is_array()) return '[' + joined(json, ", ", json_text) + ']';
    const auto member = [](const auto& item) { return json_text(item.key()) + ": " + json_text(item.value()); };
    return '{' + joined(json.items(), ", ", member) + '}';
}

} // namespace tx::detail
