#include <texelate/array/texture.hpp>

#include <texelate/array/internal.hpp>

namespace tx {
namespace {

Array<float> with_four_channels(const Array<float>& image) {
    const std::int64_t channels = image.rank() == 2 ? 1 : image.shape()[2];
    if (channels == 4) return image;
    const Context gpu = image.context();
    const Array<std::int32_t> channel = arange(gpu, 4);
    const Array<float> spread =
        take(reshape(image, {image.shape()[0], image.shape()[1], channels}), channel, {2, Bounds::clip});
    return where(channel == 3, 1, where(channel == (channels == 2 ? 2 : -1), 0, spread));
}

} // namespace

Array<float> wrap_texture(const Context& gpu, unsigned texture) { return {gpu.engine(), gpu.engine()->wrap(texture)}; }

Texture to_texture(const Array<float>& image) {
    const Shape& shape = image.shape();
    if (image.size() == 0 || (image.rank() != 2 && (image.rank() != 3 || shape[2] > 4)))
        throw ShapeError(concat("to_texture: needs shape (height, width) or (height, width, 1 to 4), not ", shape));
    constexpr int longest_side = 16384; // All that OpenGL 4.1 promises.
    if (std::max(shape[0], shape[1]) > longest_side)
        throw LimitError(concat("to_texture: shape ", shape, " has a side longer than ", longest_side));
    const int height = static_cast<int>(shape[0]);
    const int width = static_cast<int>(shape[1]);
    const Array<float> pixels = with_four_channels(image);
    const plan::Target& target = detail::target_of(image);
    const auto page = std::make_shared<kernel::Page>(kernel::Page{DType::float32, pixels.size(), width, height, true});
    const Context::Scope scope(image.context());
    for (const Range& part : plan::tiles(pixels.size(), target.page()))
        image.engine()->draw_into({page}, part.first / 4,
                                  plan::page_of(target, pixels.node(), part.first / target.page()));
    // The texture goes back to the engine's pool, so the engine must outlive it.
    return {runtime::Engine::texture_id(*page), width, height,
            std::make_shared<std::pair<Context, kernel::PagePtr>>(image.context(), page)};
}

} // namespace tx
