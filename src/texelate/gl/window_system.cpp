#include <texelate/gl/window_system.hpp>

#include <texelate/core/error.hpp>
#include <texelate/gl/side_thread.hpp>

#include <mutex>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#include <pthread.h>
#endif

namespace tx::gl {

void on_window_thread(const std::function<void()>& job) {
#ifdef __APPLE__
    if (!pthread_main_np()) throw ContextError("on macOS a headless context must be made on the main thread");
    job();
#else
    // A window dies with the thread that made it, and only that thread may destroy it. So ours are all made by a thread
    // that lasts as long as the process.
    static auto* const turn = new std::mutex;
    static auto* const thread = new SideThread;
    const std::lock_guard lock(*turn);
    thread->start(job).get();
#endif
}

namespace {

/// A function of the system's OpenGL library, or null if nothing has loaded that.
template <class Function> Function* system_function(const char* name) {
#if defined(_WIN32)
    const HMODULE library = GetModuleHandleA("opengl32.dll");
    return library ? reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(library, name))) : nullptr;
#elif defined(__APPLE__)
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
#else
    for (const char* file : {"libGLX.so.0", "libGL.so.1"})
        if (void* library = dlopen(file, RTLD_NOW | RTLD_NOLOAD))
            return reinterpret_cast<Function*>(dlsym(library, name));
    return nullptr;
#endif
}

} // namespace

std::function<void()> keep_current_context() {
#if defined(_WIN32)
    static auto* const current = system_function<HGLRC WINAPI()>("wglGetCurrentContext");
    static auto* const surface = system_function<HDC WINAPI()>("wglGetCurrentDC");
    static auto* const make_current = system_function<BOOL WINAPI(HDC, HGLRC)>("wglMakeCurrent");
    if (current && current()) return [drawn = surface(), context = current()] { make_current(drawn, context); };
#elif defined(__APPLE__)
    static auto* const current = system_function<void*()>("CGLGetCurrentContext");
    static auto* const make_current = system_function<int(void*)>("CGLSetCurrentContext");
    if (current && current()) return [context = current()] { make_current(context); };
#else
    using Drawable = unsigned long;
    static auto* const current = system_function<void*()>("glXGetCurrentContext");
    static auto* const display = system_function<void*()>("glXGetCurrentDisplay");
    static auto* const drawn = system_function<Drawable()>("glXGetCurrentDrawable");
    static auto* const read = system_function<Drawable()>("glXGetCurrentReadDrawable");
    static auto* const make_current = system_function<int(void*, Drawable, Drawable, void*)>("glXMakeContextCurrent");
    if (current && current())
        return
            [on = display(), to = drawn(), from = read(), context = current()] { make_current(on, to, from, context); };
#endif
    return [] {};
}

} // namespace tx::gl
