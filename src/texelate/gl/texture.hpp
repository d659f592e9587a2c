// The textures that hold pages, and the framebuffer through which they are drawn to and read.
#pragma once

#include <texelate/core/dtype.hpp>
#include <texelate/gl/api.hpp>

#include <span>

namespace tx::gl {

/// OpenGL's names for a texel of four values of a type, or of a single one. Bools are stored as unsigned integers.
struct Format {
    GLenum internal;
    GLenum channels;
    GLenum type;
    std::int64_t bytes;
};
Format format_of(DType dtype, bool single);

struct Texture {
    Object object;
    Format format;
    int width;
    int height;

    std::int64_t bytes() const { return format.bytes * width * height; }
};

/// A texture with undefined contents, or one whose id is 0 if memory has run out.
Texture make_texture(const Api& gl, Format format, int width, int height);

/// A framebuffer object whose render targets change from pass to pass.
class Framebuffer {
public:
    explicit Framebuffer(const Api& gl) : gl_(gl), object_(gl, Kind::framebuffer) {}

    /// Binds it for drawing and reading, with exactly these targets.
    void attach(std::span<const GLuint> textures);

private:
    const Api& gl_;
    Object object_;
    std::size_t attached_ = 0;
};

} // namespace tx::gl
