// The search of wide rows that lie close to a few of their principal axes, for samples that are searched many times.
// Lower bounds from short sketches rule out most nodes, and the rest are measured. Rows are padded to whole texels and
// fit one page. It is not part of the public API.
#pragma once

#include <texelate/ops/nearest/nearest.hpp>

namespace tx::detail {

/// What sketches are made with. Poor axes cost time, but never a winner.
struct SketchAxes {
    /// The places in a stage of shaders/nearest/sketches.glsl, of which the last is not a coordinate.
    static constexpr std::int64_t stage = 32;

    Metric metric;
    /// Whether samples may have missing values, which only the Euclidean metric allows.
    bool gaps;
    /// Points are measured from the centre, and multiplied by this power of two, which gives most a length near 1.
    Array<float> centre{};
    float unit = 1;
    /// A row for each place of a sketch. Those for coordinates form a matrix that lengthens no vector.
    Array<float> directions{};
    /// For an input that a uniform turns off.
    Array<std::int32_t> stand_in{};

    std::int64_t stages() const { return directions.shape()[0] / stage; }
    /// The words in a sketch, whose stages after the first are packed.
    std::int64_t words() const { return layers() * (stages() + 1) * stage / 2; }
    int layers() const { return gaps ? 2 : 1; }
};

/// Whether a pruned search of so many samples among these nodes is within the device's limits, and may be worth its
/// setting up.
bool may_prune(const Array<float>& nodes, std::int64_t samples, Metric metric, bool gaps);

/// Lazy arrays that need the slowest programs to compile of such a search, for dynamic::precompile.
std::vector<AnyArray> pruning_programs(const Array<float>& samples, const Array<float>& nodes, Metric metric);

/// The principal axes of some of the samples about their mean, for searches among so many nodes; or none if they leave
/// too much out. It waits for the GPU.
std::optional<SketchAxes> principal_axes(const Array<float>& samples, const Array<float>& mean, std::int64_t nodes,
                                         Metric metric, bool gaps);

/// At most so many rows, evenly spread.
Array<float> spread_rows(const Array<float>& rows, std::int64_t most);

/// Rows as the search compares them.
struct Points {
    Array<float> rows;
    /// The rows, or for the cosine their lazy unit vectors.
    Array<float> points;
    /// For the cosine: two factors that make each row a unit vector, of which the second is 0 for a row of zeros.
    Array<float> scales{};
    /// Once they are sketched: the sketches, and the squared lengths from the centre.
    Array<std::uint32_t> sketches{};
    Array<float> squares{};
};
Points points_of(const Array<float>& rows, Metric metric);

/// A copy of rows for the compute back end, in strips of 2 x 8 texels as shaders/nearest/sketches.glsl lays them out. A
/// GPU fetches a scattered row from those at about twice the speed.
struct Strips {
    /// (the texture's height, its width, 4).
    Array<float> texels;
    /// The texels from one row to the next.
    std::int64_t pitch;
};
/// Nothing on the fragment back end, or if the copy would not fit a page.
std::optional<Strips> strips_of(const Array<float>& rows, std::int64_t least_pitch = 0);

/// Samples, and a few of them on which a search is tried first.
struct SketchedSamples {
    SketchedSamples(const Array<float>& rows, const SketchAxes& axes);

    Points all, few;
    /// For whoever gathers the rows again and again, and has the memory.
    std::optional<Strips> strips{};
};

struct PrunedSearch {
    PrunedSearch(const Array<float>& codebook, const SketchAxes& given);

    /// As tx::nearest, evaluated; or nothing if a trial finds that to be quicker. The trial counts fetches, so its
    /// verdict repeats. The host waits for it, while the GPU goes on.
    std::optional<Nearest> nearest(const SketchedSamples& samples, const Array<std::int32_t>& exclude = {}) const;

    SketchAxes axes;
    /// On the compute back end, their `points` lie in strips.
    Points nodes;
    /// What a fetch of a survivor's texel costs, in the multiply-adds of tx::nearest.
    double fetch_cost = 64;
};

} // namespace tx::detail
