// Passing images between an adopted context's host and the engine, with no trip through host memory.
#pragma once

#include <texelate/array/array.hpp>

namespace tx {

/// A GL_TEXTURE_2D that the engine owns. The host may sample it for as long as it keeps this handle.
class Texture {
public:
    Texture() = default;
    Texture(unsigned id, int width, int height, std::shared_ptr<void> owner)
        : id_(id), width_(width), height_(height), owner_(std::move(owner)) {}

    unsigned id() const { return id_; }
    int width() const { return width_; }
    int height() const { return height_; }

private:
    unsigned id_ = 0;
    int width_ = 0;
    int height_ = 0;
    std::shared_ptr<void> owner_;
};

/// Level 0 of the host's GL_TEXTURE_2D (R or RGBA; 8-bit, half or float) as an array of shape (height, width) or
/// (height, width, 4), with GL's row 0 first. The texture is read each time an expression that uses it is evaluated.
Array<float> wrap_texture(const Context& gpu, unsigned texture);

/// An array of shape (height, width) or (height, width, 1 to 4) as an RGBA32F texture with nearest filtering.
/// One channel becomes grey; otherwise a missing colour is 0. A missing alpha is 1.
Texture to_texture(const Array<float>& image);

} // namespace tx
