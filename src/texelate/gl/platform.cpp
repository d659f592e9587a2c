#include <texelate/gl/platform.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/quirks.hpp>

#include <atomic>
#include <cstdlib>
#include <thread>

#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

namespace tx::gl {
namespace {

std::atomic<bool> forked = false;
std::atomic<bool> exiting = false;
std::atomic<int> in_drivers = 0;

/// The EGL devices, or none with the reason in `why`.
int egl_devices(std::string& why) {
    try {
        return egl_device_count();
    } catch (const ContextError& error) {
        why = error.what();
        return 0;
    }
}

} // namespace

std::unique_ptr<Platform> open_headless(std::optional<int> index) {
    check_process();
    std::string why;
    const int count = egl_devices(why);
    if (index && (*index < 0 || *index >= std::max(count, 1)))
        throw ArgumentError(
            concat("there is no device ", *index, "; the devices are numbered 0 to ", std::max(count, 1) - 1));
    std::unique_ptr<Platform> platform;
    for (int i = index.value_or(0); i < count && !platform; ++i) {
        try {
            platform = open_egl(i);
        } catch (const ContextError& error) {
            if (index) throw;
            why = error.what();
        }
    }
    try {
        if (!platform) platform = open_hidden_window();
    } catch (const ContextError& error) {
        throw ContextError(concat("no OpenGL 4.1 context could be made (", why, "; ", error.what(),
                                  "). Install your GPU's driver, or to run without a GPU on Debian or Ubuntu: "
                                  "apt install libegl1 libegl-mesa0 libgl1-mesa-dri"));
    }
    watch_process();
    return platform;
}

std::vector<DeviceInfo> list_devices() {
    check_process();
    std::string why;
    std::vector<DeviceInfo> found;
    const int count = std::max(egl_devices(why), 1);
    for (int i = 0; i < count; ++i) {
        try {
            const auto platform = open_headless(i);
            platform->enter();
            found.push_back(describe_device(platform->api()));
            found.back().index = i;
            platform->leave();
        } catch (const ContextError&) {
            if (i + 1 == count && found.empty()) throw;
        }
    }
    return found;
}

void check_process() {
    if (forked)
        throw ContextError("OpenGL cannot be used in a child process that was forked after its parent used it; "
                           "start the child afresh (in Python, with the 'spawn' method)");
    if (exiting) throw ContextError("OpenGL cannot be used while the process is exiting");
}

bool drivers_alive() { return !forked && !exiting; }

void while_drivers_live(const std::function<void()>& work) {
    ++in_drivers;
    if (drivers_alive()) work();
    --in_drivers;
}

bool stop_drivers() {
    const bool were_alive = !exiting.exchange(true) && !forked;
    while (were_alive && in_drivers > 0) std::this_thread::yield();
    return were_alive;
}

void watch_process() {
    static const bool watching = [] {
#if __has_include(<pthread.h>)
        pthread_atfork(nullptr, nullptr, [] { forked = true; });
#endif
        return std::atexit([] { stop_drivers(); }) == 0;
    }();
    static_cast<void>(watching);
}

} // namespace tx::gl
