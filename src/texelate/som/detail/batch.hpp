// The steps of the batch SOM on blocks of rows. Trainer, train() and map() are loops over these.
#pragma once

#include <texelate/som/detail/feed.hpp>
#include <texelate/som/detail/neighbourhood.hpp>

namespace tx::som::detail {

/// How an epoch made its nodes.
struct Smoothing {
    double sigma;
    /// A column of the smoothed weights by which the first feature's sums were divided.
    Array<float> weights;
};

struct Match {
    /// Each row's nearest node and the distance to it; -1 and NaN for a row with no known value.
    Nearest best;
    /// How many values each row knows, if any may be missing.
    Array<std::int32_t> known{};
};

/// A codebook on the GPU, and the rules by which it meets rows.
struct Net {
    Neighbourhood neighbourhood;
    std::int64_t features = 0;
    Metric metric = Metric::euclidean;
    Kernel kernel = Kernel::gaussian;
    /// Whether rows may have missing values. Complete ones take fewer passes.
    bool gaps = true;
    /// Padded, scaled and evaluated.
    Array<float> nodes{};
    /// The padded mean of the rows.
    Array<float> centre{};
    /// A padded row of harmless origins. Differences from it are summed, so a large offset costs no accuracy.
    Array<float> origin{};
    /// What the rows' weights are divided by.
    float weight_unit = 1;
    /// Nothing, unless the nodes come from an epoch.
    std::optional<Smoothing> smoothing{};
    Pacer pacer{};
    /// From the data's own units to the nodes', and what it divides by although no scaling was asked for.
    Scaler scaler{};
    float unit = 1;

    /// Takes a (nodes, features) codebook in the data's own units, and gives it back.
    void set_codebook(const Array<float>& codebook);
    Array<float> codebook() const;
    Match search(const Block& block);
    /// Runs an epoch, and returns the quantization error from before it.
    Array<float> epoch(Feed& feed, double sigma, const Team& team = {});
};

/// For each node, the weighted sum of its rows' differences from the origin, and then their weight: a column for each
/// feature if there may be `gaps`, and else one for all. The origin is a vector, or has a row for each node.
Array<float> node_sums(const Block& block, const Array<std::int32_t>& bmus, int nodes, const Array<float>& origin,
                       float weight_unit = 1, bool gaps = false);
/// The means that such sums stand for. A node with next to no weight keeps its value.
Array<float> moved(const Array<float>& nodes, const Array<float>& origin, const Array<float>& sums);

/// What a pass over rows adds up to.
struct Tally {
    double distance = 0;
    double rows = 0;
    /// The rows whose two nearest nodes are not adjacent.
    double topographic_errors = 0;

    Errors errors() const;
};

struct TallyOptions {
    /// Whether `placed` gets the distances and the numbers of known values.
    bool distances = false;
    /// Takes the places of each block's rows, and their weights if they have any.
    std::function<void(const Placed&, std::span<const float> weights)> placed{};
};

/// Places every row on the map. Throws an ArgumentError for a row at no finite distance from any node.
Tally tally(Net& net, Feed& feed, const TallyOptions& options = {});

/// Groups the nodes by k-means in the net's metric, weighted by their hits. Options::clusters explains a `count` of 0.
std::vector<std::int32_t> cluster(Net& net, std::span<const double> hits, int count);

} // namespace tx::som::detail
