// Maps with many nodes: their smoothing, what it costs, and stopping it.
#include "reference.hpp"

#include <texelate/som/detail/batch.hpp>

namespace {

/// With this much memory, no matrix of weights has more than 256 x 256 entries.
const tx::Context& little_memory() {
    static const tx::Context gpu = [] {
        tx::ContextOptions options = test::options();
        options.limits.memory_bytes = 1 << 22;
        return tx::Context::headless(options);
    }();
    return gpu;
}

/// Here a pass reads ten pages of 256 elements, the least that the limits allow.
const tx::Context& few_pages() {
    static const tx::Context gpu = [] {
        tx::ContextOptions options = test::options();
        options.limits.texture_side = 8;
        options.limits.samplers = 10;
        return tx::Context::headless(options);
    }();
    return gpu;
}

/// Smooths values that are known at a few nodes, the first and the last among them, and checks every node's sums.
void check_smoothing(const som::Grid& grid, som::Kernel kernel, double sigma,
                     const tx::Context& gpu = little_memory()) {
    INFO(grid.rows, " x ", grid.cols, ' ', som::name_of(grid.lattice), ", toroid ", grid.toroid, ", ",
         som::name_of(kernel), ", sigma ", sigma);
    const int nodes = grid.nodes();
    std::vector<float> values(4 * nodes);
    std::vector<double> expected(4 * nodes);
    for (const int from : {0, nodes / 7, nodes / 3, nodes / 2 + 1, nodes - 1}) {
        values[4 * from] = from == nodes / 3 ? 1e9f : 1 + from % 5; // It must not spoil sums that it is not in.
        values[4 * from + 1] = from == 0;
        for (int node = 0; node < nodes; ++node) {
            const double d = test::grid_distance(grid, node, from);
            double h = kernel == som::Kernel::bubble ? d <= sigma + 1e-9 : std::exp(-d * d / (2 * sigma * sigma));
            if (kernel == som::Kernel::cut_gaussian && d > 2 * sigma + 1e-9) h = 0;
            for (const int i : {0, 1}) expected[4 * node + i] += h * values[4 * from + i];
        }
    }
    som::detail::Net net{{gpu, grid}, 2, tx::Metric::euclidean, kernel};
    test::check_close(som::detail::smooth(net, gpu.upload(values, {nodes, 4}), som::detail::reach_of(kernel, sigma), 4),
                      expected, 3e-5, 1e-26);
}

/// The bytes that the passes of one epoch write, for 50 rows and the default first sigma.
double epoch_bytes(const som::Grid& grid, som::Kernel kernel) {
    const tx::Context& gpu = test::gpu();
    som::Trainer trainer(gpu.upload(test::uniform(50 * 3, 31), {50, 3}), grid,
                         gpu.upload(test::uniform(grid.nodes() * 3, 32), {grid.nodes(), 3}), {kernel});
    const std::int64_t before = gpu.counters().bytes_written;
    trainer.epoch(std::max(grid.rows, grid.cols) / 4.0).item();
    return gpu.counters().bytes_written - before;
}

} // namespace

TEST_CASE("sliding windows give each kernel on each grid" * test::once_a_back_end()) {
    for (const auto& lattice : som::choices<som::Lattice>()) {
        for (const bool toroid : {false, true}) {
            for (const som::Kernel kernel : {som::Kernel::bubble, som::Kernel::cut_gaussian}) {
                check_smoothing({14, 21, lattice.second, toroid}, kernel, 5);
                check_smoothing({46, 6, lattice.second, toroid}, kernel, 3.7);
            }
            for (const auto& kernel : som::choices<som::Kernel>())
                check_smoothing({2, 333, lattice.second, toroid}, kernel.second, 60);
        }
    }
    for (const auto& kernel : som::choices<som::Kernel>())
        for (const double sigma : {0.4, 2.0, 4.0, 55.0, 1e30}) check_smoothing({1, 700}, kernel.second, sigma);
    check_smoothing({700, 1, som::Lattice::hex, true}, som::Kernel::gaussian, 5);
    check_smoothing({14, 21}, som::Kernel::bubble, 100);
}

