// What a hidden window needs from each system, and GLFW does not offer.
#pragma once

#include <functional>

namespace tx::gl {

/// Runs a job on the one thread that may make and destroy windows, waits for it, and passes on what it throws.
/// On macOS that is the main thread, and a call from any other is a ContextError.
void on_window_thread(const std::function<void()>& job);

/// A function that makes the context that is current now current again, whichever library made it.
/// The first call must come after a window was made, as that loads the system's OpenGL library.
std::function<void()> keep_current_context();

} // namespace tx::gl
