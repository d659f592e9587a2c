#include "checks.hpp"

#include <texelate/core/text.hpp>

#include <cmath>

namespace tx::cli {
namespace {

template <class T> Numbers widened(const AnyArray& x) {
    const std::vector<T> values = Array<T>(x).to_vector();
    return {values.begin(), values.end()};
}

} // namespace

std::uint32_t scrambled(std::int64_t position, int seed) {
    std::uint64_t bits = (static_cast<std::uint64_t>(seed) << 40) + position + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    return static_cast<std::uint32_t>(bits >> 32);
}

std::vector<float> noise(std::int64_t count, int seed) {
    return listed<float>(count, [&](std::int64_t i) { return (scrambled(i, seed) >> 8) * 0x1p-23 - 1; });
}

void compare(std::string_view what, const AnyArray& found, const Numbers& wanted, double relative, double absolute) {
    const Numbers values = found.dtype() == DType::float32  ? widened<float>(found)
                           : found.dtype() == DType::int32  ? widened<std::int32_t>(found)
                           : found.dtype() == DType::uint32 ? widened<std::uint32_t>(found)
                                                            : widened<bool>(found);
    if (values.size() != wanted.size())
        throw Error(concat(what, ": ", values.size(), " elements where ", wanted.size(), " are right"));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const bool same = values[i] == wanted[i] || (std::isnan(values[i]) && std::isnan(wanted[i]));
        const double allowed = std::isfinite(wanted[i]) ? absolute + relative * std::abs(wanted[i]) : 0;
        if (!same && !(std::abs(values[i] - wanted[i]) <= allowed))
            throw Error(concat(what, ": element ", i, " is ", values[i], " where ", wanted[i], " is right"));
    }
}

Context with_limits(const Context& gpu, const Limits& limits) {
    return Context::headless(
        {.backend = gpu.backend(), .device = gpu.device().index, .limits = limits, .self_test = false});
}

} // namespace tx::cli
