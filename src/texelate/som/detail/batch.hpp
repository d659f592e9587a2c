// The steps of the batch SOM on blocks of rows. Trainer, train() and map() are loops over these.
#pragma once

#include <texelate/ops/nearest/cells.hpp>
#include <texelate/ops/nearest/pruning.hpp>
#include <texelate/som/detail/feed.hpp>
#include <texelate/som/detail/runner.hpp>

#include <map>

namespace tx::som::detail {

/// A kernel: exp(-falloff * s) for a Grid::separation s up to `limit`. By default a node reaches only itself.
struct Reach {
    float falloff = 0;
    double limit = 0;
};
Reach reach_of(Kernel kernel, double sigma);

/// A codebook on the GPU, and the rules by which it meets rows.
struct Net : Runner {
    std::int64_t features = 0;
    Metric metric = Metric::euclidean;
    Kernel kernel = Kernel::gaussian;
    /// Whether rows may have missing values. Complete ones take fewer passes.
    bool gaps = true;
    /// Padded, scaled and evaluated.
    Array<float> nodes{};
    /// The padded mean of the rows.
    Array<float> centre{};
    /// A padded row of harmless origins, or one for each node. Differences from it are summed, so a large offset costs
    /// no accuracy.
    Array<float> origin{};
    /// Set by an epoch whose rows stay on the GPU.
    std::optional<tx::detail::RepeatedSearch> repeated{};
    /// What the rows' weights are divided by.
    float weight_unit = 1;
    /// From the data's own units to the nodes', and what it divides by although no scaling was asked for.
    Scaler scaler{};
    float unit = 1;
    Transformer transformer{};
    /// The node at each place of the lattice, and the place of each node, once smoothing has needed them.
    Array<std::int32_t> node_at{}, place_of{};
    /// For the pruned search: whether axes have been sought, those found, and the sketches of the blocks that stay on
    /// the GPU, by their first rows. They depend only on the rows, so a resumed run has the same.
    bool axes_sought = false;
    std::optional<tx::detail::SketchAxes> axes{};
    std::map<std::int64_t, tx::detail::SketchedSamples> sketches{};
    /// Likewise, if there are gaps, how many known values each row has.
    std::map<std::int64_t, Array<std::int32_t>> known{};

    /// Takes a codebook in the data's own units, and gives it back as (rows, cols, features).
    void set_codebook(const Array<float>& codebook);
    Array<float> codebook() const;
    /// The (rows, cols) mean distances from each node to those adjacent, times `unit`.
    Array<float> umatrix() const;

    /// Whether a kernel should simply loop over so many rows for each node, or the other way round. The tuned search
    /// and sums take a dozen programs, and on such a job compiling them takes far longer than they save in a run.
    bool is_small(std::int64_t rows) const;
    /// tx::nearest, evaluated: in one pass if the job is small and Euclidean, and in parts if it is long.
    Nearest nearest(const Array<float>& rows, const Array<std::int32_t>& exclude = {});
    /// For each node, the weighted sums of its rows' differences from the origin, and then their weight: for each
    /// feature if there are gaps, and else for the first four. A job that is_small can smooth them as well.
    Array<float> sums(const Block& block, const Array<std::int32_t>& bmus, Reach reach = {}) const;
    std::int64_t sums_width() const { return nodes.shape()[1] + (gaps ? nodes.shape()[1] : 4); }
    /// Moves the nodes to the means that such sums stand for. A node with next to no weight keeps its value.
    void move(const Array<float>& totals);
    /// Starts the programs that take longest to compile, unless the job is small, so that the survey goes on meanwhile.
    void precompile(std::int64_t rows) const;
    /// Queues an epoch, and returns the four sums of errors.glsl from before it.
    Array<float> epoch(Feed& feed, double sigma, const Team& team = {});
};

/// The search of a feed's blocks for a net's nodes as they are now. It is pruned where that is quicker.
class Search {
public:
    Search(Net& net, const Feed& feed) : net_(net), feed_(feed) {}
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    ~Search() { net_.sketches.erase(last_); }

    /// The nearest nodes, with -1 and NaN for a row that has no known value. If there are gaps, it counts each row's
    /// `known`.
    Nearest best(const Block& block, Array<std::int32_t>* known = nullptr);
    /// The nearest but for those excluded.
    Nearest nearest(const Block& block, const Array<std::int32_t>& exclude);

private:
    std::optional<Nearest> pruned(const Block& block, const Array<std::int32_t>& exclude);

    Net& net_;
    const Feed& feed_;
    std::optional<tx::detail::PrunedSearch> nodes_;
    /// The block whose sketches the net has only until the next is searched, if any.
    std::int64_t last_ = -1;
};

/// Adds up arrays on the GPU. Runs of 32 are summed apart, which keeps thousands of blocks accurate.
class RunningSum {
public:
    void add(Array<float> part);
    /// No array if nothing was added.
    Array<float> total() &&;

private:
    std::vector<Array<float>> levels_;
    std::size_t count_ = 0;
};

/// The sum of the ranks' arrays. A rank with no rows has no array, which counts as zeros.
Array<float> team_total(const Context& gpu, const Array<float>& own, const Shape& shape, const Team& team);

/// For padded (nodes, F) values, each node's sum of all rows weighted by the net's kernel. The result may lack the
/// padding beyond the `wanted` columns.
Array<float> smooth(Net& net, const Array<float>& values, Reach reach, std::int64_t wanted);

struct TallyOptions {
    /// Whether `placed` gets the distances and the numbers of known values.
    bool distances = false;
    /// Takes the places of each block's rows, and their weights if they have any.
    std::function<void(const Placed&, std::span<const float> weights)> placed{};
    Team team{};
    /// Takes each block and its rows' nodes on the GPU, before `placed` gets them and after it has had the last.
    std::function<void(const Block&, const Array<std::int32_t>& bmus)> found{};
};

/// Places every row on the map, and returns the team's errors and how many of its rows have a node. Throws an
/// ArgumentError for a row at no finite distance from any node.
std::pair<Errors, std::int64_t> tally(Net& net, Feed& feed, const TallyOptions& options = {});

/// A trained model's net, for rows that it has not surveyed.
Net net_of(const Context& gpu, const Model& model);

} // namespace tx::som::detail
