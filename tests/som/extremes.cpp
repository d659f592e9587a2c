// Outliers, and weights and rows of extreme sizes.
#include "reference.hpp"

#include <texelate/core/text.hpp>

namespace {

constexpr int ordinary_rows = 200;

/// Rows of two features between -2 and 2, and then ten in which the first, or both, are `far`.
std::vector<float> with_outliers(float far, bool both = true) {
    std::vector<float> data = test::uniform(2 * (ordinary_rows + 10), 21, -2, 2);
    for (std::size_t i = 2 * ordinary_rows; i < data.size(); i += both ? 1 : 2) data[i] = far;
    return data;
}

/// The mean distance, in the data's units, from the ordinary rows to their nodes.
template <class T>
double ordinary_error(const std::vector<float>& data, const std::vector<T>& nodes, const std::vector<int>& bmus) {
    double total = 0;
    for (int row = 0; row < ordinary_rows; ++row)
        total += std::hypot(data[2 * row] - nodes[2 * bmus[row]], data[2 * row + 1] - nodes[2 * bmus[row] + 1]);
    return total / ordinary_rows;
}

template <class Values> Values scaled_by(Values values, double factor) {
    for (auto& value : values) value *= factor;
    return values;
}

} // namespace

TEST_CASE("an outlier costs the other rows none of their digits" * test::once_a_back_end()) {
    for (const float far : {2147483647.0f, -9.99e14f}) {
        for (const som::Scaling scaling : {som::Scaling::none, som::Scaling::zscore, som::Scaling::minmax}) {
            INFO(far, ", ", som::name_of(scaling));
            tx::Table table = test::table_of(with_outliers(far), 2);
            if (far < 0)
                table.weights = test::uniform(table.rows, 22, 0.5f, 2), table.values[2 * ordinary_rows] = test::nan;
            std::vector<float> start = test::uniform(2 * 36, 23, -2, 2);
            start[0] = start[1] = far;
            som::Options options = test::starting_at({6, 6}, start, 2, 1.5);
            options.sigma_end = 1;
            options.kernel = som::Kernel::bubble;
            options.scaling = scaling;
            const som::Model model = som::train(test::gpu(), table, options);
            const som::Model tuned = som::train(test::both_ways()[1], table, options);

            test::Reference expected = test::reference_for(table.values, options);
            expected.weights = table.weights;
            for (std::vector<double>* values : {&expected.data, &expected.nodes})
                for (std::size_t i = 0; i < values->size(); ++i) (*values)[i] /= model.scales[i % 2];
            expected.train();
            expected.search();
            test::check_close(model.umatrix, expected.umatrix(), 1e-4, 1e-5 / model.scales[0]);
            for (std::size_t i = 0; i < start.size(); ++i) expected.nodes[i] *= model.scales[i % 2];
            test::check_close(model.codebook, expected.nodes, 1e-5, 1e-5);
            test::check_close(tuned.codebook, expected.nodes, 1e-5, 1e-5);
            CHECK(std::equal(model.bmus.begin(), model.bmus.begin() + ordinary_rows, expected.bmus.begin()));
            CHECK(som::map(test::gpu(), som::deserialize(som::serialize(model)), table).bmus == model.bmus);
            CHECK(model.notes.at(0).starts_with(tx::concat("column '1' reaches ", far)));
        }
    }
}

TEST_CASE("a whole run with outliers fits the other rows as float64 does" * test::once_a_back_end()) {
    for (const bool both : {true, false}) {
        const std::vector<float> data = with_outliers(2147483647.0f, both);
        som::Options options{.grid = {14, 14}, .epochs = 0, .clusters = 2};
        test::Reference expected = test::reference_for(
            data, test::starting_at(options.grid, som::train(test::gpu(), data, 2, options).codebook, 10, 3.5));
        expected.train();
        expected.search();
        options.epochs = 10;
        const double error = ordinary_error(data, expected.nodes, expected.bmus);
        CHECK(error < 0.5);
        for (const tx::Context& gpu : test::both_ways()) {
            const som::Model model = som::train(gpu, data, 2, options);
            CHECK(ordinary_error(data, model.codebook, model.bmus) < 1.25 * error);
            for (int row = 0; row < ordinary_rows + 10; ++row)
                REQUIRE((model.clusters[model.bmus[row]] == model.clusters[model.bmus[0]]) == (row < ordinary_rows));
        }
    }
}

TEST_CASE("the scale of the weights does not matter" * test::once_a_back_end()) {
    tx::Table table = test::table_of(test::uniform(60 * 3, 24), 3);
    const som::Options options{.grid = {3, 4}, .epochs = 3, .scaling = som::Scaling::zscore, .clusters = 3};
    const auto train = [&](const std::vector<float>& weights) {
        table.weights = weights;
        return som::train(test::gpu(), table, options);
    };
    const som::Model plain = train({});
    const std::vector<float> uneven = test::uniform(60, 25, 0.5f, 2);
    const som::Model weighted = train(uneven);
    const tx::Array<float> samples = test::gpu().upload(table.values, {60, 3});
    const auto step = [&](double factor) {
        som::Trainer trainer(samples, {3, 4}, test::gpu().upload(plain.codebook, {12, 3}),
                             {.weights = test::gpu().upload(scaled_by(uneven, factor))});
        trainer.epoch(1);
        return trainer.codebook().to_vector();
    };
    for (const float factor : {1e-25f, 1e25f, 1e-36f, 1e38f}) {
        INFO(factor);
        const som::Model even = train(std::vector(60, factor));
        test::check_close(even.codebook, plain.codebook, 0, 1e-5);
        CHECK(even.hits == plain.hits);
        CHECK(even.clusters == plain.clusters);
        test::check_close(even.node_weights,
                          scaled_by(std::vector<double>(plain.hits.begin(), plain.hits.end()), factor), 1e-12);
        test::check_close(train(scaled_by(uneven, factor)).codebook, weighted.codebook, 0, 1e-5);
        test::check_close(step(factor), step(1), 0, 1e-5);
    }
}

TEST_CASE("by cosine, the scale of the rows does not matter" * test::once_a_back_end()) {
    std::vector<float> data = test::uniform(60 * 3, 26, -1, 1);
    data[4] = test::nan;
    const som::Options options{.grid = {3, 4}, .epochs = 3, .metric = tx::Metric::cosine, .clusters = 3};
    const som::Model plain = som::train(test::gpu(), data, 3, options);
    const auto step = [&](double factor) {
        som::Trainer trainer(test::gpu().upload(scaled_by(data, factor), {60, 3}), {3, 4},
                             test::gpu().upload(scaled_by(plain.codebook, factor), {12, 3}),
                             {.metric = options.metric});
        trainer.epoch(1);
        return scaled_by(trainer.codebook().to_vector(), 1 / factor);
    };
    for (const double factor : {1e-25, 1e25}) {
        INFO(factor);
        const std::vector<float> rows = scaled_by(data, factor);
        const som::Model model = som::train(test::gpu(), rows, 3, options);
        test::check_close(scaled_by(model.codebook, 1 / factor), plain.codebook, 0, 1e-5);
        test::check_close(scaled_by(model.umatrix, 1 / factor), plain.umatrix, 1e-4);
        test::check_close(model.history, plain.history, 1e-4);
        CHECK(model.bmus == plain.bmus);
        CHECK(model.clusters == plain.clusters);
        CHECK(som::map(test::gpu(), plain, rows, 3).bmus == plain.bmus);
        CHECK(som::map(test::gpu(), model, data, 3).bmus == plain.bmus);
        test::check_close(step(factor), step(1), 0, 1e-5);
    }
}
