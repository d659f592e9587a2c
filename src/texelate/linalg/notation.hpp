// The libraries' notation, in this one's namespace. Not part of the public API.
#pragma once

#include <texelate/toolkit/notation.hpp>

namespace tx::linalg {
namespace detail {
TEXELATE_USE_NOTATION;
} // namespace detail
using namespace detail;
} // namespace tx::linalg
