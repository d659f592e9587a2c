// A thread for the calls that drivers tie to one, which may have a second context that shares the engine's objects.
#pragma once

#include <texelate/gl/platform.hpp>

#include <future>

namespace tx::gl {

/// A GPU runs the commands of one context in turn, and NVIDIA's driver those of one thread. Commands that are given
/// here can run beside the engine's; only fences order the two.
class SideThread {
public:
    explicit SideThread(std::unique_ptr<Platform> platform = nullptr);
    /// One with such a context, or null if the platform cannot share its objects.
    static std::unique_ptr<SideThread> open(Platform& platform);
    ~SideThread();

    /// Has the thread start a job. The one before it must have ended.
    std::future<void> start(std::function<void()> job);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tx::gl
