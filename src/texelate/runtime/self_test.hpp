// The tests of a driver: the one that every context starts with, and that of its doubles.
// `texelate check` is the thorough one.
#pragma once

#include <texelate/compile/target.hpp>
#include <texelate/gl/platform.hpp>

namespace tx::runtime {

/// Runs one pass of one texel in the current context; throws a ContextError that says which assumption does not hold.
void self_test(gl::Platform& platform, const plan::Target& target, const DeviceInfo& device);

class Engine;

/// Runs one pass with doubles, and returns what is wrong with them, or nothing.
std::string test_float64(Engine& engine);

} // namespace tx::runtime
