#include <texelate/runtime/transfers.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/shape.hpp>

#include <algorithm>
#include <cstring>
#include <deque>

namespace tx::runtime {
namespace {

constexpr std::int64_t slot_bytes = 32 << 20;

/// A page is some whole rows of its texture, and then part of a row.
struct Rows {
    explicit Rows(const expr::Page& page)
        : bytes(gl::texel_bytes * page.width), whole(static_cast<int>(4 * page.elements / bytes)),
          rest(4 * page.elements % bytes), rest_texels(static_cast<int>(ceil_div(rest, gl::texel_bytes))) {}

    std::int64_t bytes;
    int whole;
    std::int64_t rest;
    int rest_texels;
};

} // namespace

Transfers::Slot::Slot(const gl::Api& gl, GLbitfield access) : buffer(gl, gl::Kind::buffer), fence(gl) {
    const GLbitfield flags = access | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer.id());
    gl.BufferStorage(GL_PIXEL_PACK_BUFFER, slot_bytes, nullptr, flags | GL_CLIENT_STORAGE_BIT);
    memory = static_cast<std::byte*>(gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, slot_bytes, flags));
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (!memory) throw OutOfMemoryError("out of memory for the buffers that carry data to and from the GPU");
}

Transfers::Transfers(const gl::Api& gl, gl::Framebuffer& framebuffer, bool staged)
    : gl_(gl), framebuffer_(framebuffer), staged_(staged && (gl.VERSION_4_4 || gl.ARB_buffer_storage)) {}

int Transfers::staged_rows(const expr::Page& page) const {
    return staged_ && page.elements >= 1 << 18 ? static_cast<int>(slot_bytes / Rows(page).bytes) : 0;
}

Transfers::Slot& Transfers::next(Ring& ring, std::size_t in_use) {
    // The ring grows only while the GPU is behind, since its memory is pinned for the life of the context.
    const bool oldest_is_free = ring.slots.size() > in_use && ring.slots.front().fence.passed();
    if (oldest_is_free || ring.slots.size() == ring.length) {
        ring.slots.splice(ring.slots.end(), ring.slots, ring.slots.begin());
    } else {
        ring.slots.emplace_back(gl_, ring.access);
    }
    return ring.slots.back();
}

void Transfers::upload(const expr::Page& page, const std::byte* data) {
    const gl::Texture& texture = texture_of(page);
    const Rows rows(page);
    auto write = [&](int first, int width, int count, const std::byte* from) {
        gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, first, width, count, texture.format.channels, texture.format.type, from);
    };
    gl_.ActiveTexture(GL_TEXTURE0);
    gl_.BindTexture(GL_TEXTURE_2D, texture.object.id());
    const int step = staged_rows(page);
    if (step == 0 && rows.whole > 0) write(0, page.width, rows.whole, data);
    for (int first = 0; step > 0 && first < page.rows; first += step) {
        const int count = std::min(step, page.rows - first);
        Slot& slot = next(up_, 0);
        slot.fence.wait();
        copier_.copy(slot.memory, data + first * rows.bytes,
                     std::min(count * rows.bytes, 4 * page.elements - first * rows.bytes));
        gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, slot.buffer.id());
        write(first, page.width, count, nullptr);
        gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        slot.fence.set();
    }
    if (step > 0 || rows.rest == 0) return;
    std::vector<std::byte> padded(rows.rest_texels * gl::texel_bytes);
    std::memcpy(padded.data(), data + rows.whole * rows.bytes, rows.rest);
    write(rows.whole, rows.rest_texels, 1, padded.data());
}

void Transfers::download(const expr::Page& page, std::byte* data) {
    const gl::Texture& texture = texture_of(page);
    const Rows rows(page);
    auto read = [&](int first, int width, int count, std::byte* to) {
        gl_.ReadPixels(0, first, width, count, texture.format.channels, texture.format.type, to);
    };
    const GLuint id = texture.object.id();
    framebuffer_.attach({&id, 1});
    if (const int step = staged_rows(page); step > 0) {
        // The GPU fills the next slots while the host empties the oldest.
        std::deque<Slot*> filling;
        for (int asked = 0, copied = 0; copied < page.rows; copied += step) {
            for (; asked < page.rows && filling.size() < down_.length; asked += step) {
                filling.push_back(&next(down_, filling.size()));
                gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, filling.back()->buffer.id());
                read(asked, page.width, std::min(step, page.rows - asked), nullptr);
                gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
                filling.back()->fence.set();
            }
            filling.front()->fence.wait();
            copier_.copy(data + copied * rows.bytes, filling.front()->memory,
                         std::min(step * rows.bytes, 4 * page.elements - copied * rows.bytes));
            filling.pop_front();
        }
        return;
    }
    // Each read waits for the GPU, so a small page is read whole, padding and all.
    const int first = page.elements < 1 << 18 ? 0 : rows.whole;
    if (first > 0) read(0, page.width, first, data);
    if (first == page.rows) return;
    std::vector<std::byte> padded((page.rows - first) * rows.bytes);
    read(first, page.width, page.rows - first, padded.data());
    std::memcpy(data + first * rows.bytes, padded.data(), 4 * page.elements - first * rows.bytes);
}

} // namespace tx::runtime
