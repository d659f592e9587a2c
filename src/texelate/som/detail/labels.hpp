// Which labels the rows at each node carry.
#pragma once

#include <texelate/som/model.hpp>

#include <unordered_map>

namespace tx::som::detail {

class LabelTally {
public:
    /// Rows with no node or an empty label are left out.
    void add(const Placed& rows);
    /// Adds the other ranks' counts to those of rank 0.
    void gather(const Team& team);
    /// Sets the model's labels and node_labels.
    void store(Model& model) const;

private:
    std::unordered_map<std::string, std::unordered_map<std::int32_t, std::int64_t>> counts_;
};

} // namespace tx::som::detail
