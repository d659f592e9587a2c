// The page of pictures from which a demo is chosen.
#pragma once

#include "app/demo.hpp"

namespace demo {

/// The bytes of a screenshot from docs/images, or an empty view if there is none by that name.
std::string_view screenshot_file(std::string_view path);

class Gallery {
public:
    Gallery();
    ~Gallery();
    Gallery(const Gallery&) = delete;
    Gallery& operator=(const Gallery&) = delete;

    /// Draws a card for each demo, and returns the one that was clicked, or null.
    const DemoEntry* view(Controls& ui, Canvas& canvas, Rect area) const;

private:
    std::vector<GLuint> thumbnails_;
};

} // namespace demo
