// The state of a run between epochs, in a file from which it can go on.
#pragma once

#include <texelate/som/detail/survey.hpp>

namespace tx::som::detail {

class Checkpoint {
public:
    struct State {
        /// The error before each finished epoch.
        std::vector<double> history;
        /// As the GPU holds them: turning them into the data's units and back would round them.
        std::vector<float> nodes;
        /// Smoothing::weights, on which the next search depends.
        std::vector<float> weights;
        /// Whether the nodes are measured from Model::offsets although the model has origins, as in format 2.
        bool from_offsets = false;
    };

    /// Throws a FileError now if the file could not be written later, or if some other kind of file has its name.
    static void check_writable(const std::string& path);
    /// Removes the file, if it is a checkpoint.
    static void remove(const std::string& path);

    /// The model holds the run's options, and `start` its starting codebook, if any.
    Checkpoint(std::string path, const Model& model, const Survey& survey, std::span<const float> start);

    void save(const State& state) const;
    /// The saved state, if there is a file. Rank 0 reads it for the team. Throws a FileError if it is another run's.
    std::optional<State> load(const Team& team) const;

private:
    /// The file's numbers, and then its format.
    std::vector<float> read() const;

    std::string path_;
    /// Says which run this is, together with the features' means, which other tile sizes may round differently.
    std::string heading_;
    /// 3 if the nodes are measured from Model::origins, and else 2.
    int format_;
    std::vector<Moments> features_;
    std::size_t epochs_;
    std::size_t nodes_;
    /// The nodes' features and their weights.
    std::size_t node_values_;
};

} // namespace tx::som::detail
