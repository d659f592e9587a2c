// Seeded values of any element type, and exact comparisons of them.
#pragma once

#include "support/gpu.hpp"

#include <texelate/core/text.hpp>

#include <complex>

namespace test {

using Complex64 = std::complex<float>;
using Complex128 = std::complex<double>;

/// Values that use every bit of their type. Floating ones lie between -1 and 1.
template <class T> std::vector<T> values_of(std::int64_t count, unsigned seed) {
    std::mt19937_64 random(seed);
    const auto real = [&] { return static_cast<double>(random() >> 11) * 0x1p-52 - 1; };
    std::vector<T> values(count);
    for (T& value : values) {
        if constexpr (std::integral<T>) {
            value = static_cast<T>(random());
        } else if constexpr (std::floating_point<T>) {
            value = static_cast<T>(real());
        } else {
            value = T(Complex128{real(), real()});
        }
    }
    return values;
}

/// Checks every element for equality, and reports the first that differs.
template <class T> void check_same(const tx::Array<T>& actual, const std::vector<T>& expected) {
    const std::vector<T> found = actual.to_vector();
    REQUIRE(found.size() == expected.size());
    const auto wrong = std::ranges::mismatch(found, expected).in1 - found.begin();
    if (wrong < std::ssize(found))
        FAIL_CHECK(tx::concat("element ", wrong, " is ", tx::Number(T(found[wrong])), " and should be ",
                              tx::Number(T(expected[wrong]))));
    CHECK(wrong == std::ssize(found));
}

/// More elements than a page holds where pages are small, and not a multiple of 4.
inline constexpr std::int64_t awkward_size = 16411;

} // namespace test
