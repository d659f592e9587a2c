// The compute back end's own body for a pass of the FFT in complex64, with a radix of up to some thousands. fft/ has
// the general pass, and calls this where it serves. Not part of the public API.
#pragma once

#include <texelate/array/array.hpp>

namespace tx::fourier {

/// A pass over (lines, length, beside), in one page, after passes whose radices multiply to `done`.
struct Pass {
    std::int64_t done;
    std::int64_t radix;
    bool backward;
    double scale;
};

/// Chooses the pass's radix and takes it; or returns nothing if no radix suits this body.
std::optional<AnyArray> tuned_pass(const AnyArray& x, Pass& pass);

} // namespace tx::fourier
