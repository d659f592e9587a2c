// Moving pages between host memory and textures.
#pragma once

#include <texelate/runtime/copier.hpp>
#include <texelate/runtime/texture_pool.hpp>

#include <list>

namespace tx::runtime {

/// A driver copies from ordinary memory slowly, on one thread. So large transfers go through a ring of mapped pixel
/// buffers, which several threads fill or empty while the GPU moves the others.
class Transfers {
public:
    /// `staged` is whether the ring is worth having, which it is not for a software renderer.
    Transfers(const gl::Api& gl, gl::Framebuffer& framebuffer, bool staged);

    /// Fills a page that has a texture. The data may be reused as soon as this returns.
    void upload(const expr::Page& page, const std::byte* data);
    /// Waits for a page, and copies its elements out.
    void download(const expr::Page& page, std::byte* data);

private:
    struct Slot {
        Slot(const gl::Api& gl, GLbitfield access);

        gl::Object buffer;
        std::byte* memory = nullptr;
        gl::Fence fence;
    };
    struct Ring {
        GLbitfield access;
        std::size_t length;
        /// The one that was used longest ago comes first.
        std::list<Slot> slots{};
    };

    /// The rows of the page that go through the ring at a time, or 0 if it is not to be used.
    int staged_rows(const expr::Page& page) const;
    /// A slot other than the `in_use` newest ones.
    Slot& next(Ring& ring, std::size_t in_use);

    const gl::Api& gl_;
    gl::Framebuffer& framebuffer_;
    bool staged_;
    Copier copier_;
    Ring up_{GL_MAP_WRITE_BIT, 8};
    Ring down_{GL_MAP_READ_BIT, 3};
};

} // namespace tx::runtime
