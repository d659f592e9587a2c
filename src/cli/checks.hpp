// The checks of `texelate check`: small jobs whose answers the host works out by itself.
#pragma once

#include <texelate/texelate.hpp>

namespace tx::cli {

struct Check {
    const char* name;
    /// Returns what it has shown, or throws an Error that says what went wrong.
    std::string (*run)(const Context& gpu);
};

/// What the engine assumes of a driver.
std::vector<Check> property_checks();
/// The kernels that everything else is built on.
std::vector<Check> primitive_checks();

using Numbers = std::vector<double>;

/// value(0), value(1) and so on.
template <class T = double, class Value> std::vector<T> listed(std::int64_t count, const Value& value) {
    std::vector<T> values(count);
    for (std::int64_t i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
    return values;
}

/// The same well-mixed bits for the same numbers on every machine.
std::uint32_t scrambled(std::int64_t position, int seed);
/// Such values from -1 to 1.
std::vector<float> noise(std::int64_t count, int seed);

/// Throws an Error that names the first element that is further than absolute + relative * |wanted| from what is
/// wanted. NaN must meet NaN.
void compare(std::string_view what, const AnyArray& found, const Numbers& wanted, double relative = 0,
             double absolute = 0);

/// A new context like this one, but with other limits.
Context with_limits(const Context& gpu, const Limits& limits);

} // namespace tx::cli
