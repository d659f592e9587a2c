// The compute back end's own body for filters of float32 over one or two axes. It runs the kernels of shaders/ndimage
// over shared memory. ndimage/ has the general way, and calls this where it serves. Not part of the public API.
#pragma once

#include <texelate/array/array.hpp>

namespace tx::window {

struct Job {
    /// The kernel's file, and its inputs of these names.
    std::string_view kernel;
    std::int64_t rank;
    bool skips_zeros;
    /// The sides of the window.
    std::int64_t lines;
    std::int64_t width;
};

/// Whether run() takes x, of shape (planes, rows, strips, 4).
bool takes(const AnyArray& x, const Job& job);

/// The results, with fewer rows and so many strips. x fuses into the pass.
AnyArray run(const AnyArray& x, const AnyArray& taps, const Job& job, std::int64_t strips);

} // namespace tx::window
