// Reading PNG and JPEG files.
#pragma once

#include <texelate/core/shape.hpp>

#include <memory>

namespace tx::io {

/// Pixels from the top row down.
struct Pixels {
    /// (height, width) for grey, and else a last axis of 2 (grey and alpha), 3 or 4.
    Shape shape;
    /// Whether a channel has 16 bits, rather than 8.
    bool deep;
    std::shared_ptr<void> data;
};

/// Throws a FileError for another kind of file, a damaged one, or one of over 2^28 pixels.
Pixels read_picture(const std::string& path);

} // namespace tx::io
