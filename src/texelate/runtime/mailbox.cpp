#include <texelate/runtime/mailbox.hpp>

#include <array>
#include <chrono>
#include <utility>

namespace tx::runtime {

Mailbox::Mailbox(const gl::Api& gl) : gl_(gl), buffer_(gl, gl::Kind::buffer) {
    const std::array<std::uint32_t, 2 * slots> zeros{};
    gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, buffer_.id());
    words_ = static_cast<std::uint32_t*>(gl.map_new(GL_SHADER_STORAGE_BUFFER, sizeof zeros, GL_MAP_READ_BIT, &zeros));
}

std::uint64_t Mailbox::address(std::size_t letters) {
    if (static_cast<std::uint32_t>(next_) == 0) ++next_; // To the shader that number means no mailbox.
    return std::exchange(next_, next_ + letters);
}

std::optional<std::uint32_t> Mailbox::collect(std::uint64_t letter, const std::function<void()>& meanwhile) const {
    if (next_ - letter > slots) return std::nullopt;
    const auto lap = static_cast<std::uint16_t>(letter / slots);
    const auto look = [&]() -> std::optional<std::uint32_t> {
        const std::uint32_t low = words_[letter % slots * 2], high = words_[letter % slots * 2 + 1];
        return low >> 16 == lap && high >> 16 == lap ? std::optional((low & 0xffff) | high << 16) : std::nullopt;
    };
    std::optional<std::uint32_t> word = look();
    if (!word) gl_.Flush();
    if (meanwhile) meanwhile();
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    while (!word && std::chrono::steady_clock::now() < end) word = look();
    return word;
}

} // namespace tx::runtime
