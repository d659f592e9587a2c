// A batch SOM one epoch at a time, on data that is already on the GPU. som::train is the whole job in one call.
#pragma once

#include <texelate/ops/nearest/nearest.hpp>
#include <texelate/som/grid.hpp>

namespace tx::som {

/// How much a node learns from one at distance d on the grid: exp(-d^2 / (2 sigma^2)); the same, but 0 beyond
/// 2 sigma; or 1 up to sigma and 0 beyond.
enum class Kernel { gaussian, cut_gaussian, bubble };

/// How well a map fits rows. Rows with no known value are left out, and weights play no part.
struct Errors {
    /// The mean distance to the nearest node.
    double quantization = 0;
    /// The share of rows whose two nearest nodes are not adjacent.
    double topographic = 0;
};

struct TrainerOptions {
    Kernel kernel = Kernel::gaussian;
    Metric metric = Metric::euclidean;
    /// One weight for each sample, none of them negative.
    std::optional<Array<float>> weights{};
};

/// A (rows, cols, D) codebook spread over the plane of the first two principal components of (N, D) samples.
Array<float> pca_start(const Array<float>& samples, const Grid& grid);
/// A (rows, cols, D) codebook of samples drawn at random, all different if there are enough.
Array<float> sample_start(const Array<float>& samples, const Grid& grid, std::uint64_t seed = 0);

/// Samples, and a codebook that moves toward them.
class Trainer {
public:
    /// Takes (N, D) samples, in which NaN is a missing value, and a (rows, cols, D) or (nodes, D) codebook.
    /// It looks over the samples once, which waits for the GPU.
    Trainer(const Array<float>& samples, const Grid& grid, const Array<float>& codebook,
            const TrainerOptions& options = {});
    Trainer(Trainer&&) noexcept;
    Trainer& operator=(Trainer&&) noexcept;
    ~Trainer();

    /// Gives the GPU one epoch to run, and does not wait for it, though a large job may wait for the epoch before.
    /// Returns the quantization error that the codebook had before, as a single lazy value.
    Array<float> epoch(double sigma);

    const Grid& grid() const;
    /// The (rows, cols, D) nodes.
    Array<float> codebook() const;
    /// Replaces the nodes, and waits to check that they are finite.
    void set_codebook(const Array<float>& codebook);
    /// The (rows, cols) mean Euclidean distances from each node to those adjacent.
    Array<float> umatrix() const;
    /// The nearest node of each sample, or -1 for one with no known value.
    Array<std::int32_t> bmus() const;
    /// Measures the codebook as it is now, and waits for the answer.
    Errors errors() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tx::som
