// The kernels of shaders/som/, where whole runs do not show what they must do.
#include "reference.hpp"

#include <texelate/som/detail/survey.hpp>

TEST_CASE("a small map takes few programs" * test::once_a_back_end()) {
    const tx::Context gpu = tx::Context::headless(test::options());
    const tx::Table iris = tx::io::read_table(TEXELATE_SOURCE_DIR "/assets/iris.csv");
    som::train(gpu, iris, {.scaling = som::Scaling::zscore, .label = "label"});
    const std::int64_t programs = gpu.counters().programs_compiled;
    CHECK(programs < 20);
    // Sizes and options are uniforms.
    som::train(gpu, test::uniform(70 * 4, 51), 4,
               {.grid = {4, 6, som::Lattice::hex, true},
                .kernel = som::Kernel::bubble,
                .scaling = som::Scaling::minmax,
                .clusters = 3});
    CHECK(gpu.counters().programs_compiled <= programs + 3);
}

TEST_CASE("an epoch of a small map is four passes, and moves nothing to or from the host" * test::once_a_back_end()) {
    const tx::Context& gpu = test::gpu();
    const tx::Array<float> rows = gpu.upload(test::uniform(150 * 4, 56), {150, 4});
    som::Trainer trainer(rows, {8, 8}, som::pca_start(rows, {8, 8}));
    const tx::Counters before = gpu.counters();
    trainer.epoch(2);
    CHECK(gpu.counters().passes == before.passes + 4);
    CHECK(gpu.counters().bytes_uploaded == before.bytes_uploaded);
    CHECK(gpu.counters().bytes_downloaded == before.bytes_downloaded);
}

TEST_CASE("sums by node agree with float64, however the rows fall") {
    const tx::Context gpu = test::both_ways()[1];
    // Nodes that end before, at and after the ends of short and long runs, empty ones, and rows with no node.
    int run = 0;
    SUBCASE("a GPU's runs") { run = 16; }
    SUBCASE("a CPU's runs") { run = 32; }
    const int long_run = run * run;
    std::vector<int> labels;
    int node = -1;
    for (const int count : {run + 5, 0, 1, run - 6, run, run - 1, run + 1, long_run - 5 * run, long_run, 0,
                            long_run - 1, long_run + 1, 6 * long_run - 36, 33})
        labels.resize(labels.size() + count, node++);
    const int rows = labels.size();
    for (int row = 0; row < rows; ++row) std::swap(labels[row], labels[row * 7919 % rows]);
    std::vector<float> values = test::uniform(rows * 4, 57, 1, 2);
    const std::vector<float> weights = test::uniform(rows, 58, 0, 3);
    for (int i = 0; i < rows * 4; i += 11) values[i] = test::nan;
    std::vector<double> expected(node * 8);
    for (int i = 0; i < rows * 4; ++i) {
        if (labels[i / 4] < 0 || std::isnan(values[i])) continue;
        expected[labels[i / 4] * 8 + i % 4] += weights[i / 4] * (values[i] - 0.5);
        expected[labels[i / 4] * 8 + i % 4 + 4] += weights[i / 4];
    }
    for (const tx::Context& context : {gpu, test::gpu()}) {
        som::detail::Net net{{context, {1, node}}, 4};
        net.nodes = tx::zeros(context, {node, 4});
        net.origin = context.upload(std::vector(4, 0.5f));
        CHECK(net.is_small(rows) == (run == 16 && context.limits().large_work != gpu.limits().large_work));
        const som::detail::Block block{0, context.upload(values, {rows, 4}), context.upload(weights, {rows, 1}), {}};
        test::check_close(net.sums(block, context.upload(labels)), expected, 1e-6);
    }
}

