#include <texelate/runtime/transfers.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/shape.hpp>

#include <algorithm>
#include <cstring>
#include <deque>

namespace tx::runtime {
namespace {

constexpr std::int64_t slot_bytes = 32 << 20;

bool is_small(const kernel::Page& page) { return page.elements < 1 << 18; }

/// A page is some whole rows of its texture, and then part of a row.
struct Rows {
    explicit Rows(const kernel::Page& page)
        : bytes(std::int64_t{16} * page.width), whole(static_cast<int>(4 * page.elements / bytes)),
          rest(4 * page.elements % bytes) {}

    std::int64_t bytes;
    int whole;
    std::int64_t rest;
};

/// The page must be attached to the framebuffer.
void read_rows(const gl::Api& gl, const kernel::Page& page, int first, int count, std::byte* to) {
    const gl::Format& format = texture_of(page).format;
    gl.ReadPixels(0, first, page.width, count, format.channels, format.type, to);
}

} // namespace

Transfers::Slot::Slot(const gl::Api& gl, GLbitfield access) : buffer(gl, gl::Kind::buffer), fence(gl) {
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer.id());
    memory = static_cast<std::byte*>(gl.map_new(GL_PIXEL_PACK_BUFFER, slot_bytes, access));
}

Transfers::Transfers(gl::Platform& platform, gl::Framebuffer& framebuffer, TexturePool& pool, bool staged)
    : platform_(platform), gl_(platform.api()), framebuffer_(framebuffer), pool_(pool),
      staged_(staged && gl_.maps_for_good()) {}

void Transfers::write_rows(const kernel::Page& page, int first, int count, const std::byte* from) {
    if (gl_.racy) gl_.Finish();
    const gl::Texture& texture = texture_of(page);
    gl_.ActiveTexture(GL_TEXTURE0);
    gl_.BindTexture(GL_TEXTURE_2D, texture.object.id());
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, first, page.width, count, texture.format.channels, texture.format.type,
                      from);
    gl_.BindTexture(GL_TEXTURE_2D, 0); // In an idle context, a binding would keep a deleted texture alive.
}

int Transfers::staged_rows(const kernel::Page& page) const {
    return staged_ && !is_small(page) ? static_cast<int>(slot_bytes / Rows(page).bytes) : 0;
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

void Transfers::send(const kernel::Page& page, const std::byte* data) {
    const Rows rows(page);
    for (int first = 0, step = staged_rows(page); first < page.rows; first += step) {
        const int count = std::min(step, page.rows - first);
        Slot& slot = next(up_, 0);
        slot.fence.wait();
        copier_.copy(slot.memory, data + first * rows.bytes,
                     std::min(count * rows.bytes, 4 * page.elements - first * rows.bytes));
        gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, slot.buffer.id());
        write_rows(page, first, count, nullptr);
        gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        slot.fence.set();
    }
}

void Transfers::join() {
    if (!sending_.valid()) return;
    std::exchange(sending_, {}).wait();
    for (const Slot& slot : up_.slots) slot.fence.follow();
}

void Transfers::upload_during(kernel::Page& page, const std::byte* data, const std::function<void()>& work) {
    if (staged_rows(page) == 0 || !gl_.owned || (side_ && !*side_)) {
        work();
        return upload(page, data);
    }
    join();
    periods_.emplace_front(gl_).set();
    if (periods_.size() > 2) periods_.pop_back();
    pool_.start_period();
    // The side context must wait for the passes that last used the texture, so that should be long ago. Until there is
    // such a texture, each tile gets a new one.
    if (!pool_.allocate_rested(page)) {
        work();
        pool_.allocate_for_upload(page, true);
        return send(page, data);
    }
    if (!side_) side_ = gl::SideThread::open(platform_);
    if (!*side_) {
        send(page, data);
        return work();
    }
    const std::shared_future<void> sent = sending_ = (*side_)->start([this, &page, data] {
        periods_.back().follow();
        send(page, data);
        if (gl_.GetError() == GL_OUT_OF_MEMORY) throw OutOfMemoryError("out of GPU memory during an upload");
    });
    try {
        work();
        gl_.Flush(); // Or the last of its passes would not start until the upload ends.
    } catch (...) {
        join();
        throw;
    }
    join();
    sent.get();
}

void Transfers::upload(kernel::Page& page, const std::byte* data) {
    if (staged_rows(page) > 0) {
        join();
        pool_.allocate_for_upload(page, false);
        return send(page, data);
    }
    pool_.allocate(page);
    const Rows rows(page);
    // A second write to a texture can wait for the first, and so for every pass before it; a small page gets only one.
    const int first = is_small(page) && rows.rest > 0 ? 0 : rows.whole;
    if (first > 0) write_rows(page, 0, first, data);
    if (first == page.rows) return;
    std::vector<std::byte> padded((page.rows - first) * rows.bytes);
    std::memcpy(padded.data(), data + first * rows.bytes, 4 * page.elements - first * rows.bytes);
    write_rows(page, first, page.rows - first, padded.data());
}

void Transfers::request_rows(Slot& slot, const kernel::Page& page, int first, int count) {
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, slot.buffer.id());
    read_rows(gl_, page, first, count, nullptr);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    slot.fence.set();
}

void Transfers::attach(const kernel::Page& page) {
    const GLuint id = texture_of(page).object.id();
    framebuffer_.attach({&id, 1});
}

void Transfers::download(const kernel::Page& page, std::byte* data) {
    const Rows rows(page);
    attach(page);
    if (const int step = staged_rows(page); step > 0) {
        join();
        // The GPU fills the next slots while the host empties the oldest.
        std::deque<Slot*> filling;
        for (int asked = 0, copied = 0; copied < page.rows; copied += step) {
            for (; asked < page.rows && filling.size() < down_.length; asked += step) {
                filling.push_back(&next(down_, filling.size()));
                request_rows(*filling.back(), page, asked, std::min(step, page.rows - asked));
            }
            filling.front()->fence.wait();
            copier_.copy(data + copied * rows.bytes, filling.front()->memory,
                         std::min(step * rows.bytes, 4 * page.elements - copied * rows.bytes));
            filling.pop_front();
        }
        return;
    }
    // Each read waits for the GPU, so a small page is read whole, padding and all.
    const int first = is_small(page) ? 0 : rows.whole;
    if (first > 0) read_rows(gl_, page, 0, first, data);
    if (first == page.rows) return;
    std::vector<std::byte> padded((page.rows - first) * rows.bytes);
    read_rows(gl_, page, first, page.rows - first, padded.data());
    std::memcpy(data + first * rows.bytes, padded.data(), 4 * page.elements - first * rows.bytes);
}

void Transfers::download_during(const kernel::Page& page, std::byte* data, const std::function<void()>& work) {
    if (!staged_) {
        download(page, data);
        return work();
    }
    Slot& slot = next(down_, 0);
    attach(page);
    request_rows(slot, page, 0, page.rows);
    work();
    gl_.Flush();
    slot.fence.wait();
    std::memcpy(data, slot.memory, 4 * page.elements);
}

} // namespace tx::runtime
