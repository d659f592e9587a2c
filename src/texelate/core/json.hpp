// The JSON that the command, model.json and the report share. No public header includes this one.
#pragma once

#include <texelate/core/text.hpp>

#include <nlohmann/json.hpp>

namespace tx::detail {

/// The number that to_text() or plot::rounded() wrote.
double json_number(std::string_view text);

template <class T, class = void> struct JsonConversion : nlohmann::adl_serializer<T> {};

/// A float goes in by its shortest text, as widening 0.1f would give it seventeen digits.
template <> struct JsonConversion<float> : nlohmann::adl_serializer<float> {
    static void to_json(auto& json, float value) { json = json_number(to_text(value)); }
};

/// An object keeps its members in the order in which they were added.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t,
                                  double, std::allocator, JsonConversion>;

/// One line of UTF-8, in which floats have their fewest digits, and "nan", "inf" and "-inf" are strings.
std::string json_text(const Json& json);

} // namespace tx::detail
