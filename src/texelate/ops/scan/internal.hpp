// What scans, selections and reduce_by_key share. It is not part of the public API.
#pragma once

#include <texelate/ops/reduce/internal.hpp>

namespace tx::detail {

/// The positions of the keys of one page that start a run, by a traced predicate.
Array<std::int32_t> run_starts(const AnyArray& keys, const graph::NodePtr& same);

/// A page, cut into strips of consecutive elements for the compute back end: see shaders/scan/strips.comp.glsl.
class Strips {
public:
    Strips(const plan::Target& target, std::int64_t size);

    /// Whether the back end has strips, a page of this size is worth their longer shaders, and two more fit in memory.
    /// They are not for wide types.
    static bool suit(const plan::Target& target, std::int64_t size, DType dtype);

    /// A launch with an invocation for each strip, and outputs of the given size.
    plan::LaunchBuilder launch(std::string_view shader, std::int64_t output_size) const;

    /// Such a launch, whose first outputs have entries at the start of each strip, and the rest an element a strip.
    plan::LaunchBuilder packing(std::string_view shader, int packed, int summaries) const;

    /// The running totals of the strips' int32 counts. With a reducer, the items go on with each strip's total since
    /// the last thing that it counted, and the results with the states of those totals across strips.
    plan::Nodes scan(const plan::Items& items, const plan::Reducers& reducer = {}) const;

    /// A launch that puts the entries at the start of each strip of `pieces` end to end. It lacks its output.
    plan::LaunchBuilder join(const graph::NodePtr& pieces, const graph::NodePtr& running, std::int64_t entries) const;

    std::int64_t count() const { return ceil_div(size_, length_); }

private:
    std::int64_t row_texels() const { return across_ * length_ / 4; }

    const plan::Target& target_;
    std::int64_t size_;
    std::int64_t length_;
    std::int64_t across_;
};

} // namespace tx::detail
