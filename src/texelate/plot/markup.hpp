// Text and pictures as they go into HTML and SVG.
#pragma once

#include <string>
#include <string_view>

namespace tx::plot {

/// Any bytes as UTF-8 that stays text, in an element or in an attribute.
std::string markup_text(std::string_view text);
/// The bytes of a PNG file as a data URL.
std::string png_url(std::string_view bytes);

} // namespace tx::plot
