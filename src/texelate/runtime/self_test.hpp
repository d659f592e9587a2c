// The test of a driver that every context starts with. `texelate check` is the thorough one.
#pragma once

#include <texelate/compile/target.hpp>
#include <texelate/gl/platform.hpp>

namespace tx::runtime {

/// Runs one pass of one texel in the current context; throws a ContextError that says which assumption does not hold.
void self_test(gl::Platform& platform, const plan::Target& target, const DeviceInfo& device);

} // namespace tx::runtime
