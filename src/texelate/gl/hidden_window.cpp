// The context of a hidden GLFW window, for systems without EGL. GLFW wants windows made and destroyed on the main
// thread.
#include <texelate/gl/platform.hpp>

#include <texelate/core/error.hpp>

#if __has_include(<GLFW/glfw3.h>)

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <mutex>

#ifdef TEXELATE_LINKS_GLFW
#define TEXELATE_GLFW(name) name
#else
#include <dlfcn.h>
#define TEXELATE_GLFW(name) reinterpret_cast<decltype(&(name))>(glfw_symbol(#name))
#endif

namespace tx::gl {
namespace {

#ifndef TEXELATE_LINKS_GLFW
void* glfw_symbol(const char* name) {
    static void* const library = dlopen("libglfw.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!library) throw ContextError("libglfw.so.3 was not found");
    return dlsym(library, name);
}
#endif

/// GLFW's hints and its list of windows are global, and it does not lock them.
std::mutex window_mutex;

class WindowPlatform final : public Platform {
public:
    WindowPlatform() {
        const std::lock_guard lock(window_mutex);
        if (!TEXELATE_GLFW(glfwInit)()) throw ContextError("GLFW found no display");
        TEXELATE_GLFW(glfwDefaultWindowHints)();
        const auto hint = TEXELATE_GLFW(glfwWindowHint);
        hint(GLFW_VISIBLE, GLFW_FALSE);
        hint(GLFW_CONTEXT_VERSION_MAJOR, 4);
        hint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        hint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        for (int minor : {3, 1}) {
            hint(GLFW_CONTEXT_VERSION_MINOR, minor);
            if (!window_) window_ = TEXELATE_GLFW(glfwCreateWindow)(16, 16, "Texelate", nullptr, nullptr);
        }
        TEXELATE_GLFW(glfwDefaultWindowHints)();
        if (!window_) throw ContextError("GLFW could not open a window with OpenGL 4.1");
        enter();
        api_.emplace([](const char* name) { return reinterpret_cast<void*>(TEXELATE_GLFW(glfwGetProcAddress)(name)); });
        leave();
    }

    ~WindowPlatform() override {
        if (!drivers_alive()) return;
        const std::lock_guard lock(window_mutex);
        TEXELATE_GLFW(glfwDestroyWindow)(window_);
    }

    void enter() override {
        host_ = TEXELATE_GLFW(glfwGetCurrentContext)();
        TEXELATE_GLFW(glfwMakeContextCurrent)(window_);
        if (TEXELATE_GLFW(glfwGetCurrentContext)() != window_)
            throw ContextError("the hidden window's context could not be made current; was glfwTerminate called?");
    }

    void leave() noexcept override { TEXELATE_GLFW(glfwMakeContextCurrent)(host_); }

private:
    GLFWwindow* window_ = nullptr;
    GLFWwindow* host_ = nullptr;
};

} // namespace

std::unique_ptr<Platform> open_hidden_window() { return std::make_unique<WindowPlatform>(); }

} // namespace tx::gl

#else

std::unique_ptr<tx::gl::Platform> tx::gl::open_hidden_window() { throw ContextError("this build has no GLFW"); }

#endif
