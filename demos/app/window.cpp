#include "app/screen.hpp"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <chrono>
#include <deque>
#include <stdexcept>
#include <thread>
#include <utility>

namespace demo {
namespace {

[[noreturn]] void fail_to_open() {
    const char* reason = nullptr;
    glfwGetError(&reason);
    const std::string message = std::string("cannot open a window (") + (reason ? reason : "OpenGL 4.1 is missing") +
                                "); --headless needs no display";
    glfwTerminate();
    throw std::runtime_error(message);
}

GLFWwindow* create_window(int width, int height) {
    if (!glfwInit()) fail_to_open();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    // The time machine's assembly needs the compatibility profile, which macOS lacks.
    for (int profile : {GLFW_OPENGL_COMPAT_PROFILE, GLFW_OPENGL_CORE_PROFILE}) {
        glfwWindowHint(GLFW_OPENGL_PROFILE, profile);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, profile == GLFW_OPENGL_CORE_PROFILE);
        if (GLFWwindow* window = glfwCreateWindow(width, height, "Texelate demos", nullptr, nullptr)) {
            glfwMakeContextCurrent(window);
            if (gladLoadGL(glfwGetProcAddress)) return window;
        }
    }
    fail_to_open();
}

class WindowScreen : public Screen {
public:
    WindowScreen(int width, int height, bool paced) : window_(create_window(width, height)), paced_(paced) {
        glfwSwapInterval(paced ? 1 : 0);
        glfwSetWindowSizeLimits(window_, 480, 320, GLFW_DONT_CARE, GLFW_DONT_CARE);
        glfwSetWindowUserPointer(window_, this);
        ImGui_ImplGlfw_InitForOpenGL(window_, true);
        glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int mods) {
            self(window).strokes_.push_back({key, scancode, action, mods});
        });
        glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
            self(window).strokes_.push_back({.character = character});
        });
        glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
            self(window).events_.dropped.assign(paths, paths + count);
        });
    }
    ~WindowScreen() override {
        ImGui_ImplGlfw_Shutdown();
        glfwDestroyWindow(window_);
        glfwTerminate();
    }

    tx::Context::Loader loader() const override {
        return [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); };
    }
    bool has_window() const override { return true; }

    // Where the framebuffer is already denser than the window's coordinates, as on macOS, that part is not repeated.
    float scale() const override {
        float content = 1;
        glfwGetWindowContentScale(window_, &content, nullptr);
        return content / ImGui::GetIO().DisplayFramebufferScale.x;
    }

    Events poll(bool idle) override {
        // Dear ImGui needs a few frames to settle after input; then an idle demo sleeps until there is more.
        if (!idle || !strokes_.empty()) settling_ = 3;
        if (settling_ > 0) {
            --settling_;
            glfwPollEvents();
        } else {
            const double start = glfwGetTime();
            glfwWaitEventsTimeout(0.4);
            if (glfwGetTime() - start < 0.4) settling_ = 3;
        }
        deliver_strokes();
        ImGui_ImplGlfw_NewFrame();
        events_.closed = glfwWindowShouldClose(window_);
        return std::exchange(events_, {});
    }

    void bind() override { glBindFramebuffer(GL_FRAMEBUFFER, 0); }

    void present() override {
        glfwSwapBuffers(window_);
        // Demos step once a frame, so they would race on a fast monitor, or where the driver ignores the swap interval.
        if (paced_) std::this_thread::sleep_until(due_);
        due_ = std::max(due_ + std::chrono::microseconds(16'000), std::chrono::steady_clock::now());
    }

private:
    // A key's movement, or a typed character.
    struct Stroke {
        int key = 0, scancode = 0, action = 0, mods = 0;
        unsigned character = 0;
    };

    static WindowScreen& self(GLFWwindow* window) {
        return *static_cast<WindowScreen*>(glfwGetWindowUserPointer(window));
    }

    // Dear ImGui 1.86 looks at the keys once a frame, and would miss one that went down and up within a slow frame.
    // So each movement of an editing key gets a frame to itself.
    void deliver_strokes() {
        for (bool first = true; !strokes_.empty(); first = false) {
            const Stroke stroke = strokes_.front();
            const bool shift = stroke.key == GLFW_KEY_LEFT_SHIFT || stroke.key == GLFW_KEY_RIGHT_SHIFT;
            const bool editing = (stroke.key >= GLFW_KEY_ESCAPE && !shift && stroke.action != GLFW_REPEAT) ||
                                 (stroke.mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER));
            if (editing && !first) return;
            strokes_.pop_front();
            if (stroke.character) {
                ImGui_ImplGlfw_CharCallback(window_, stroke.character);
                continue;
            }
            ImGui_ImplGlfw_KeyCallback(window_, stroke.key, stroke.scancode, stroke.action, stroke.mods);
            if (stroke.action == GLFW_PRESS && (!ImGui::GetIO().WantTextInput || stroke.key == GLFW_KEY_F12))
                events_.keys.push_back(letter_of(stroke));
            if (editing) return;
        }
    }

    // GLFW names keys by their place on a US keyboard; a shortcut should follow the letter that is printed on the key.
    static int letter_of(const Stroke& stroke) {
        const char* name = glfwGetKeyName(stroke.key, stroke.scancode);
        return name && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : stroke.key;
    }

    GLFWwindow* window_;
    bool paced_;
    int settling_ = 3;
    std::chrono::steady_clock::time_point due_{};
    std::deque<Stroke> strokes_;
    Events events_;
};

} // namespace

std::unique_ptr<Screen> open_window(int width, int height, bool paced) {
    return std::make_unique<WindowScreen>(width, height, paced);
}

} // namespace demo
