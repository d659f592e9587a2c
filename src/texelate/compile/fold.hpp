// Folds as chains of passes, each of which shortens the reduced axis.
#pragma once

#include <texelate/compile/builder.hpp>

namespace tx::plan {

/// An array seen as three axes, of which the middle one is reduced.
struct Extents {
    std::int64_t outer;
    std::int64_t length;
    std::int64_t inner;

    std::int64_t size() const { return outer * length * inner; }
};

/// The results of all the reducers, in order, as 1-D arrays of outer * inner elements. The order of combination depends
/// only on the extents and the target, so results repeat; it is not left to right, so reducers must commute.
Nodes fold(const Target& target, const Reducers& reducers, const Items& items, const Extents& extents);

/// The length of the blocks that scans and segmented folds are built on.
inline constexpr std::int64_t block_length = 16;

/// The state of each whole block along the middle axis of one page, combined left to right.
Items fold_blocks(const Target& target, const Reducers& reducers, const Items& items, const Extents& extents);

} // namespace tx::plan
