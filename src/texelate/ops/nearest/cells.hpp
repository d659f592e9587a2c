// Samples of few features, sorted into cells round pivots, so that a search can leave out the nodes that are far from a
// cell. It pays where the same samples are searched again and again. This is not part of the public API.
#pragma once

#include <texelate/ops/nearest/nearest.hpp>

#include <map>

namespace tx::detail {

/// Each search measures for itself how far the samples are from their pivots, so poor cells cost time but no winner.
struct Cells {
    /// (P, D). With the cosine metric they are means of unit vectors.
    Array<float> pivots;
    /// The rows in order, and for each 256 times its pivot, plus a rank of its distance from that.
    Array<std::int32_t> order, keys;
    /// With the cosine metric, what makes each row a unit vector.
    Array<float> factors{};
};

/// The cells of the samples, if searches of so many nodes can gain by them.
std::optional<Cells> lazy_cells(const Array<float>& samples, std::int64_t nodes, const NearestOptions& options);

/// The same, evaluated.
std::optional<Cells> cells_of(const Array<float>& samples, std::int64_t nodes, const NearestOptions& options);

/// tx::nearest, given the cells of these samples for the same metric, or null.
Nearest nearest(const Array<float>& samples, const Array<float>& nodes, const NearestOptions& options,
                const Cells* cells);

/// Searches that sort their samples into cells, and keep those for as long as the evaluated array of samples lives.
class RepeatedSearch {
public:
    /// As tx::nearest. The options and the number of nodes must not change from call to call, but for `exclude`.
    Nearest nearest(const Array<float>& samples, const Array<float>& nodes, const NearestOptions& options);

private:
    std::map<std::weak_ptr<const graph::Node>, std::optional<Cells>, std::owner_less<>> cells_;
};

/// What makes each row a unit vector, or NaN if no normal float does.
Array<float> unit_factors(const Array<float>& x);

} // namespace tx::detail
