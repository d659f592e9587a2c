// What the last pass learns from the rows as they go by, each in memory that does not grow with them.
#pragma once

#include <texelate/som/detail/batch.hpp>

namespace tx::som::detail {

/// The mean of each node's own rows, in the data's units. The nodes themselves are pulled toward their neighbours.
class NodeMeans {
public:
    /// The net has finished its epochs, and the model has its codebook.
    NodeMeans(Net& net, const Model& model);
    void add(const Block& block, const Array<std::int32_t>& bmus);
    void finish(Model& model, const Team& team);

private:
    Net& net_;
    RunningSum sums_;
};

/// The rows' distances from their nodes: each one while there are few, and otherwise in narrow bins.
class DistanceCounts {
public:
    void add(float distance) { add({distance, distance, 1}); }
    void finish(Model& model, const Team& team);

private:
    void add(const DistanceBin& bin);
    /// Empties the table, and returns its bins.
    std::vector<DistanceBin> take_bins();

    /// A bin's distances agree in all but so many of their last bits.
    int shift_ = 0;
    /// A hash table with open addressing, as every row passes through it. A free place has no rows.
    std::vector<DistanceBin> bins_ = std::vector<DistanceBin>(1 << 14);
    std::size_t count_ = 0;
};

/// The rows that lie furthest from their nodes.
class OddRows {
public:
    /// `values` are the scaled rows that were placed, `first` is the position of the first in the team's rows, and
    /// `ids` may be empty.
    void add(const Net& net, const Model& model, const Array<float>& values, const Placed& rows, std::int64_t first,
             std::span<const float> weights, std::span<const std::string> ids);
    void finish(Model& model, const Team& team);

private:
    std::vector<OddRow> rows_;
};

/// How well the nodes predict the target of the rows that were held out.
class HeldOutScore {
public:
    void add(const Model& model, int node, const std::string& truth);
    void finish(Model& model, const Team& team);

private:
    /// The rows; the right classes, or the squared errors; and the sum and the squares of the numbers' differences from
    /// the first node's.
    std::vector<double> sums_ = std::vector<double>(4);
};

} // namespace tx::som::detail
