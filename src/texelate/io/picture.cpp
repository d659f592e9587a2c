#include <texelate/io/picture.hpp>

#include <texelate/io/detail/input.hpp>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#include <stb_image.h>

namespace tx::io {

Pixels read_picture(const std::string& path) {
    constexpr std::int64_t most_pixels = 1 << 28;
    const detail::Input input = detail::Input::open(path);
    if (input.size() > INT32_MAX) input.fail("a picture's file may have at most ", bytes_text(INT32_MAX));
    const std::string file = input.text(0, input.size());
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const int size = static_cast<int>(file.size());
    int width = 0, height = 0, channels = 0;
    if (stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0)
        input.fail("this is no PNG or JPEG file, or its header is damaged or claims too many pixels");
    if (std::int64_t{width} * height > most_pixels)
        input.fail(width, " x ", height, " pixels are more than the limit of ", most_pixels);
    const bool deep = stbi_is_16_bit_from_memory(bytes, size) != 0;
    // Asked for no number of channels, stb_image may add one for a transparent colour without saying so.
    const int wanted = channels;
    void* const pixels =
        deep ? static_cast<void*>(stbi_load_16_from_memory(bytes, size, &width, &height, &channels, wanted))
             : stbi_load_from_memory(bytes, size, &width, &height, &channels, wanted);
    if (pixels == nullptr)
        input.fail("the picture cannot be read: ",
                   stbi_failure_reason() != nullptr ? stbi_failure_reason() : "it is damaged");
    return {wanted == 1 ? Shape{height, width} : Shape{height, width, wanted}, deep, {pixels, stbi_image_free}};
}

} // namespace tx::io
