// Training against the float64 reference, on data without ties.
#include "reference.hpp"

#include <set>

namespace {

/// Checks everything that a model says about its nodes and rows.
void check_against_reference(const tx::Table& table, const som::Options& options) {
    test::Reference expected = test::reference_for(table.values, options);
    expected.weights = table.weights;
    expected.train();
    expected.search();
    for (const tx::Context& gpu : test::both_ways()) {
        INFO("large work ", gpu.limits().large_work);
        const som::Model model = som::train(gpu, table, options);
        test::check_close(model.codebook, expected.nodes, 0, 1e-4);
        test::check_close(model.umatrix, expected.umatrix(), 1e-4, 1e-5);
        CHECK(model.bmus == expected.bmus);
        CHECK(model.errors.quantization == doctest::Approx(expected.errors.quantization).epsilon(1e-5));
        CHECK(model.errors.topographic == doctest::Approx(expected.errors.topographic));
        CHECK(std::ssize(model.history) == options.epochs + 1);
    }
}

/// One epoch of the stepping trainer, from random nodes.
void check_epoch(int rows, int features, const som::Grid& grid, double sigma,
                 som::Kernel kernel = som::Kernel::gaussian) {
    INFO(rows, " x ", features, " on ", grid.rows, " x ", grid.cols, ", ", som::name_of(grid.lattice), ", toroid ",
         grid.toroid, ", ", som::name_of(kernel));
    const std::vector<float> data = test::uniform(rows * features, 3);
    som::Options options = test::starting_at(grid, test::uniform(grid.nodes() * features, 4), 1, sigma);
    options.kernel = kernel;
    test::Reference expected = test::reference_for(data, options);
    expected.train();
    for (const tx::Context& gpu : test::both_ways()) {
        INFO("large work ", gpu.limits().large_work);
        som::Trainer trainer(gpu.upload(data, {rows, features}), grid,
                             gpu.upload(options.codebook.values, {grid.nodes(), features}), {kernel});
        CHECK(trainer.bmus().to_vector() == expected.bmus);
        CHECK(trainer.errors().topographic == doctest::Approx(expected.errors.topographic));
        const std::int64_t downloaded = gpu.counters().bytes_downloaded;
        const tx::Array<float> error = trainer.epoch(sigma);
        CHECK(gpu.counters().bytes_downloaded == downloaded);
        CHECK(error.item() == doctest::Approx(expected.errors.quantization).epsilon(1e-5));
        CHECK(trainer.codebook().shape() == tx::Shape{grid.rows, grid.cols, features});
        test::check_close(trainer.codebook(), expected.nodes, 0, 1e-5);
        if (grid.nodes() < 500) test::check_close(trainer.umatrix(), expected.umatrix(), 1e-4, 1e-5);
    }
}

} // namespace

TEST_CASE("every grid with every kernel") {
    for (const auto& lattice : som::choices<som::Lattice>())
        for (const bool toroid : {false, true})
            for (const auto& kernel : som::choices<som::Kernel>())
                check_epoch(40, 3, {6, 5, lattice.second, toroid}, 1, kernel.second);
    check_epoch(20, 3, {2, 2, som::Lattice::hex, true}, 0.8);
    check_epoch(20, 3, {1, 7, som::Lattice::rect, true}, 2, som::Kernel::bubble);
}

TEST_CASE("kernels that do not separate, and a side too long for a matrix") {
    check_epoch(15, 2, {40, 15, som::Lattice::hex, true}, 1.5, som::Kernel::cut_gaussian);
    check_epoch(15, 2, {35, 17}, 3, som::Kernel::bubble);
    if (!test::paged()) check_epoch(8, 2, {1, 4100}, 9);
}

TEST_CASE("edge sizes") {
    for (const int size : {1, 63, 64, 65}) {
        check_epoch(size, 3, {3, 4}, 1);
        check_epoch(30, size, {3, 4}, 1);
        check_epoch(30, 3, {1, size}, 2);
    }
}

