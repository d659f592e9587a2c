// Textures for pages. Making one is slow, so those that fall idle are kept, up to a limit, for later passes.
#pragma once

#include <texelate/core/device.hpp>
#include <texelate/expr/launch.hpp>
#include <texelate/gl/texture.hpp>

#include <list>
#include <mutex>

namespace tx::runtime {

class TexturePool {
public:
    TexturePool(const gl::Api& gl, gl::Framebuffer& framebuffer, const Limits& limits, Counters& counters, bool poison);
    ~TexturePool();

    /// Gives a page a texture with undefined contents. If memory is short it frees the idle ones and tries again, and
    /// then throws an OutOfMemoryError.
    void allocate(expr::Page& page);
    /// Frees the textures that have been idle longest, until at most `bytes` of them are left.
    void trim(std::int64_t bytes);
    std::int64_t idle_bytes() const;

    /// The number of coming allocations that are made to fail.
    int staged_failures = 0;

private:
    /// Pages die on any thread, and with no context current; all that they do is put their texture here.
    struct Idle {
        std::mutex mutex;
        std::list<gl::Texture> textures;
        std::int64_t bytes = 0;
        bool open = true;
    };

    gl::Texture take(gl::Format format, int width, int height);
    gl::Texture create(gl::Format format, int width, int height);
    void poison(const gl::Texture& texture);

    const gl::Api& gl_;
    gl::Framebuffer& framebuffer_;
    const Limits& limits_;
    Counters& counters_;
    bool poison_;
    std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

/// The texture of a page that has one.
inline const gl::Texture& texture_of(const expr::Page& page) {
    return *static_cast<const gl::Texture*>(page.texture.get());
}

} // namespace tx::runtime
