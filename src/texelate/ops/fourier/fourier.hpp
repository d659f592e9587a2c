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

/// The radix that run() would take next, or 0 if it can take none.
std::int64_t best_radix(const AnyArray& x, std::int64_t done);

AnyArray run(const AnyArray& x, const Pass& pass);

} // namespace tx::fourier
