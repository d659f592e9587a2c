// The search that interpolates over a smooth map, and the other ways that only large jobs take.
#include "reference.hpp"

#include <texelate/som/detail/batch.hpp>

namespace {

/// A context in which every job counts as large.
const tx::Context& eager_gpu() {
    static const tx::Context context = [] {
        tx::ContextOptions options = test::options();
        options.limits.large_work = 1;
        return tx::Context::headless(options);
    }();
    return context;
}

/// Checks every winner and distance against float64, and that of equal nodes the first wins.
void check_winners(const tx::Nearest& found, const std::vector<float>& samples, const tx::Array<float>& codebook) {
    const std::vector<float> nodes = codebook.to_vector(), distances = found.distance.to_vector();
    const std::vector<int> winners = found.index.to_vector();
    const int features = codebook.shape()[1];
    const test::Reference all{{}, features, {samples.begin(), samples.end()}, {nodes.begin(), nodes.end()}};
    REQUIRE(winners.size() * features == samples.size());
    int wrong = 0;
    for (std::size_t row = 0; row < winners.size(); ++row) {
        std::vector<double> apart;
        for (std::size_t node = 0; node < nodes.size(); node += features)
            apart.push_back(all.distance(&all.data[row * features], &all.nodes[node], tx::Metric::euclidean));
        const double chosen = apart.at(winners[row]);
        wrong += chosen > std::ranges::min(apart) * (1 + 1e-5) || !test::close(distances[row], chosen, 1e-5 * chosen) ||
                 std::ranges::find(apart, chosen) - apart.begin() != winners[row];
    }
    CHECK(wrong == 0);
}

} // namespace

TEST_CASE("interpolated scores find exact winners, however poor the terms") {
    const tx::Context& gpu = eager_gpu();
    const auto random = [&](const tx::Shape& shape, unsigned seed, float lowest, float highest) {
        return gpu.upload(test::uniform(shape.size(), seed, lowest, highest), shape);
    };
    const int rows = 7, columns = 13, features = 20;
    const auto centre = random({features}, 1, 2, 3), terms = random({3 * 8, features}, 2, -1, 1);
    // Some rows and columns of the grid are there twice, so that there are ties within chunks and between them.
    const auto twice = [&](int count, int distinct, const tx::Array<float>& x) {
        return tx::take(x, tx::arange(gpu, count) % distinct, {.axis = 0}).evaluate();
    };
    const auto down = twice(rows, 5, random({5, 3}, 3, -1, 1)), across = twice(columns, 9, random({9, 8}, 4, -1, 1));
    const auto scale =
        tx::reshape(1 + tx::abs(tx::pairwise(tx::slice(down, {{}, {0, 1}}), tx::slice(across, {{}, {0, 1}}))), {-1, 1})
            .evaluate();
    const auto exact = (centre + scale * som::detail::blend(down, across, tx::transpose(terms))).evaluate();
    som::detail::Net net{{gpu, {rows, columns}}};
    net.centre = centre;
    const std::vector<float> samples = test::uniform(901 * features, 5, -1, 6);
    for (const float noise : {0.0f, 0.02f, 3.0f}) {
        INFO("noise ", noise);
        net.nodes = (exact + random(exact.shape(), 6, -noise, noise)).evaluate();
        for (const double tolerance : {2e-4, 100.0}) {
            auto blends = som::detail::as_blends(net, som::detail::padded(down), across, terms, 1 / scale, tolerance);
            check_winners(net.nearest(gpu.upload(samples, {901, features}), {}, &blends), samples, net.nodes);
            CHECK(blends.verdict == int{noise == 0 || tolerance > 1});
        }
    }
}

TEST_CASE("a smooth map is searched by the shortcut, and a run that takes it resumes to the same bytes") {
    const tx::Context& gpu = eager_gpu();
    const int rows = 37, features = 256;
    const som::Grid grid{22, 23};
    const std::vector<float> data = test::uniform(rows * features, 7),
                             start = test::uniform(grid.nodes() * features, 8);
    const auto samples = gpu.upload(data, {rows, features});
    som::detail::Feed feed(samples, {});
    som::detail::Net net{{gpu, grid}, features};
    net.gaps = false;
    net.nodes = gpu.upload(start, {grid.nodes(), features});
    net.centre = gpu.upload(std::vector<float>(features, 0.5f));
    net.origin = gpu.upload(std::vector<float>(features, 0.0f));
    CHECK(!som::detail::shortcut(net, rows));
    check_winners(tx::nearest(samples, net.nodes), data, net.nodes);
    net.epoch(feed, 6);
    // Nodes that do not fit one page are searched directly.
    auto smooth = som::detail::shortcut(net, rows);
    CHECK(smooth.has_value() == (net.nodes.size() <= gpu.limits().page_elements()));
    check_winners(smooth ? smooth->nearest(samples).value() : tx::nearest(samples, net.nodes), data, net.nodes);
    net.nodes = gpu.upload(start, net.nodes.shape());
    smooth = som::detail::shortcut(net, rows);
    CHECK(!(smooth && smooth->nearest(samples))); // These nodes are not smooth at all.

    const test::Scratch scratch;
    som::Options options = test::starting_at(grid, start, 2, 6);
    const std::string unbroken = som::serialize(som::train(gpu, data, features, options));
    som::Control control{.checkpoint = scratch / "state", .resume = true};
    control.progress = [](const som::Progress& progress) { return progress.epoch < 1; };
    CHECK_THROWS_AS(som::train(gpu, data, features, options, control), tx::Cancelled);
    control.progress = {};
    CHECK(som::serialize(som::train(gpu, data, features, options, control)) == unbroken);
}
