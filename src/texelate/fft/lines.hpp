// The complex transform of any length along one axis. Not part of the public API.
#pragma once

#include <texelate/toolkit/notation.hpp>

namespace tx::fft {
namespace detail {
TEXELATE_USE_NOTATION;

/// Places and phases are 32-bit integers, and Bluestein's method doubles the length.
inline constexpr std::int64_t longest = 1 << 29;

/// `scale` times the transform along the middle axis of a complex (lines, length, beside).
AnyArray transform_lines(const AnyArray& x, bool backward, double scale);

} // namespace detail
using namespace detail;
} // namespace tx::fft
