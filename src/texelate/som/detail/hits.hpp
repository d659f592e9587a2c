// How many rows each node has, and which labels they carry. A row counts as often as its weight says.
#pragma once

#include <texelate/som/model.hpp>

#include <unordered_map>

namespace tx::som::detail {

class HitTally {
public:
    explicit HitTally(int nodes) : hits_(nodes) {}

    /// Rows with no node are left out. There may be no weights, and no labels.
    void add(std::span<const std::int32_t> bmus, std::span<const float> weights, std::span<const std::string> labels);
    /// Adds up the ranks' hits, and gives rank 0 the others' labels.
    void gather(const Team& team);
    /// The sum of the weights at each node.
    const std::vector<double>& hits() const { return hits_; }
    /// Sets the model's hits, node_weights, labels and node_labels, and returns remarks on them. `heaviest` is the
    /// greatest weight, if the rows have weights.
    std::vector<std::string> store(Model& model, std::optional<double> heaviest) const;

private:
    void store_labels(Model& model, double unit) const;

    std::vector<double> hits_;
    std::unordered_map<std::string, std::unordered_map<std::int32_t, double>> counts_;
};

} // namespace tx::som::detail
