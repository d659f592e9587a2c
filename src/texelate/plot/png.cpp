#include <texelate/plot/png.hpp>

#include <texelate/core/error.hpp>

#include <zlib.h>

#include <cstdlib>

namespace tx::plot {
namespace {

/// zlib packs smaller and sooner than stb's own deflate.
unsigned char* deflate_for_stb(unsigned char* bytes, int size, int* packed_size, int /*quality*/) {
    uLongf room = compressBound(size);
    auto* packed = static_cast<unsigned char*>(std::malloc(room));
    if (packed == nullptr || compress2(packed, &room, bytes, size, 4) != Z_OK) {
        std::free(packed);
        return nullptr;
    }
    *packed_size = static_cast<int>(room);
    return packed;
}

} // namespace
} // namespace tx::plot

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS tx::plot::deflate_for_stb
#include <stb_image_write.h>

namespace tx::plot {

std::string encode_png(const void* pixels, int width, int height, int channels) {
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    // Flat colours pack well with no filter, and trying all five on each row takes most of the time.
    [[maybe_unused]] static const int unfiltered = stbi_write_force_png_filter = 0;
    if (stbi_write_png_to_func(append, &bytes, width, height, channels, pixels, channels * width) == 0)
        throw Error("there is not enough memory to write a PNG");
    return bytes;
}

} // namespace tx::plot
