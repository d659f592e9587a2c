// Eight-bit pictures on the host: screenshots, thumbnails and the course's figures.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace demo {

/// Red, green and blue bytes, top row first.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<unsigned char> rgb{};
};

/// The lower left corner of the framebuffer that is bound for reading.
Picture read_screen(int width, int height);
/// Throws, naming the file and the cause, if it cannot be written.
void save_png(const Picture& picture, const std::string& path);
/// The picture in a PNG file's bytes, or an empty one if they are not that.
Picture decode_png(std::string_view bytes);
/// The picture in a PNG or JPEG file. Throws, naming the file and the cause, if it is damaged or too large.
Picture load_picture(const std::string& path, int longest_side);

} // namespace demo