TEST_CASE("a map may fill more pages than a pass can read" * test::once_a_back_end()) {
    const tx::Context& gpu = few_pages();
    check_smoothing({20, 20}, som::Kernel::gaussian, 3, gpu);
    check_smoothing({18, 19}, som::Kernel::cut_gaussian, 1.2, gpu);
    check_smoothing({2, 90, som::Lattice::hex, true}, som::Kernel::bubble, 2, gpu);

    // As in k-means, each node has an origin of its own.
    constexpr int nodes = 700;
    const std::vector<float> start = test::uniform(nodes * 4, 34), rows = test::uniform(7 * 4, 35);
    const std::vector<int> bmus{0, 254, 255, 256, 699, 255, 510};
    std::vector<double> sums(nodes * 8);
    for (int i = 0; i < 7 * 4; ++i) {
        sums[bmus[i / 4] * 8 + i % 4] += rows[i] - start[bmus[i / 4] * 4 + i % 4];
        sums[bmus[i / 4] * 8 + i % 4 + 4] += 1;
    }
    som::detail::Net net{{gpu, {1, nodes}}, 4};
    net.origin = net.nodes = gpu.upload(start, {nodes, 4});
    test::check_close(net.sums({0, gpu.upload(rows, {7, 4}), {}, {}}, gpu.upload(bmus)), sums, 0, 1e-6);
    test::check_close(net.umatrix(), test::reference_for(rows, test::starting_at(net.grid, start, 0, 1)).umatrix(),
                      1e-5);
}

TEST_CASE("a block of wide rows leaves a pass room for its other inputs" * test::once_a_back_end()) {
    const std::vector<float> rows = test::uniform(40 * 32, 37), start = test::uniform(2 * 32, 38);
    som::Trainer trainer(few_pages().upload(rows, {40, 32}), {1, 2}, few_pages().upload(start, {2, 32}));
    trainer.epoch(0.6);
    test::Reference expected = test::reference_for(rows, test::starting_at({1, 2}, start, 1, 0.6));
    expected.train();
    test::check_close(trainer.codebook(), expected.nodes, 1e-5);
}

TEST_CASE("the U-matrix makes no copy of the nodes" * test::once_a_back_end()) {
    const tx::Context gpu = tx::Context::headless(test::options());
    som::detail::Net net{{gpu, {8, 8}}, 256};
    net.set_codebook(gpu.upload(test::uniform(64 * 256, 36)));
    const std::int64_t before = gpu.counters().bytes_written;
    net.umatrix().evaluate();
    CHECK(gpu.counters().bytes_written - before < 2 * net.nodes.size());
}

// With small pages the count of bytes is that of the gathers between pages, and says nothing about the smoothing.
TEST_CASE("ten times the nodes cost about ten times the work" *
          doctest::skip(test::paged() || test::once_a_back_end().data || test::unless_sanitized().data)) {
    const int nodes = 2000;
    for (const auto& kernel : som::choices<som::Kernel>())
        CHECK(epoch_bytes({1, 10 * nodes}, kernel.second) < 13 * epoch_bytes({1, nodes}, kernel.second));
    // On a square, a bubble takes a pass for each step of its radius.
    CHECK(epoch_bytes({104, 104}, som::Kernel::bubble) < 32 * epoch_bytes({33, 33}, som::Kernel::bubble));
}

TEST_CASE("searching, smoothing and clustering can each be stopped part of the way" * test::once_a_back_end()) {
    tx::ContextOptions limited = test::options();
    limited.limits.pass_work = 1 << 20; // It stands for a second's work.
    const tx::Context gpu = tx::Context::headless(limited);
    const std::vector<float> data = test::uniform(150 * 2, 33);
    const som::Options options{.grid = {36, 36}, .epochs = 1, .kernel = som::Kernel::bubble, .clusters = 6};
    // The polls that follow each report of progress.
    std::vector<int> polls{0};
    int stop_at = -1;
    const som::Control control{.progress = [&](const som::Progress&) { return polls.emplace_back(0) == 0; },
                               .poll =
                                   [&] {
                                       ++polls.back();
                                       if (--stop_at == 0) throw tx::Cancelled("stopped");
                                   }};
    const som::Model model = som::train(gpu, data, 2, options, control);
    REQUIRE(polls.size() == 5);
    for (const int step : {1, 2, 3, 4}) CHECK(polls[step] >= 4); // The search, the smoothing, the last search, k-means.
    CHECK(som::serialize(model) == som::serialize(som::train(gpu, data, 2, options)));
    stop_at = polls[0] + polls[1] + 2;
    polls = {0};
    CHECK_THROWS_AS(som::train(gpu, data, 2, options, control), tx::Cancelled);
    CHECK(polls.size() == 3);
    stop_at = 2;
    CHECK_THROWS_AS(som::map(gpu, model, data, 2, control), tx::Cancelled);
}
