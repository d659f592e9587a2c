// Textures for pages. Making one is slow, so those that fall idle are kept, up to a limit, for later passes.
#pragma once

#include <texelate/core/device.hpp>
#include <texelate/gl/texture.hpp>
#include <texelate/kernel/launch.hpp>

#include <map>
#include <mutex>
#include <tuple>

namespace tx::runtime {

class TexturePool {
public:
    TexturePool(const gl::Api& gl, gl::Framebuffer& framebuffer, const Limits& limits, Counters& counters, bool poison);
    ~TexturePool();

    /// Gives a page a texture with undefined contents. If memory is short it frees the idle ones and tries again, and
    /// then throws an OutOfMemoryError.
    void allocate(kernel::Page& page);
    /// The same for a large upload. With `spare` it makes a new texture if there is room, and leaves the idle ones be.
    void allocate_for_upload(kernel::Page& page, bool spare);
    /// Textures remember the period in which they fell idle.
    void start_period();
    /// Gives a page a texture that fell idle before the previous period started, if there is one. No pass that was
    /// given since then uses it.
    bool allocate_rested(kernel::Page& page);
    /// Frees the textures that have been idle longest, until at most `bytes` of them are left.
    void trim(std::int64_t bytes);
    std::int64_t idle_bytes() const;

    /// Called when memory is short, to finish the work that holds on to textures.
    std::function<void()> free_held;
    /// The number of coming allocations that are made to fail.
    int staged_failures = 0;

private:
    /// Pages die on any thread, and with no context current; all that they do is put their texture here.
    struct Idle {
        /// A format, a width and a height.
        using Kind = std::tuple<GLenum, int, int>;
        struct Entry {
            gl::Texture texture;
            /// The period in which it fell idle, and its place among all that have.
            std::int64_t since, number;
        };
        std::mutex mutex;
        /// Of each kind, the newest comes last.
        std::multimap<Kind, Entry> textures;
        std::int64_t returns = 0;
        std::int64_t bytes = 0;
        std::int64_t period = 0;
        bool open = true;
    };

    // Each of these three gives a texture for the page; the first two give one whose id is 0 if they cannot.
    gl::Texture reuse(const kernel::Page& page, std::int64_t periods_idle);
    gl::Texture create(const kernel::Page& page);
    gl::Texture take(const kernel::Page& page);

    void lend(gl::Texture texture, kernel::Page& page);
    void poison(const gl::Texture& texture);

    const gl::Api& gl_;
    gl::Framebuffer& framebuffer_;
    const Limits& limits_;
    Counters& counters_;
    bool poison_;
    std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

/// Throws the error for a value from the trace of a compiled function, whose pages never get textures.
[[noreturn]] void refuse_stand_in();

/// The texture of a page; throws if it has none, or if it could not be filled.
const gl::Texture& texture_of(const kernel::Page& page);

} // namespace tx::runtime
