// The state of a run between epochs, in a file from which it can go on.
#pragma once

#include <texelate/som/detail/survey.hpp>

namespace tx::som::detail {

/// Rank 0 keeps the file that a Control names. With none named, it does nothing.
class Checkpoint {
public:
    /// Throws a FileError now if the file could not be written later, or if some other kind of file has its name.
    explicit Checkpoint(const Control& control);

    /// Says which run this is. The model holds its options, and `start` its starting codebook, if any.
    void describe(const Model& model, const Survey& survey, std::span<const float> start);
    /// Writes the model's history and the net's nodes.
    void save(const Model& model, const Net& net) const;
    /// Gives them to every rank, and returns whether there was a file. Throws a FileError if it is another run's.
    bool restore(Model& model, Net& net, const Team& team) const;
    void remove() const;

private:
    /// The file's numbers, and then its format.
    std::vector<float> read() const;

    std::string path_;
    /// Says which run this is, together with the features' means, which other tile sizes may round differently.
    std::string heading_;
    /// 3 if the nodes are measured from Model::origins, and 2 if from Model::offsets.
    int format_ = 0;
    std::vector<Moments> features_;
    std::size_t epochs_ = 0;
    /// How many numbers come before the means.
    std::size_t length_ = 0;
};

} // namespace tx::som::detail
