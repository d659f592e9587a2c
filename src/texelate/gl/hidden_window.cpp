// The context of a hidden GLFW window, for systems without EGL.
#include <texelate/gl/platform.hpp>

#include <texelate/core/error.hpp>
#include <texelate/gl/window_system.hpp>

#if __has_include(<GLFW/glfw3.h>)

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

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

GLFWwindow* create_window() {
    // On macOS GLFW would otherwise change the working folder, and give the program a menu bar.
    for (int hint : {GLFW_COCOA_CHDIR_RESOURCES, GLFW_COCOA_MENUBAR}) TEXELATE_GLFW(glfwInitHint)(hint, GLFW_FALSE);
    if (!TEXELATE_GLFW(glfwInit)()) throw ContextError("GLFW found no display");
    TEXELATE_GLFW(glfwDefaultWindowHints)();
    const auto hint = TEXELATE_GLFW(glfwWindowHint);
    hint(GLFW_VISIBLE, GLFW_FALSE);
    hint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    hint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    hint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    // As with EGL, newer versions bring the compute back end and word of lost contexts.
    GLFWwindow* window = nullptr;
    for (int minor : {5, 3, 1}) {
        for (int reset : {GLFW_LOSE_CONTEXT_ON_RESET, GLFW_NO_ROBUSTNESS}) {
            hint(GLFW_CONTEXT_VERSION_MINOR, minor);
            hint(GLFW_CONTEXT_ROBUSTNESS, reset);
            if (!window) window = TEXELATE_GLFW(glfwCreateWindow)(16, 16, "Texelate", nullptr, nullptr);
        }
    }
    TEXELATE_GLFW(glfwDefaultWindowHints)();
    if (!window) throw ContextError("GLFW could not open a window with OpenGL 4.1");
    return window;
}

class WindowPlatform final : public Platform {
public:
    WindowPlatform() {
        on_window_thread([this] { window_ = create_window(); });
        enter();
        api_.emplace([](const char* name) { return reinterpret_cast<void*>(TEXELATE_GLFW(glfwGetProcAddress)(name)); });
        leave();
    }

    ~WindowPlatform() override {
        try {
            if (drivers_alive()) on_window_thread([this] { TEXELATE_GLFW(glfwDestroyWindow)(window_); });
        } catch (const ContextError&) {
            // This thread may not destroy it, so the window stays until the process ends.
        }
    }

    void enter() override {
        // GLFW knows only the contexts that it made itself.
        host_window_ = TEXELATE_GLFW(glfwGetCurrentContext)();
        restore_host_ = keep_current_context();
        TEXELATE_GLFW(glfwMakeContextCurrent)(window_);
        if (TEXELATE_GLFW(glfwGetCurrentContext)() != window_)
            throw ContextError("the hidden window's context could not be made current; was glfwTerminate called?");
    }

    void leave() noexcept override {
        TEXELATE_GLFW(glfwMakeContextCurrent)(host_window_);
        restore_host_();
    }

private:
    GLFWwindow* window_ = nullptr;
    GLFWwindow* host_window_ = nullptr;
    std::function<void()> restore_host_;
};

} // namespace

std::unique_ptr<Platform> open_hidden_window() { return std::make_unique<WindowPlatform>(); }

} // namespace tx::gl

#else

std::unique_ptr<tx::gl::Platform> tx::gl::open_hidden_window() { throw ContextError("this build has no GLFW"); }

#endif
