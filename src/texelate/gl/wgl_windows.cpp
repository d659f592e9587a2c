// Headless contexts on Windows. WGL makes a context only for a window, so each has one that is never shown.
#include <texelate/gl/platform.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <windows.h>

#include <future>
#include <thread>

namespace tx::gl {
namespace {

[[noreturn]] void no_context(std::string_view why) {
    throw ContextError(concat("no OpenGL 4.1 context could be made (", why,
                              "). Install the driver from the maker of your GPU: NVIDIA, AMD or Intel. In a virtual "
                              "machine or with no GPU, put Mesa's opengl32.dll and its other DLLs beside the program"));
}

/// A window dies with the thread that made it, and other programs wait for it to answer their broadcasts. So it has a
/// thread of its own, which does nothing else.
class HiddenWindow {
public:
    HiddenWindow() {
        std::promise<HWND> made;
        std::future<HWND> window = made.get_future();
        thread_ = std::thread(serve, std::move(made));
        window_ = window.get();
        if (!window_) {
            thread_.join();
            no_context("no window could be made");
        }
        surface_ = GetDC(window_);
    }
    /// The end of a process kills its threads, and one that is closing its window may hold a lock that the driver then
    /// waits for. So the thread is either over by then, or left idle.
    ~HiddenWindow() { drivers_alive() && PostMessageW(window_, WM_QUIT, 0, 0) ? thread_.join() : thread_.detach(); }
    HiddenWindow(const HiddenWindow&) = delete;
    HiddenWindow& operator=(const HiddenWindow&) = delete;

    HDC surface() const { return surface_; }

private:
    static void serve(std::promise<HWND> made) {
        WNDCLASSW kind{};
        kind.style = CS_OWNDC; // The surface then lasts as long as the window.
        kind.lpfnWndProc = DefWindowProcW;
        kind.hInstance = GetModuleHandleW(nullptr);
        kind.lpszClassName = L"Texelate";
        RegisterClassW(&kind); // It is there already for every window but the first.
        HWND window = CreateWindowExW(0, kind.lpszClassName, L"", WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, 0, 0,
                                      16, 16, nullptr, nullptr, kind.hInstance, nullptr);
        made.set_value(window);
        if (!window) return;
        for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
        DestroyWindow(window);
    }

    std::thread thread_;
    HWND window_ = nullptr;
    HDC surface_ = nullptr;
};

/// The driver knows only the functions from after OpenGL 1.1, and some answer for the others with 1, 2, 3 or -1.
void* function_named(const char* name) {
    PROC found = wglGetProcAddress(name);
    if (const auto code = reinterpret_cast<std::intptr_t>(found); code >= -1 && code <= 3)
        found = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return reinterpret_cast<void*>(found);
}

class WglPlatform final : public Platform {
    /// wglCreateContextAttribsARB, and its arguments from WGL_ARB_create_context and its _robustness.
    using Create = HGLRC(WINAPI*)(HDC, HGLRC, const int*);
    enum { major_version = 0x2091, minor_version = 0x2092, profile = 0x9126, core = 1 };
    enum { reset_strategy = 0x8256, lose_context = 0x8252 };
    struct Request {
        Create create;
        int minor;
        bool robust;
    };

public:
    WglPlatform() {
        set_format();
        // Only a context of the old kind can find the function that makes the new kind.
        context_.reset(wglCreateContext(window_.surface()));
        if (!context_) no_context("the driver makes no context");
        enter();
        const auto create_newer = reinterpret_cast<Create>(function_named("wglCreateContextAttribsARB"));
        const auto text = reinterpret_cast<PFNGLGETSTRINGPROC>(function_named("glGetString"));
        const std::string offer = concat(reinterpret_cast<const char*>(text(GL_RENDERER)), " offers OpenGL ",
                                         reinterpret_cast<const char*>(text(GL_VERSION)));
        // Newer versions bring the compute back end and word of lost contexts.
        Context newer;
        for (int minor : {5, 3, 1})
            for (bool robust : {true, false})
                if (create_newer && !newer) newer = create({create_newer, minor, robust}, nullptr);
        leave();
        if (!newer) no_context(offer);
        context_ = std::move(newer);
        enter();
        api_.emplace(function_named);
        leave();
    }

    WglPlatform(Request request, HGLRC sharing) {
        set_format();
        context_ = create(request, sharing);
    }

    void enter() override {
        host_surface_ = wglGetCurrentDC();
        host_context_ = wglGetCurrentContext();
        if (wglMakeCurrent(window_.surface(), context_.get())) return;
        leave(); // A failure also takes away the context that was current.
        throw ContextError("the headless context could not be made current");
    }

    void leave() noexcept override { wglMakeCurrent(host_surface_, host_context_); }

    std::unique_ptr<Platform> share() override {
        auto other = std::make_unique<WglPlatform>(request_, context_.get());
        return other->context_ ? std::move(other) : nullptr;
    }

private:
    struct Delete {
        void operator()(HGLRC context) const {
            if (drivers_alive()) wglDeleteContext(context);
        }
    };
    using Context = std::unique_ptr<std::remove_pointer_t<HGLRC>, Delete>;

    void set_format() {
        PIXELFORMATDESCRIPTOR wanted{};
        wanted.nSize = sizeof wanted;
        wanted.nVersion = 1;
        wanted.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
        wanted.cColorBits = 24;
        if (!SetPixelFormat(window_.surface(), ChoosePixelFormat(window_.surface(), &wanted), &wanted))
            no_context("the display has no OpenGL");
    }

    Context create(Request request, HGLRC sharing) {
        // A driver without robustness refuses its very name, so a zero ends the list before it.
        const int attributes[] = {
            major_version, 4, minor_version, request.minor, profile, core, request.robust ? reset_strategy : 0,
            lose_context,  0};
        request_ = request;
        return Context(request.create(window_.surface(), sharing, attributes));
    }

    HiddenWindow window_;
    Context context_;
    Request request_{};
    /// What was current before enter().
    HDC host_surface_ = nullptr;
    HGLRC host_context_ = nullptr;
};

} // namespace

// Windows itself picks the GPU that a program gets.
int count_devices() { return 1; }

std::unique_ptr<Platform> open_device(std::optional<int>) { return std::make_unique<WglPlatform>(); }

} // namespace tx::gl
