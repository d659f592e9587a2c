// The pruned search, which only large jobs of wide rows take.
#include "reference.hpp"

#include <texelate/som/detail/batch.hpp>

namespace {

constexpr int wide = 196, many = 389;

/// A context in which a small job may be pruned, and a search takes several passes for its nodes and for its samples.
const tx::Context& eager_gpu() {
    static const tx::Context context = [] {
        tx::ContextOptions options = test::options();
        options.limits.large_work = 5'500'000;
        options.limits.loop_iterations = 20'000;
        options.limits.pool_bytes = 1 << 17;
        return tx::Context::headless(options);
    }();
    return context;
}

/// Rows near a subspace, in which each direction counts for less than the one before.
std::vector<float> near_subspace(int rows, unsigned seed, float scale = 1, float offset = 0) {
    constexpr int rank = 48;
    const auto axes = test::uniform(rank * wide, 1, -1, 1), shares = test::uniform(rows * rank, seed, -1, 1);
    std::vector<float> values = test::uniform(rows * wide, seed + 1, -0.02f, 0.02f);
    for (int i = 0; i < rows * wide; ++i) {
        for (int k = 0; k < rank; ++k) values[i] += shares[i / wide * rank + k] * axes[k * wide + i % wide] / (1 + k);
        values[i] = values[i] * scale + offset;
    }
    return values;
}

/// Checks the best and the second best of every sample against float64, and that of equal nodes the first wins.
void check_pruned(const std::vector<float>& samples, const std::vector<float>& nodes,
                  const tx::detail::SketchAxes& axes) {
    const tx::Context gpu = axes.directions.context();
    const int rows = samples.size() / wide;
    tx::detail::PrunedSearch search(gpu.upload(nodes, {many, wide}), axes);
    search.fetch_cost = 0;
    const tx::detail::SketchedSamples sketched(gpu.upload(samples, {rows, wide}), axes);
    const tx::Nearest best = search.nearest(sketched).value(), second = search.nearest(sketched, best.index).value();
    const std::array winners{best.index.to_vector(), second.index.to_vector()};
    const std::array distances{best.distance.to_vector(), second.distance.to_vector()};
    const test::Reference all{{}, wide, {samples.begin(), samples.end()}, {nodes.begin(), nodes.end()}};
    const double slack = axes.metric == tx::Metric::cosine ? 1e-12 : 0;
    int wrong = 0;
    for (int row = 0; row < rows; ++row) {
        std::vector<double> apart;
        for (int node = 0; node < many; ++node) {
            apart.push_back(all.distance(&all.data[row * wide], &all.nodes[node * wide], axes.metric));
            if (std::isnan(apart.back())) apart.back() = 1;
        }
        for (int rank = 0; rank < 2; ++rank) {
            const int winner = winners[rank].at(row);
            const double chosen = apart.at(winner), room = 1e-5 * std::abs(chosen) + slack;
            wrong += chosen > std::ranges::min(apart) + room || !test::close(distances[rank][row], chosen, room) ||
                     std::ranges::find(apart, chosen) - apart.begin() != winner;
            apart[winner] = test::inf;
        }
    }
    CHECK(wrong == 0);
}

std::optional<tx::detail::SketchAxes> axes_of(const std::vector<float>& rows, tx::Metric metric = {}, bool gaps = false,
                                              const tx::Context& gpu = eager_gpu()) {
    const auto x = gpu.upload(rows, {rows.size() / wide, wide});
    return tx::detail::principal_axes(x, tx::mean(x, {.axis = 0}), many, metric, gaps);
}

std::span<float> row_of(std::vector<float>& values, int row) { return std::span(values).subspan(row * wide, wide); }

} // namespace

