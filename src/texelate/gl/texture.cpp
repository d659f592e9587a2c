#include <texelate/gl/texture.hpp>

#include <texelate/gl/state_guard.hpp>

#include <algorithm>
#include <array>

namespace tx::gl {

Format format_of(DType dtype, bool single) {
    constexpr Format formats[][2] = {
        {{GL_RGBA32F, GL_RGBA, GL_FLOAT, 16}, {GL_R32F, GL_RED, GL_FLOAT, 4}},
        {{GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, 16}, {GL_R32I, GL_RED_INTEGER, GL_INT, 4}},
        {{GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16}, {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4}}};
    return formats[dtype == DType::float32 ? 0 : dtype == DType::int32 ? 1 : 2][single];
}

Texture make_texture(const Api& gl, Format format, int width, int height) {
    Texture texture{Object(gl, Kind::texture), format, width, height};
    gl.clear_errors();
    gl.ActiveTexture(GL_TEXTURE0);
    gl.BindTexture(GL_TEXTURE_2D, texture.object.id());
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (gl.VERSION_4_2 || gl.ARB_texture_storage) {
        gl.TexStorage2D(GL_TEXTURE_2D, 1, format.internal, width, height);
    } else {
        gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format.internal), width, height, 0, format.channels,
                      format.type, nullptr);
    }
    if (gl.GetError() != GL_NO_ERROR) texture.object = {};
    return texture;
}

void Framebuffer::attach(std::span<const GLuint> textures) {
    gl_.BindFramebuffer(GL_FRAMEBUFFER, object_.id());
    std::array<GLenum, output_units> targets{};
    for (std::size_t i = 0; i < std::max(textures.size(), attached_); ++i) {
        targets[i] = GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(i);
        gl_.FramebufferTexture2D(GL_FRAMEBUFFER, targets[i], GL_TEXTURE_2D, i < textures.size() ? textures[i] : 0, 0);
    }
    if (textures.size() != attached_) gl_.DrawBuffers(static_cast<GLsizei>(textures.size()), targets.data());
    attached_ = textures.size();
}

} // namespace tx::gl
