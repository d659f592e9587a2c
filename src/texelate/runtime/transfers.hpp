// Moving pages between host memory and textures.
#pragma once

#include <texelate/gl/side_thread.hpp>
#include <texelate/runtime/copier.hpp>
#include <texelate/runtime/texture_pool.hpp>

#include <list>

namespace tx::runtime {

/// A driver copies from ordinary memory slowly, on one thread. So large transfers go through a ring of mapped pixel
/// buffers, which several threads fill or empty while the GPU moves the others. The tiles of a stream go through a
/// second context, so that neither the host nor the GPU has to stop work on one tile while the next arrives.
class Transfers {
public:
    /// `staged` is whether the ring and the second context are worth having, which they are not for a software
    /// renderer.
    Transfers(gl::Platform& platform, gl::Framebuffer& framebuffer, TexturePool& pool, bool staged);

    /// Gives a page a texture and fills it. The data may be reused as soon as this returns.
    void upload(kernel::Page& page, const std::byte* data);
    /// The same for a tile of a stream. It calls `work` while the tile is on its way if it can, and else before.
    void upload_during(kernel::Page& page, const std::byte* data, const std::function<void()>& work);
    /// Waits for a page, and copies its elements out.
    void download(const kernel::Page& page, std::byte* data);
    /// The same for a small page. It calls `work`, which may only give passes, before it waits if it can.
    void download_during(const kernel::Page& page, std::byte* data, const std::function<void()>& work);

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

    void write_rows(const kernel::Page& page, int first, int count, const std::byte* from);
    /// The rows of the page that go through the ring at a time, or 0 if it is not to be used.
    int staged_rows(const kernel::Page& page) const;
    /// A slot other than the `in_use` newest ones.
    Slot& next(Ring& ring, std::size_t in_use);
    /// Fills a page's texture through the ring, in whichever context is current.
    void send(const kernel::Page& page, const std::byte* data);
    /// Waits until the side context is done with the ring and the copier, and makes later passes wait for its upload.
    void join();
    void attach(const kernel::Page& page);
    /// Has the GPU copy rows of the attached page into a slot, whose fence tells when they are there.
    void request_rows(Slot& slot, const kernel::Page& page, int first, int count);

    gl::Platform& platform_;
    const gl::Api& gl_;
    gl::Framebuffer& framebuffer_;
    TexturePool& pool_;
    bool staged_;
    Copier copier_;
    Ring up_{GL_MAP_WRITE_BIT, 8};
    Ring down_{GL_MAP_READ_BIT, 3};
    /// Where the engine's commands stood as the pool's last two periods began, the later first.
    std::list<gl::Fence> periods_;
    /// Opened when it is first wanted; null if that failed.
    std::optional<std::unique_ptr<gl::SideThread>> side_;
    /// Valid while the side context has an upload.
    std::shared_future<void> sending_;
};

} // namespace tx::runtime
