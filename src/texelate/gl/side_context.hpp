// A second context that shares the engine's objects, on a thread of its own.
#pragma once

#include <texelate/gl/platform.hpp>

#include <future>

namespace tx::gl {

/// A GPU runs the commands of one context in turn, and NVIDIA's driver those of one thread. Commands that are given
/// here can run beside the engine's; only fences order the two.
class SideContext {
public:
    /// Null if the platform cannot share its objects.
    static std::unique_ptr<SideContext> open(Platform& platform);
    ~SideContext();

    /// Has the thread start a job. The one before it must have ended.
    std::future<void> start(std::function<void()> job);

private:
    struct State;
    explicit SideContext(std::unique_ptr<Platform> platform);

    std::unique_ptr<State> state_;
};

} // namespace tx::gl
