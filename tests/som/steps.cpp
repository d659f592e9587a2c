// Categories, transforms, targets, clusters' profiles and outlier scores, against float64 on the host.
#include "reference.hpp"

#include <numeric>

namespace {

/// Three groups whose first column is skewed, with a colour that follows the group, and a gap in the second column.
tx::Table skewed_groups(int rows) {
    tx::Table table{.rows = rows, .names = {"spend", "signal"}, .named = true, .text = {{"colour", {}}}};
    for (int i = 0; i < rows; ++i) {
        const int group = i % 3;
        table.values.push_back(static_cast<float>(std::exp(3.0 * group + 0.2 * std::sin(i))));
        table.values.push_back(i % 17 == 5 ? NAN : static_cast<float>(900 * (group - 1) + 40 * std::cos(3.0 * i)));
        table.text[0].values.emplace_back(std::array{"red", "green", i == 2 ? "BLUE" : "blue"}[group]);
    }
    return table;
}

/// Those rows' features in their own units: the two numbers, then blue, green and red.
std::array<double, 5> own_features(const tx::Table& table, int row) {
    return {table.values[2 * row], table.values[2 * row + 1], 1.0 * (row % 3 == 2), 1.0 * (row % 3 == 1),
            1.0 * (row % 3 == 0)};
}

som::Options stepped_options() {
    return {.grid = {3, 4},
            .epochs = 3,
            .scaling = som::Scaling::zscore,
            .clusters = 3,
            .categorical = {"Colour"},
            .transforms = {som::parse_transform("arcsinh:150"), som::parse_transform("SPEND=log1p")},
            .column_weights = {{"signal", 4}}};
}

double transformed(int feature, double value) {
    return feature == 0 ? std::log1p(value) : feature == 1 ? std::asinh(value / 150) : value;
}

} // namespace

TEST_CASE("a map of categories and transformed columns measures, and describes, the rows as defined") {
    constexpr int rows = 301;
    const tx::Table table = skewed_groups(rows);
    const som::Model model = som::deserialize(som::serialize(som::train(test::gpu(), table, stepped_options())));
    REQUIRE(model.features == std::vector<std::string>{"spend", "signal", "colour=blue", "colour=green", "colour=red"});

    std::array<double, 5> count{}, sum{}, squares{}, scale{};
    for (int row = 0; row < rows; ++row)
        for (int i = 0; i < 5; ++i)
            if (const double x = transformed(i, own_features(table, row)[i]); !std::isnan(x))
                count[i] += 1, sum[i] += x, squares[i] += x * x;
    const auto variance = [&](int i) { return squares[i] / count[i] - std::pow(sum[i] / count[i], 2); };
    for (int i = 0; i < 5; ++i) {
        scale[i] = std::sqrt(i < 2 ? variance(i) / (i == 1 ? 4 : 1) : variance(2) + variance(3) + variance(4));
        CHECK(model.scales[i] == doctest::Approx(scale[i]).epsilon(1e-5));
    }

    const som::Mapping mapping = som::map(test::gpu(), model, table);
    CHECK(mapping.bmus == model.bmus);
    const std::vector<som::ClusterProfile> profiles = som::cluster_profiles(model);
    std::vector<std::array<double, 5>> totals(3), known(3);
    for (int row = 0; row < rows; ++row) {
        const int cluster = model.clusters[model.bmus[row]];
        CHECK(cluster == model.clusters[model.bmus[row % 3]]);
        double distance = 0;
        for (int i = 0; i < 5; ++i) {
            const double x = own_features(table, row)[i];
            if (std::isnan(x)) continue;
            distance = std::hypot(
                distance, (transformed(i, x) - transformed(i, model.codebook[5 * model.bmus[row] + i])) / scale[i]);
            totals[cluster][i] += x, known[cluster][i] += 1;
        }
        CHECK(mapping.distances[row] == doctest::Approx(distance).epsilon(2e-5));
        const auto nearer =
            std::ranges::count_if(mapping.distances, [&](float d) { return d < mapping.distances[row]; });
        CHECK(std::abs(model.outlier(mapping.distances[row]) * rows - nearer) < 1.01);
    }
    for (int cluster = 0; cluster < 3; ++cluster) {
        CHECK(profiles[cluster].rows == known[cluster][0]);
        for (int i = 0; i < 5; ++i)
            CHECK(profiles[cluster].means[i] == doctest::Approx(totals[cluster][i] / known[cluster][i]).epsilon(1e-4));
    }
    CHECK(model.odd_rows.at(0).row == std::ranges::max_element(mapping.distances) - mapping.distances.begin());
}

TEST_CASE("the linkages find the groups, and clustering again needs no rows") {
    som::Options options = stepped_options();
    options.grid = {6, 5};
    som::Model model = som::train(test::gpu(), skewed_groups(301), options);
    model.options.clusters = 0;
    for (const auto method : {som::ClusterMethod::average, som::ClusterMethod::ward}) {
        model.options.cluster_method = method;
        som::cluster(test::gpu(), model);
        CHECK(std::ranges::max(model.clusters) == 2);
        for (int row = 0; row < 301; ++row)
            CHECK(model.clusters[model.bmus[row]] == model.clusters[model.bmus[row % 3]]);
        CHECK(std::ranges::min(model.cluster_scores, {}, &som::ClusterScore::davies_bouldin).clusters == 3);
    }
}

TEST_CASE("a target is learned from some rows, and measured on the others") {
    tx::Table table = skewed_groups(300);
    const som::Options options{
        .grid = {3, 4}, .epochs = 3, .scaling = som::Scaling::zscore, .clusters = 1, .target = "colour"};
    table.text[0].values[2] = "blue";
    const som::Model model = som::train(test::gpu(), table, options);
    CHECK((model.features == table.names && model.target.held_out == 60 && model.target.score == 1));
    const std::vector<std::string> truth = table.text[0].values;
    table.text.clear();
    const som::Mapping mapping = som::map(test::gpu(), model, table);
    CHECK(mapping.bmus == model.bmus);
    for (int row = 0; row < 300; ++row) CHECK(model.prediction(mapping.bmus[row]) == truth[row]);
}

TEST_CASE("a step that cannot be taken names its column") {
    tx::Table table = skewed_groups(30);
    const auto refused = [&](const som::Options& options, const char* words) {
        test::check_throws<tx::Error>([&] { som::train(test::gpu(), table, options); }, words);
    };
    table.values[2 * 7] = -1;
    refused(stepped_options(), "row 8, column 'spend': log1p needs values above -1, not -1");
    refused({.transforms = {som::parse_transform("spend=log1p")}, .target = "colour", .holdout = 0.5},
            "row 8, column 'spend'");
    refused({.categorical = {"shade"}}, "'shade'");
    refused({.transforms = {som::parse_transform("colour=log1p")}}, "'colour' to transform");
    refused({.column_weights = {{"size", 2}}}, "'size' to weight");
    refused({.categorical = {"colour"}, .target = "colour"}, "twice");
    refused({.grid = {70, 70}, .cluster_method = som::ClusterMethod::ward}, "at most 4096 nodes");
}
