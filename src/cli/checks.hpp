// The checks of `texelate check`: small jobs whose answers the host works out by itself.
#pragma once

#include <texelate/texelate.hpp>

#include <cmath>

namespace tx::cli {

struct Check {
    const char* name;
    /// Returns what it has shown, or throws an Error that says what went wrong.
    std::string (*run)(const Context& gpu);
    /// Whether it needs the driver's doubles, which the engine may refuse.
    bool doubles = false;
};

/// What the engine assumes of a driver.
std::vector<Check> property_checks();
/// The kernels that everything else is built on.
std::vector<Check> primitive_checks();
/// int64 and float64.
std::vector<Check> wide_type_checks();

using Numbers = std::vector<double>;

/// value(0), value(1) and so on.
template <class T = double, class Value> std::vector<T> listed(std::int64_t count, const Value& value) {
    std::vector<T> values(count);
    for (std::int64_t i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
    return values;
}

/// The same well-mixed bits for the same numbers on every machine.
inline std::uint32_t scrambled(std::int64_t position, int seed) {
    std::uint64_t bits = (static_cast<std::uint64_t>(seed) << 40) + position + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    return static_cast<std::uint32_t>(bits >> 32);
}

/// Such values from -1 to 1.
inline std::vector<float> noise(std::int64_t count, int seed) {
    return listed<float>(count, [&](std::int64_t i) { return (scrambled(i, seed) >> 8) * 0x1p-23 - 1; });
}

/// Throws an Error that names the first element that is further than absolute + relative * |wanted| from what is
/// wanted. NaN must meet NaN.
template <Element T>
void compare(std::string_view what, const Array<T>& found, const Numbers& wanted, double relative = 0,
             double absolute = 0) {
    const std::vector<T> elements = found.to_vector();
    const Numbers values(elements.begin(), elements.end());
    if (values.size() != wanted.size())
        throw Error(concat(what, ": ", values.size(), " elements where ", wanted.size(), " are right"));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const bool same = values[i] == wanted[i] || (std::isnan(values[i]) && std::isnan(wanted[i]));
        const double allowed = std::isfinite(wanted[i]) ? absolute + relative * std::abs(wanted[i]) : 0;
        if (!same && !(std::abs(values[i] - wanted[i]) <= allowed))
            throw Error(concat(what, ": element ", i, " is ", values[i], " where ", wanted[i], " is right"));
    }
}

/// A new context like this one, but with other limits.
inline Context with_limits(const Context& gpu, const Limits& limits) {
    return Context::headless(
        {.backend = gpu.backend(), .device = gpu.device().index, .limits = limits, .self_test = false});
}

} // namespace tx::cli