TEST_CASE("784 features on a 23 x 21 map") {
    check_epoch(12, 784, {test::paged() ? 3 : 23, 21}, 4); // Three rows already fill three small pages.
}

TEST_CASE("whole runs with each distance and cooling") {
    const tx::Table table = test::table_of(test::uniform(200 * 5, 5, -1, 1), 5);
    for (const auto& metric : som::choices<tx::Metric>()) {
        INFO(metric.first);
        som::Options options = test::starting_at({4, 5}, test::uniform(20 * 5, 6, -1, 1), 4, 1.5);
        options.metric = metric.second;
        options.cooling = static_cast<som::Cooling>(static_cast<int>(metric.second) % 2);
        check_against_reference(table, options);
    }
}

TEST_CASE("a long run has the error of every epoch" * test::once_a_back_end()) {
    const std::vector<float> data = test::uniform(20 * 2, 59);
    const som::Options options{.grid = {2, 3}, .epochs = 70, .clusters = 1};
    const test::Scratch scratch;
    // With a checkpoint each error is read at once, and otherwise many at a time.
    const std::vector<double> history = som::train(test::gpu(), data, 2, options).history;
    CHECK(history.size() == 71);
    CHECK(history == som::train(test::gpu(), data, 2, options, {.checkpoint = scratch / "state"}).history);
}

TEST_CASE("weights and missing values") {
    tx::Table table = test::table_of(test::uniform(150 * 6, 7), 6);
    table.weights = test::uniform(150, 8, 0, 3);
    table.weights[3] = 0;
    const som::Options options = test::starting_at({4, 4, som::Lattice::hex}, test::uniform(16 * 6, 9), 3, 1.5);
    check_against_reference(table, options);
    for (std::size_t i = 0; i < table.values.size(); i += 7) table.values[i] = test::nan;
    check_against_reference(table, options);
}

TEST_CASE("a large offset costs no accuracy") {
    const std::vector<float> data = test::uniform(3000 * 2, 10, 1e6f, 1e6f + 100);
    const som::Options options = test::starting_at({2, 3}, test::uniform(12, 11, 1e6f, 1e6f + 100), 1, 0.7);
    test::Reference expected = test::reference_for(data, options);
    expected.train();
    for (const tx::Context& gpu : test::both_ways())
        test::check_close(som::train(gpu, data, 2, options).codebook, expected.nodes, 0, 0.0314); // Half a step.
}

TEST_CASE("scaling is stored, and the codebook is in the data's own units") {
    const std::vector<float> unit = test::uniform(100 * 3, 12);
    const auto stretch = [](std::vector<float> values) {
        for (std::size_t i = 0; i < values.size(); i += 3)
            values[i] = 1e20f * values[i], values[i + 1] += 10, values[i + 2] = 7;
        return values;
    };
    const std::vector<float> data = stretch(unit);
    for (const som::Scaling scaling : {som::Scaling::zscore, som::Scaling::minmax}) {
        som::Options options = test::starting_at({3, 3}, stretch(test::uniform(27, 13)), 2, 1);
        options.scaling = scaling;
        const som::Model model = som::train(test::gpu(), data, 3, options);
        test::Reference expected = test::reference_for(data, options);
        std::vector<double> offsets(3), scales(3);
        for (int f = 0; f < 3; ++f) {
            double total = 0, squares = 0, lowest = test::inf, highest = 0;
            for (int i = f; i < 300; i += 3) {
                const double v = data[i];
                total += v, squares += v * v, lowest = std::min(lowest, v), highest = std::max(highest, v);
            }
            offsets[f] = scaling == som::Scaling::zscore ? total / 100 : lowest;
            scales[f] = f == 2                            ? 1
                        : scaling == som::Scaling::zscore ? std::sqrt(squares / 100 - total * total / 1e4)
                                                          : highest - lowest;
        }
        test::check_close(model.offsets, offsets, 1e-6);
        test::check_close(model.scales, scales, 1e-5);
        for (std::vector<double>* values : {&expected.data, &expected.nodes})
            for (std::size_t i = 0; i < values->size(); ++i)
                (*values)[i] = ((*values)[i] - offsets[i % 3]) / scales[i % 3];
        expected.train();
        expected.search();
        CHECK(model.errors.quantization == doctest::Approx(expected.errors.quantization).epsilon(1e-5));
        for (int i = 0; i < 27; ++i) expected.nodes[i] = expected.nodes[i] * scales[i % 3] + offsets[i % 3];
        test::check_close(model.codebook, expected.nodes, 1e-5);
        CHECK(model.notes.empty());
        const som::Mapping again = som::map(test::gpu(), model, data, 3);
        CHECK(again.bmus == model.bmus);
        CHECK(again.errors.quantization == model.errors.quantization);
    }
}

