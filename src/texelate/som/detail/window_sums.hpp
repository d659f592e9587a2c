// Weighted sums over a window that slides along one side of a grid, at a cost that does not grow with the window.
#pragma once

#include <texelate/som/detail/pacer.hpp>

namespace tx::som::detail {

/// The most elements that one of the arrays made for smoothing may have.
std::int64_t kernel_room(const Context& gpu);

/// Places in a line, or in a ring.
struct Side {
    std::int64_t places = 0;
    bool wraps = false;
    /// A place k steps away has the weight exp(-falloff k^2).
    double falloff = 0;

    /// The steps that a window of some reach takes each way. In a ring it meets no place twice.
    std::int64_t back(std::int64_t reach) const { return std::min(reach, wraps ? (places - 1) / 2 : places - 1); }
    std::int64_t ahead(std::int64_t reach) const { return std::min(reach, wraps ? places / 2 : places - 1); }
    /// The weight of the place at an offset, or 0 if no window goes there.
    float weight(std::int64_t offset) const;
};

/// Sums along the middle axis of (A, places, F) values. Nothing is subtracted, so a huge value spoils no sum that it is
/// not a part of.
class WindowSums {
public:
    /// No window will reach further than `most`.
    WindowSums(Array<float> values, const Side& side, std::int64_t most, Pacer& pacer);

    /// For each place, the weighted sum of those within `reach`, which must not be less than in the call before.
    Array<float> within(std::int64_t reach);

private:
    /// The values at some places along axis 1 of x, which may lie beyond its ends.
    Array<float> at_places(const Array<float>& x, const Array<std::int32_t>& places) const;
    Array<float> by_blocks(std::int64_t reach) const;

    Array<float> values_;
    Side side_;
    std::int64_t most_;
    Pacer& pacer_;
    /// The values with `most_` more places at each end, once they are needed.
    Array<float> extended_;
    /// The sums within the last reach.
    Array<float> sums_;
    std::int64_t reach_ = 0;
};

} // namespace tx::som::detail
