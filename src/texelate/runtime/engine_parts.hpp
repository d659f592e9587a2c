// What the files that define Engine share.
#pragma once

#include <texelate/gl/platform.hpp>
#include <texelate/runtime/engine.hpp>
#include <texelate/runtime/executor.hpp>
#include <texelate/runtime/keeper.hpp>
#include <texelate/runtime/transfers.hpp>

namespace tx::runtime {

/// A number that grows whenever the GPU is given something to do.
inline std::int64_t work_given(const Counters& counters) { return counters.passes + counters.bytes_uploaded; }

struct Engine::Parts {
    Parts(gl::Platform& platform, const plan::Target& target, Counters& counters, bool debug, bool software)
        : limits(target.limits), framebuffer(platform.api()),
          pool(platform.api(), framebuffer, limits, counters, debug),
          executor(platform.api(), framebuffer, pool, limits, counters),
          transfers(platform, framebuffer, pool, debug || !software) {
        limits.memory_bytes = target.capacity;
    }

    Limits limits;
    gl::Framebuffer framebuffer;
    TexturePool pool;
    Executor executor;
    Transfers transfers;
};

/// Holds the engine for the length of a public call.
class Engine::Call {
public:
    explicit Call(Engine& engine) : engine_(engine) { engine.enter(); }
    Call(const Call&) = delete;
    ~Call() { engine_.leave(); }

private:
    Engine& engine_;
};

template <class Body> auto Engine::kept(const Body& body) {
    if (!keeper_ || entered()) return body();
    if constexpr (std::is_void_v<decltype(body())>) {
        keeper_->run(std::cref(body));
    } else {
        decltype(body()) result{};
        keeper_->run([&] { result = body(); });
        return result;
    }
}

} // namespace tx::runtime