TEST_CASE("the PCA start spans the two main axes, the first along the longer side") {
    for (const int features : {4, 100}) { // The second has fewer rows than features.
        std::vector<float> data;
        std::vector<double> expected;
        const auto point = [&](double a, double b, int i) {
            return 5 + a * (i % 2 == 0 ? 1 : 0) + b * (i % 2 == 1 ? 1 : 0);
        };
        for (const int a : {-3, 3})
            for (const int b : {-1, 1})
                for (int i = 0; i < features; ++i) data.push_back(point(a, b, i));
        for (const int a : {-3, 0, 3})
            for (const int b : {-1, 1})
                for (int i = 0; i < features; ++i) expected.push_back(point(a, b, i));
        test::check_close(som::pca_start(test::gpu().upload(data, {4, features}), {3, 2}), expected, 1e-5);
    }
    const std::vector<float> line = som::pca_start(test::gpu().upload({1.0f, 2.0f, 4.0f}, {3, 1}), {4, 5}).to_vector();
    CHECK(std::set(line.begin(), line.end()).size() > 10);
}

TEST_CASE("the sample start draws different rows, and a seed repeats to the byte") {
    const tx::Array<float> rows = tx::reshape(tx::arange<float>(test::gpu(), 40), {40, 1});
    const std::vector<float> drawn = som::sample_start(rows, {5, 8}, 1).to_vector();
    CHECK(std::set(drawn.begin(), drawn.end()).size() == 40);
    CHECK(drawn != som::sample_start(rows, {5, 8}, 2).to_vector());
    const std::vector<float> data = test::uniform(12 * 3, 14);
    const som::Options options{.epochs = 2, .start = som::Start::sample, .seed = 7};
    const som::Model model = som::train(test::gpu(), data, 3, options);
    CHECK(model.grid() == som::Grid{4, 4}); // More nodes than rows.
    CHECK(som::serialize(som::train(test::gpu(), data, 3, options)) == som::serialize(model));
}

TEST_CASE("separate groups get their own clusters and labels") {
    tx::Table table = test::table_of(test::uniform(90 * 2, 15), 2);
    table.text.push_back({"kind", {}});
    for (int row = 0; row < 90; ++row) {
        table.values[2 * row] += 20 * (row % 3 == 1);
        table.values[2 * row + 1] += 20 * (row % 3 == 2);
        table.text[0].values.push_back(row == 0 ? "" : std::vector<std::string>{"10", "9", "b"}[row % 3]);
    }
    const som::Model model = som::train(test::gpu(), table, {.grid = {4, 4}, .epochs = 4, .label = "kind"});
    CHECK(model.labels == std::vector<std::string>{"9", "10", "b"});
    CHECK(std::set(model.clusters.begin(), model.clusters.end()) == std::set{0, 1, 2});
    for (int row = 1; row < 90; ++row) {
        REQUIRE(std::string(model.label_of(model.bmus[row])) == table.text[0].values[row]);
        REQUIRE((model.clusters[model.bmus[row]] == model.clusters[model.bmus[0]]) == (row % 3 == 0));
    }
    CHECK(som::train(test::gpu(), table, {.grid = {4, 4}, .epochs = 4}).clusters == model.clusters);
}
