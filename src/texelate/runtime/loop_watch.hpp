// Hearing from shaders/engine/loop_watch.glsl whether the driver cut a loop short.
#pragma once

#include <texelate/compile/pass.hpp>
#include <texelate/gl/api.hpp>

namespace tx::runtime {

/// Calls `run`, which draws or dispatches a pass with users' loops, and waits for it. Throws a LimitError unless every
/// invocation finished its loops.
void watch_loops(const gl::Api& gl, const plan::Pass& pass, const std::function<void()>& run);

} // namespace tx::runtime
