// Single results that a compute shader writes to the host's memory as well as to their textures. Watching for one there
// takes about half as long as asking the driver for a texel.
#pragma once

#include <texelate/compile/pass.hpp>
#include <texelate/gl/api.hpp>

#include <cstdint>
#include <functional>
#include <optional>

namespace tx::runtime {

class Mailbox {
public:
    /// Binds it as storage buffer 2 for good, so the context must be the engine's own.
    explicit Mailbox(const gl::Api& gl);

    /// Numbers the letters of a pass for shaders/engine/post.comp.glsl, and returns the first number.
    std::uint64_t address(std::size_t letters);
    /// Waits for a letter whose pass has been given. It gives nothing if the letter has made way for a later one, or is
    /// long in coming: OpenGL promises its arrival only after a fence, and a lost context never sends it.
    /// `meanwhile` is called once the pass is on its way.
    std::optional<std::uint32_t> collect(std::uint64_t letter, const std::function<void()>& meanwhile = {}) const;

private:
    static constexpr std::uint64_t slots = plan::mailbox_slots;

    const gl::Api& gl_;
    gl::Object buffer_;
    const volatile std::uint32_t* words_;
    /// The slots start as zeros, which would pass for letters of lap 0.
    std::uint64_t next_ = slots;
};

} // namespace tx::runtime
