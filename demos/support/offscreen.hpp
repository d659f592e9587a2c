// An OpenGL context with no window and no display, for programs that make their own GL calls.
#pragma once

namespace demo {

/// Makes an EGL context of OpenGL 4.1 or later, keeps it current on this thread, and loads GLAD for it.
/// It has the compatibility profile where the driver offers one, since assembly programs need that.
class OffscreenContext {
public:
    /// Prefers a real GPU to a software renderer; throws if there is neither.
    OffscreenContext();
    ~OffscreenContext();
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;

    /// Finds an OpenGL function by name, as tx::Context::adopt needs.
    static void* load(const char* name);

private:
    bool open(void* display);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

} // namespace demo
