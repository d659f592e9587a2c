// Where a context comes from: the system's EGL, WGL or CGL, or the host application.
#pragma once

#include <texelate/core/device.hpp>
#include <texelate/gl/api.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace tx::gl {

/// An OpenGL context that the engine can enter and leave.
class Platform {
public:
    virtual ~Platform() = default;

    /// Makes the context ready for the engine on this thread, or throws a ContextError that says why it cannot be.
    virtual void enter() = 0;
    /// Puts back what enter() found.
    virtual void leave() noexcept = 0;

    /// Another context with the same objects, which is called through this one's api(); or null if there can be none.
    virtual std::unique_ptr<Platform> share() { return nullptr; }

    Api& api() { return *api_; }
    /// Its place in the list of devices.
    int index = 0;

protected:
    std::optional<Api> api_;
};

/// A context on the device with the given index, or else on the first that works.
std::unique_ptr<Platform> open_headless(std::optional<int> index);

/// The devices that open_headless() can use, real GPUs first.
std::vector<DeviceInfo> list_devices();

/// The context that is current on this thread, which stays the host's.
std::unique_ptr<Platform> adopt_current(const std::function<void*(const char*)>& load);

/// Starts watching for forks and for exit. It is called once a driver is loaded, so that at exit it hears first.
void watch_process();

/// Acts from now on as after exit. Returns whether drivers could be called until now.
bool stop_drivers();

/// Throws a ContextError in a child forked after the first context was made, where a driver would hang.
void check_process();

/// Whether drivers may still be called: not in such a child, nor after they have shut down at exit.
bool drivers_alive();

/// Calls `work` if they may, and holds up the exit of the process meanwhile. It is for the library's own threads.
void while_drivers_live(const std::function<void()>& work);

// Each system has these two in a file of its own.
/// The number of devices that may work, and at least 1.
int count_devices();
/// As open_headless(), for an index in range. Its ContextError says what to install on that system.
std::unique_ptr<Platform> open_device(std::optional<int> index);

} // namespace tx::gl
