// This library's functions are in the namespace tx, beside the typed ones that the notation hides. So they are written
// in a namespace of their own. Not part of the public API.
#pragma once

#include <texelate/core/text.hpp>
#include <texelate/stats.hpp>
#include <texelate/toolkit/notation.hpp>

namespace tx::stats {
TEXELATE_USE_NOTATION;
} // namespace tx::stats
