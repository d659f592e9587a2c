#include <texelate/runtime/texture_pool.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/shape.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/platform.hpp>

#include <algorithm>
#include <bit>

namespace tx::runtime {
namespace {

/// Rounds up by at most a sixteenth, so that arrays of similar sizes can share textures.
int texture_rows(const gl::Api& gl, const kernel::Page& page) {
    if (page.image) return page.rows;
    const unsigned step = std::max(std::bit_floor(static_cast<unsigned>(page.rows)) / 16, 1u);
    const auto rows = static_cast<unsigned>(round_up(page.rows, step));
    const bool avoided = gl.odd_heights && std::has_single_bit(rows) && rows < 8192;
    return static_cast<int>(avoided ? std::max(rows + 1, 3u) : rows);
}

gl::Format texture_format(const kernel::Page& page) { return gl::format_of(page.dtype, page.picture); }

std::int64_t texture_bytes(const gl::Api& gl, const kernel::Page& page) {
    return texture_format(page).bytes * page.width * texture_rows(gl, page);
}

} // namespace

void refuse_stand_in() {
    throw ArgumentError("compile: a value that depends on the arguments of a compiled function cannot be read on the "
                        "host inside it, or used after it returns; return it instead");
}

const gl::Texture& texture_of(const kernel::Page& page) {
    if (!page.texture) refuse_stand_in();
    if (page.failure) std::rethrow_exception(page.failure);
    return *static_cast<const gl::Texture*>(page.texture.get());
}

TexturePool::TexturePool(const gl::Api& gl, gl::Framebuffer& framebuffer, const Limits& limits, Counters& counters,
                         bool poison)
    : gl_(gl), framebuffer_(framebuffer), limits_(limits), counters_(counters), poison_(poison) {}

TexturePool::~TexturePool() {
    const std::lock_guard lock(idle_->mutex);
    idle_->textures.clear();
    idle_->open = false;
}

void TexturePool::allocate(kernel::Page& page) {
    gl::Texture texture = take(page);
    if (poison_) poison(texture);
    lend(std::move(texture), page);
}

void TexturePool::allocate_for_upload(kernel::Page& page, bool spare) {
    const std::int64_t created = counters_.textures_created;
    gl::Texture texture{};
    if (spare && texture_bytes(gl_, page) <=
                     std::min(limits_.memory_bytes - counters_.texture_bytes, limits_.pool_bytes - idle_bytes()))
        texture = create(page);
    if (texture.object.id() == 0) texture = take(page);
    // NVIDIA's driver takes twice as long to fill a texture that the GPU has never touched.
    if (poison_ || counters_.textures_created > created) poison(texture);
    lend(std::move(texture), page);
}

void TexturePool::start_period() {
    const std::lock_guard lock(idle_->mutex);
    ++idle_->period;
}

bool TexturePool::allocate_rested(kernel::Page& page) {
    gl::Texture texture = reuse(page, 2);
    if (texture.object.id() == 0) return false;
    lend(std::move(texture), page);
    return true;
}

void TexturePool::lend(gl::Texture texture, kernel::Page& page) {
    page.texture = std::shared_ptr<gl::Texture>(new gl::Texture(std::move(texture)), [idle = idle_](gl::Texture* dead) {
        // After a fork the mutex may be held for ever, and after the pool there is no context to delete from.
        if (!gl::drivers_alive()) return;
        const std::lock_guard lock(idle->mutex);
        if (!idle->open) return;
        idle->bytes += dead->bytes();
        const Idle::Kind kind{dead->format.internal, dead->width, dead->height};
        idle->textures.emplace(kind, Idle::Entry{std::move(*dead), idle->period, ++idle->returns});
        delete dead;
    });
}

gl::Texture TexturePool::reuse(const kernel::Page& page, std::int64_t periods_idle) {
    const std::lock_guard lock(idle_->mutex);
    auto [first, next] =
        idle_->textures.equal_range({texture_format(page).internal, page.width, texture_rows(gl_, page)});
    while (next != first && staged_failures <= 0) {
        if (idle_->period - (--next)->second.since < periods_idle) continue;
        gl::Texture texture = std::move(next->second.texture);
        idle_->textures.erase(next);
        idle_->bytes -= texture.bytes();
        return texture;
    }
    return {};
}

gl::Texture TexturePool::take(const kernel::Page& page) {
    if (gl::Texture idle = reuse(page, 0); idle.object.id() != 0) return idle;
    const std::int64_t bytes = texture_bytes(gl_, page);
    if (bytes > limits_.memory_bytes - counters_.texture_bytes) free_held();
    const std::int64_t in_use = counters_.texture_bytes - idle_bytes();
    if (bytes > limits_.memory_bytes - in_use)
        throw OutOfMemoryError(concat("out of GPU memory: ", bytes_text(bytes), " more would pass the limit of ",
                                      bytes_text(limits_.memory_bytes), ", with ", bytes_text(in_use), " in use"));
    trim(std::min(limits_.pool_bytes, limits_.memory_bytes - in_use - bytes));
    gl::Texture texture = create(page);
    if (texture.object.id() != 0) return texture;
    free_held();
    trim(0);
    gl_.Finish(); // Drivers free a texture only when the passes that use it are done.
    texture = create(page);
    if (texture.object.id() != 0) return texture;
    gl_.expect_alive("the making of a texture");
    throw OutOfMemoryError(
        concat("out of GPU memory: the driver refused ", bytes_text(bytes), ", with ", bytes_text(in_use), " in use"));
}

gl::Texture TexturePool::create(const kernel::Page& page) {
    if (staged_failures > 0) {
        --staged_failures;
        return {};
    }
    gl::Texture texture = gl::make_texture(gl_, texture_format(page), page.width, texture_rows(gl_, page));
    if (texture.object.id() == 0) return texture;
    ++counters_.textures_created;
    ++counters_.textures;
    counters_.texture_bytes += texture.bytes();
    counters_.peak_texture_bytes = std::max(counters_.peak_texture_bytes, counters_.texture_bytes);
    return texture;
}

void TexturePool::trim(std::int64_t bytes) {
    constexpr std::size_t most_idle = 1024; // Small textures cost more in bookkeeping than in bytes.
    const std::lock_guard lock(idle_->mutex);
    if (idle_->bytes > bytes) framebuffer_.attach({}); // An attachment would keep its texture alive.
    while (idle_->bytes > std::max<std::int64_t>(bytes, 0) || idle_->textures.size() > most_idle) {
        const auto oldest =
            std::ranges::min_element(idle_->textures, {}, [](const auto& own) { return own.second.number; });
        const std::int64_t freed = oldest->second.texture.bytes();
        idle_->textures.erase(oldest);
        idle_->bytes -= freed;
        counters_.texture_bytes -= freed;
        --counters_.textures;
    }
}

std::int64_t TexturePool::idle_bytes() const {
    const std::lock_guard lock(idle_->mutex);
    return idle_->bytes;
}

// llvmpipe's fresh textures are zero, which would hide a kernel that relies on what it never wrote.
void TexturePool::poison(const gl::Texture& texture) {
    const GLuint id = texture.object.id();
    framebuffer_.attach({&id, 1});
    constexpr std::uint32_t garbage = 0x7fc0dead; // A NaN, and a huge integer.
    const GLuint bits[] = {garbage, garbage, garbage, garbage};
    const GLint integers[] = {garbage, garbage, garbage, garbage};
    const auto nan = std::bit_cast<GLfloat>(garbage);
    const GLfloat floats[] = {nan, nan, nan, nan};
    if (texture.format.type == GL_FLOAT) gl_.ClearBufferfv(GL_COLOR, 0, floats);
    if (texture.format.type == GL_INT) gl_.ClearBufferiv(GL_COLOR, 0, integers);
    if (texture.format.type == GL_UNSIGNED_INT) gl_.ClearBufferuiv(GL_COLOR, 0, bits);
    gl_.Flush(); // Zink puts a clear off, and would apply it after a dispatch to an image that is still bound.
}

} // namespace tx::runtime
