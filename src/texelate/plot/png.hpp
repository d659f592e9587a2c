// Encoding pixels as PNG.
#pragma once

#include <string>

namespace tx::plot {

/// The file for rows of pixels with 1 to 4 channels of 8 bits, from the top down.
std::string encode_png(const void* pixels, int width, int height, int channels);

} // namespace tx::plot
