// What a model says about its rows: hits, labels, clusters and remarks.
#include "reference.hpp"

TEST_CASE("in hits, labels and clusters a weight is a repeat" * test::once_a_back_end()) {
    tx::Table weighted = test::table_of(test::uniform(40 * 2, 41), 2);
    tx::Table repeated = test::table_of({}, 2);
    weighted.text = repeated.text = {{"kind", {}}};
    for (int row = 0; row < 40; ++row) {
        const int weight = row == 39 ? 0 : row % 5 == 0 ? 30 : row % 3;
        const std::string label = row == 39 ? "never" : row % 5 == 0 ? "heavy" : "light";
        weighted.weights.push_back(weight);
        weighted.text[0].values.push_back(label);
        for (int i = 0; i < weight; ++i, ++repeated.rows) {
            repeated.values.insert(repeated.values.end(), {weighted.values[2 * row], weighted.values[2 * row + 1]});
            repeated.text[0].values.push_back(label);
        }
    }
    som::Options options = test::starting_at({4, 4}, test::uniform(16 * 2, 42), 2, 1);
    options.label = "kind";
    options.clusters = 4;
    const som::Model model = som::deserialize(som::serialize(som::train(test::gpu(), weighted, options)));
    const som::Model expected = som::train(test::gpu(), repeated, options);
    CHECK(model.hits == expected.hits);
    test::check_close(model.node_weights, expected.hits);
    CHECK(model.labels == std::vector<std::string>{"heavy", "light"});
    CHECK(model.node_labels == expected.node_labels);
    CHECK(model.clusters == expected.clusters);
    CHECK(expected.node_weights.empty());
}

TEST_CASE("fractions of a row decide a label, and are rounded in the hits" * test::once_a_back_end()) {
    tx::Table table = test::table_of({0, 0, 0, 5, 9}, 1);
    table.weights = {0.3f, 0.3f, 0.7f, 0.1f, 2.6f};
    table.text = {{"kind", {"a", "a", "b", "a", "a"}}};
    som::Options options = test::starting_at({1, 3}, {0, 5, 9}, 0, 1);
    options.label = "kind";
    const som::Model model = som::train(test::gpu(), table, options);
    CHECK(model.label_of(0) == "b");
    CHECK(model.hits == std::vector<std::int64_t>{1, 1, 3});
    test::check_close(model.node_weights, {1.3, 0.1, 2.6}, 1e-6);
}

TEST_CASE("clusters go by the model's distance" * test::once_a_back_end()) {
    const auto clusters = [](const std::vector<float>& nodes, tx::Metric metric) {
        som::Options options = test::starting_at({1, static_cast<int>(nodes.size() / 2)}, nodes, 0, 1);
        options.metric = metric;
        options.clusters = 2;
        return som::train(test::gpu(), nodes, 2, options).clusters;
    };
    const std::vector<float> rays{1, 0.1f, 0.1f, 1, 90, 60, 60, 90};
    CHECK(clusters(rays, tx::Metric::euclidean) == std::vector{0, 0, 1, 1});
    CHECK(clusters(rays, tx::Metric::cosine) == std::vector{0, 1, 0, 1});
    // The last point is 5 and 5 from the first, and 8 and 0 from the second.
    const std::vector<float> corner{0, 0, 13, 5, 5, 5};
    CHECK(clusters(corner, tx::Metric::chebyshev) == std::vector{0, 1, 0});
    CHECK(clusters(corner, tx::Metric::manhattan) == std::vector{0, 1, 1});
}

TEST_CASE("k-means ends with each node nearest to the mean of its own cluster") {
    // Neither the nodes nor their features fill whole words, parts or texels. Rows that are the nodes weigh the same.
    // The widest are measured in blocks where a CPU draws.
    for (const auto& [count, features, scale] :
         {std::tuple{77, 70, 1.0f}, {2101, 3, 1.0f}, {77, 70, 5e14f}, {77, 1703, 1.0f}}) {
        std::vector<float> nodes = test::uniform(count * features, 61, 0, scale);
        for (int i = 0; i < count * features; ++i)
            nodes[i] += 1.3f * scale * (i / features % 6 >> i % features % 3 & 1);
        for (const tx::Metric metric : {tx::Metric::euclidean, tx::Metric::manhattan, tx::Metric::chebyshev}) {
            if (metric != tx::Metric::euclidean && (count > 77 || scale > 1)) continue;
            const std::string trial = tx::concat(count, " nodes, ", som::name_of(metric), ", scale ", scale);
            INFO(trial);
            som::Options options = test::starting_at({1, count}, nodes, 0, 1);
            options.metric = metric, options.clusters = 6, options.max_clusters = 6;
            const som::Model model = som::train(test::both_ways()[1], nodes, features, options);
            test::Reference means{{}, features, {nodes.begin(), nodes.end()}, std::vector<double>(6 * features)};
            for (int i = 0; i < count * features; ++i) {
                const int own = model.clusters.at(i / features);
                means.nodes.at(own * features + i % features) +=
                    means.data[i] / std::ranges::count(model.clusters, own);
            }
            int misplaced = 0;
            for (int node = 0; node < count; ++node) {
                const auto apart = [&, width = features](int cluster) {
                    return means.distance(&means.data[node * width], &means.nodes[cluster * width], metric);
                };
                for (int other = 0; other < 6; ++other)
                    misplaced += apart(other) < 0.99999 * apart(model.clusters[node]);
            }
            CHECK(misplaced == 0);
            CHECK(std::ranges::max(model.clusters) == 5);
        }
    }
}

TEST_CASE("a word for a missing value is no label" * test::once_a_back_end()) {
    tx::Table table = test::table_of({0, 0, 0, 0, 0, 0, 1, 1, 2, 3}, 1);
    table.text = {{"kind", {"NA", "NA", "", " ", "nan", "a", "N/A", "-9", "None", "Na"}}};
    som::Options options = test::starting_at({1, 4}, {0, 1, 2, 3}, 0, 1);
    options.label = "kind";
    options.reading.options.missing = {"-9"};
    const som::Model model = som::train(test::gpu(), table, options);
    CHECK(model.labels == std::vector<std::string>{"Na", "None", "a"});
    CHECK(model.label_of(0) == "a");
    CHECK(model.label_of(1).empty());
    CHECK(model.hits == std::vector<std::int64_t>{6, 2, 1, 1});
    CHECK(std::ranges::count(model.notes, "rows with the label 'NA' count as unlabelled") == 1);
}

TEST_CASE("new rows say how many values they know, and whether they fit" * test::once_a_back_end()) {
    const som::Model model = som::train(test::gpu(), test::uniform(200 * 3, 43), 3, {.grid = {5, 5}, .epochs = 3});
    std::vector<float> rows = test::uniform(4 * 3, 44);
    CHECK(som::map(test::gpu(), model, rows, 3).notes.empty());
    std::vector<float> inches = rows;
    for (float& value : inches) value *= 2.54f;
    CHECK(som::map(test::gpu(), model, inches, 3).notes.at(0).find("same units") != std::string::npos);
    for (const int i : {3, 5, 6, 7, 8, 11}) rows[i] = test::nan;
    const som::Mapping mapping = som::map(test::gpu(), model, rows, 3);
    CHECK(mapping.known == std::vector{3, 1, 0, 2});
    CHECK(mapping.notes.at(0).starts_with("3 rows have missing values, with as few as 0 of 3 known"));
}
