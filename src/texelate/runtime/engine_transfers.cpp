// How arrays come into an engine and leave it.
#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/runtime/engine_parts.hpp>
#include <texelate/runtime/planes.hpp>

#include <cstring>

namespace tx::runtime {

graph::NodePtr Engine::upload(DType dtype, const void* data, const Shape& shape, const std::function<void()>& work) {
    return work ? upload_here(dtype, data, shape, work) : kept([&] { return upload_here(dtype, data, shape, {}); });
}

graph::NodePtr Engine::upload_here(DType dtype, const void* data, const Shape& shape,
                                   const std::function<void()>& work) {
    const Call call(*this);
    graph::NodePtr node = graph::make(graph::Upload{}, dtype, shape);
    if (detail::has_doubles(dtype)) expect_float64();
    node->pages = target_.new_pages(dtype, node->size);
    const TypeTraits& type = traits(dtype);
    std::vector<std::uint32_t> words;
    for (int i = 0; i < std::ssize(node->pages); ++i) {
        kernel::Page& page = *node->pages[i];
        const std::byte* from = static_cast<const std::byte*>(data) + i / type.planes * target_.page() * type.bytes;
        if (!is_word(dtype)) {
            words.resize(page.elements);
            split_plane(dtype, i % type.planes, from, words);
            from = reinterpret_cast<const std::byte*>(words.data());
        }
        if (work && i == 0) {
            parts_->transfers.upload_during(page, from, work);
        } else {
            parts_->transfers.upload(page, from);
        }
    }
    if (work && node->size == 0) work();
    counters_.bytes_uploaded += 4 * node->size * type.planes;
    check("an upload", true);
    return node;
}

void Engine::download_page(const kernel::Page& page, std::byte* data) {
    if (page.letter > 0) {
        // A letter that arrives shows that all went well since.
        const auto word = parts_->executor.mailbox->collect(page.letter, [&] { check("a pass", true); });
        if (word) return void(std::memcpy(data, &*word, sizeof *word));
    }
    parts_->transfers.download(page, data);
    check("a download", true);
}

void Engine::download(const graph::NodePtr& node, void* data) {
    kept([&] {
        const Call call(*this);
        const std::int64_t before = work_given(counters_);
        const auto results = evaluate({node});
        const bool newest = work_given(counters_) > before; // The GPU has then done all else before it.
        parts_->executor.drain();
        const TypeTraits& type = traits(node->dtype);
        std::vector<std::uint32_t> words;
        for (int i = 0; i < std::ssize(results[0]); ++i) {
            const kernel::Page& page = *results[0][i];
            std::byte* const to = static_cast<std::byte*>(data) + i / type.planes * target_.page() * type.bytes;
            if (!is_word(type.dtype)) words.resize(page.elements);
            download_page(page, words.empty() ? to : reinterpret_cast<std::byte*>(words.data()));
            merge_plane(type.dtype, i % type.planes, words, to);
        }
        if (newest && platform_->api().owned) idle_after_ = work_given(counters_);
        counters_.bytes_downloaded += 4 * node->size * type.planes;
    });
}

void Engine::download_during(const graph::NodePtr& node, void* data, const plan::Nodes& next) {
    const Call call(*this);
    const kernel::PagePtr page = evaluate({node})[0][0];
    if (!parts_->executor.idle()) precompile(next);
    parts_->executor.drain();
    parts_->transfers.download_during(*page, static_cast<std::byte*>(data), [&] { evaluate(next); });
    counters_.bytes_downloaded += 4 * node->size;
    check("a download", true);
}

graph::NodePtr Engine::wrap(unsigned texture) {
    const Call call(*this);
    const gl::Api& gl = platform_->api();
    if (gl.owned) throw ArgumentError("wrap_texture: only a context made by Context::adopt has a host's textures");
    if (!gl.IsTexture(texture)) throw ArgumentError(concat("wrap_texture: ", texture, " is not a texture"));
    gl.ActiveTexture(GL_TEXTURE0);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    if (gl.GetError() != GL_NO_ERROR)
        throw ArgumentError(concat("wrap_texture: texture ", texture, " is not a GL_TEXTURE_2D"));
    auto property = [&](GLenum name) {
        GLint value = 0;
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
        return value;
    };
    GLint base_level = 0;
    gl.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &base_level);
    const GLint type = property(GL_TEXTURE_RED_TYPE);
    const int channels = property(GL_TEXTURE_GREEN_SIZE) == 0 ? 1 : 4;
    const int width = property(GL_TEXTURE_WIDTH);
    const int height = property(GL_TEXTURE_HEIGHT);
    if ((type != GL_FLOAT && type != GL_UNSIGNED_NORMALIZED) || base_level != 0 || width == 0)
        throw TypeError(concat("wrap_texture: texture ", texture,
                               " must have an 8-bit, half or float colour image at base level 0"));
    const Shape shape = channels == 1 ? Shape{height, width} : Shape{height, width, channels};
    if (shape.size() > std::int64_t{1} << 32)
        throw LimitError(concat("wrap_texture: ", shape, " has more than 2^32 elements"));
    return graph::make(graph::HostTexture{texture, width, height, channels}, DType::float32, shape);
}

unsigned Engine::texture_id(const kernel::Page& page) { return texture_of(page).object.id(); }

} // namespace tx::runtime