TEST_CASE("sums of many rows by few nodes agree with float64, in tiles of every size" * doctest::skip(test::paged())) {
    const tx::Context gpu = test::both_ways()[1];
    struct Case {
        int rows, width, nodes;
        bool gaps, weighted, own_origins;
    };
    for (const Case& c : {Case{70'001, 4, 3, false, false, false},
                          {3333, 32, 100, false, true, true},
                          {4100, 60, 33, true, false, true},
                          {11'003, 8, 340, false, false, false}}) {
        INFO(c.rows, " rows of ", c.width, " and ", c.nodes, " nodes");
        std::vector<float> values = test::uniform(c.rows * c.width, 60, 1, 2);
        for (std::size_t i = 0; c.gaps && i < values.size(); i += 7) values[i] = test::nan;
        std::vector<float> weights = test::uniform(c.rows, 61, -1, 3);
        for (float& weight : weights) weight = c.weighted ? std::max(weight, 0.0f) : 1;
        const std::vector<float> origins = test::uniform((c.own_origins ? c.nodes : 1) * c.width, 62, 0, 0.5f);
        std::vector<int> labels; // Mostly the first few nodes, and now and then none.
        for (const float x : test::uniform(c.rows, 63)) labels.push_back(x < 0.02f ? -1 : int(x * x * x * c.nodes));
        const int stride = c.width + (c.gaps ? c.width : 4);
        std::vector<double> expected(c.nodes * stride);
        for (int i = 0; i < c.rows * c.width; ++i) {
            const int node = labels[i / c.width], feature = i % c.width;
            if (node < 0 || std::isnan(values[i])) continue;
            const double weight = weights[i / c.width], origin = origins[c.own_origins * node * c.width + feature];
            expected[node * stride + feature] += weight * (values[i] - origin);
            if (c.width + feature < stride) expected[node * stride + c.width + feature] += weight;
        }
        som::detail::Net net{{gpu, {1, c.nodes}}, c.width};
        net.gaps = c.gaps;
        net.nodes = tx::zeros(gpu, {c.nodes, c.width});
        net.origin = reshape(gpu.upload(origins), {-1, c.width});
        som::detail::Block block{0, gpu.upload(values, {c.rows, c.width}), {}, {}};
        if (c.weighted) block.weights = gpu.upload(weights, {c.rows, 1});
        const tx::Array<float> sums = net.sums(block, gpu.upload(labels));
        const bool tiled = tx::explain(sums).find("nearest/members") != std::string::npos;
        CHECK(tiled == (gpu.backend() == tx::Backend::compute));
        test::check_close(sums, expected, 1e-6);
    }
}

TEST_CASE("the U-matrix of huge or tiny nodes neither overflows nor underflows") {
    for (const float size : {1e-30f, 1e30f}) {
        som::detail::Net net{{test::gpu(), {1, 2}}, 8};
        net.set_codebook(test::gpu().upload(std::vector<float>{0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 12, 0, 4}) *
                         size);
        test::check_close(net.umatrix(), {13 * size, 13 * size}, 1e-6);
    }
}

TEST_CASE("a sum that overflows is infinite") {
    const tx::Context& gpu = test::gpu();
    som::Trainer trainer(gpu.upload(test::uniform(9 * 12, 59), {9, 12}), {1, 2}, tx::full(gpu, {2, 12}, 5e37f));
    CHECK(trainer.epoch(1).item() == test::inf);
    std::vector<float> nodes(2 * 12);
    nodes[0] = 3e38f, nodes[12] = -3e38f;
    trainer.set_codebook(gpu.upload(nodes, {2, 12}));
    CHECK(trainer.umatrix().to_vector() == std::vector(2, test::inf));
}

TEST_CASE("a running sum takes a pass a part, and stays accurate" * test::once_a_back_end()) {
    const tx::Array<float> part = test::gpu().upload({0.1f, test::inf});
    som::detail::RunningSum sum;
    const std::int64_t before = test::gpu().counters().passes;
    for (int i = 0; i < 1100; ++i) sum.add(part);
    test::check_close(std::move(sum).total(), std::vector<double>{1100.0 * 0.1f, test::inf}, 1e-6);
    CHECK(test::gpu().counters().passes - before < 1100);
}

TEST_CASE("the direct search finds what the tuned one does, at any scale") {
    const tx::Context& gpu = test::gpu();
    for (const int width : {4, 140}) {
        for (const float scale : {1.0f, 1e-30f, 1e30f}) {
            INFO(width, " features of about ", scale);
            std::vector<float> rows = test::uniform(40 * width, 52, -scale, scale);
            std::vector<float> nodes = test::uniform(12 * width, 53, -scale, scale);
            std::copy_n(&nodes[3 * width], width, &nodes[7 * width]);
            std::copy_n(&nodes[3 * width], width, &rows[0]);
            nodes[0] = 3e38f;
            rows[width + 1] = test::nan;
            rows[2 * width] = test::inf;
            const tx::Array<float> x = gpu.upload(rows, {40, width}), w = gpu.upload(nodes, {12, width});
            som::detail::Net net{{gpu, {3, 4}}};
            net.nodes = w;
            REQUIRE(net.is_small(40));
            tx::NearestOptions options;
            for (const int winner : {3, 7}) {
                const tx::Nearest direct = net.nearest(x, options.exclude.value_or(tx::Array<int>())),
                                  tuned = nearest(x, w, options);
                CHECK(direct.index.to_vector()[0] == winner);
                CHECK(direct.index.to_vector() == tuned.index.to_vector());
                test::check_close(direct.distance, tuned.distance.to_vector(), 1e-6);
                options.exclude = direct.index;
            }
        }
    }
}

TEST_CASE("the survey of many weighted rows agrees with float64") {
    const int rows = 2500;
    std::vector<float> values = test::uniform(rows * 3, 54, 1, 2);
    std::vector<float> weights = test::uniform(rows, 55, 0.5f, 3);
    for (int row = 0; row < rows; ++row) values[3 * row] += 1e5f, values[3 * row + 1] *= 1e36f;
    for (int row = 0; row < 1100; ++row) values[3 * row + 2] = test::nan;
    weights[2000] = 0, values[3 * 2000] = -7;
    som::detail::Feed feed(test::gpu().upload(values, {rows, 3}), test::gpu().upload(weights));
    const som::detail::Survey survey = som::detail::survey({test::gpu(), {1, 1}}, feed, tx::numbered_names(3));
    CHECK(survey.gaps);
    for (int column = 0; column < 3; ++column) {
        som::detail::Moments expected;
        for (int row = 0; row < rows; ++row)
            if (const double x = values[3 * row + column]; !std::isnan(x)) expected.merge({weights[row], x, 0, x, x});
        const som::detail::Moments& found = survey.features[column];
        CHECK(found.weight == doctest::Approx(expected.weight).epsilon(1e-6));
        CHECK(std::abs(found.mean - expected.mean) < 1e-6 * expected.spread());
        CHECK(found.spread() == doctest::Approx(expected.spread()).epsilon(1e-6));
        CHECK(found.lowest == expected.lowest);
        CHECK(found.highest == expected.highest);
    }
}

TEST_CASE("a map is the same if its passes wait for their programs" * test::once_a_back_end()) {
    const tx::Context slow = tx::Context::headless(test::options());
    slow.inject(tx::Fault::slow_linking);
    const std::vector<float> rows = test::uniform(900 * 8, 57);
    const som::Options options{.grid = {7, 9}, .epochs = 3};
    const som::Model model = som::train(slow, rows, 8, options);
    const som::Model expected = som::train(test::gpu(), rows, 8, options);
    CHECK(model.codebook == expected.codebook);
    CHECK(model.bmus == expected.bmus);
    CHECK(model.clusters == expected.clusters);
}