// Its nodes need a larger page than the runs with small textures have.
TEST_CASE("a pruned search finds exact winners, whatever the sizes and however poor the axes" *
          doctest::skip(test::paged())) {
    using enum tx::Metric;
    for (const auto& [metric, scale, offset, gaps] :
         {std::tuple{euclidean, 1.0f, 1e4f, true}, {euclidean, 1e-22f, 0.0f, false}, {cosine, 1.0f, 0.5f, false}}) {
        const std::string trial = tx::concat(som::name_of(metric), ", scale ", scale, ", offset ", offset);
        INFO(trial);
        std::vector<float> samples = near_subspace(45, 2, scale, offset), nodes = near_subspace(many, 4, scale, offset);
        for (const int copy : {5, 6, 131, many - 1}) std::ranges::copy(row_of(samples, 3), row_of(nodes, copy).begin());
        // A crowd of near ties, and samples of extreme sizes.
        for (int i = 140 * wide; i < 300 * wide; ++i) nodes[i] = nodes[i % wide] + (nodes[i] - offset) * 1e-3f;
        for (int i = 0; i < wide; ++i) samples[i] = (samples[i] + 3 * nodes[i]) / 4;
        const auto resize_some = [](std::vector<float>& values) {
            for (const auto& [row, factor] : {std::pair{1, 0.0f}, {2, 1e-12f}, {4, 1e7f}, {7, 1e30f}})
                for (float& value : row_of(values, row)) value *= factor;
        };
        resize_some(samples);
        // One row has no values, and the next only two.
        for (int i = 0; gaps && i < std::ssize(samples); ++i)
            if (i % 17 == 5 || (i >= 5 * wide && i < 7 * wide - 2)) samples[i] = NAN;
        tx::detail::SketchAxes axes = axes_of(near_subspace(128, 6, scale, offset), metric, gaps).value();
        check_pruned(samples, nodes, axes);
        // With such nodes, and axes that have nothing to do with the data, next to nothing is ruled out.
        resize_some(nodes);
        samples.resize(8 * wide);
        axes.directions = tx::roll(axes.directions, 1, 1).evaluate();
        check_pruned(samples, nodes, axes);
    }
}

TEST_CASE("a pruned search loses no survivor when there are more than its queue holds" * doctest::skip(test::paged())) {
    const tx::Context& gpu = test::gpu(); // Here one pass takes all the nodes.
    const std::vector<float> samples = near_subspace(70, 2), nodes = near_subspace(many, 4);
    tx::detail::SketchAxes axes = axes_of(near_subspace(128, 6), {}, false, gpu).value();
    axes.directions = (axes.directions * 0.25).evaluate(); // They still lengthen nothing, but now rule out little.
    check_pruned(samples, nodes, axes);
}

TEST_CASE("training prunes where that pays, and resumes to the same bytes" * test::once_a_back_end()) {
    const tx::Context& gpu = eager_gpu();
    const som::Grid grid{14, 14, som::Lattice::hex, true};
    const int rows = 290;
    const std::vector<float> data = near_subspace(rows, 2), start = near_subspace(grid.nodes(), 4);
    const std::vector<float> noise = test::uniform(start.size(), 5, -3, 3);
    const auto as_rows = [&](const std::vector<float>& x) { return gpu.upload(x, {x.size() / wide, wide}); };
    REQUIRE(tx::detail::may_prune(as_rows(start), rows, tx::Metric::euclidean, false));
    const auto axes = axes_of(data).value();
    const tx::detail::SketchedSamples sketched(as_rows(data), axes);
    CHECK(tx::detail::PrunedSearch(as_rows(start), axes).nearest(sketched).has_value());
    CHECK(!tx::detail::PrunedSearch(as_rows(noise), axes).nearest(sketched));
    CHECK(!axes_of(std::vector<float>(start.size(), 1)));

    const test::Scratch scratch;
    const som::Options options = test::starting_at(grid, start, 2, 1);
    const som::Model unbroken = som::train(gpu, data, wide, options);
    test::Reference expected = test::reference_for(data, options);
    expected.train();
    expected.search();
    CHECK(unbroken.bmus == expected.bmus);
    CHECK(test::close(unbroken.errors.topographic, expected.errors.topographic, 1e-6));
    som::Control control{.checkpoint = scratch / "state", .resume = true};
    control.progress = [](const som::Progress& progress) { return progress.epoch < 1; };
    CHECK_THROWS_AS(som::train(gpu, data, wide, options, control), tx::Cancelled);
    control.progress = {};
    CHECK(som::serialize(som::train(gpu, data, wide, options, control)) == som::serialize(unbroken));
}
